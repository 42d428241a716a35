"""What each scene came to, kept as it ends, and where things stand. All of it is as a player may see it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.engine import events as ev
from bot.engine.chases import Chase
from bot.engine.rules import Rules
from bot.engine.scenes import end_scene
from bot.engine.sheet import Character, Clock, Since
from bot.play import casts, clocks, roster
from bot.play.card_keys import ENDED, RECAP, CardLine, Key, Recap, Scene
from bot.play.kinds import CARD_LINE, CHASE, RECAP_OF_SCENE
from bot.play.listing import Listing, listing_of
from bot.play.table import Table, new_id
from bot.store.history import UNDOABLE
from bot.text import changes, deeds
from bot.text.narration import Line, Told

MOST = 10
_UNNAMED = 0
"""Stands for the id of the scene that has no name, for as long as that goes on."""


@dataclass(frozen=True)
class Chapter:
    """A scene with each character's net change. One that is still open has not `ended`."""

    recap: Recap
    characters: list[Told]


@dataclass(frozen=True)
class Story:
    """The last scenes, oldest first, and the state that they left."""

    campaign: int
    name: str
    scenes: int
    chapters: list[Chapter]
    characters: list[Character]
    clocks: list[Clock]
    rules: Rules


def note_changes(table: Table) -> None:
    """Keep how each character stood before their scene first changed them, and how they have answered panics."""
    if table.log.kind not in UNDOABLE:
        return
    for id_, before, after in table.characters.changes():
        if not before or not after or after.hidden or before.hidden or id_ in table.log.ends_scene_of:
            continue
        part = table.report.parts.get(id_)
        panics = tuple(event.response for event in ev.only(ev.Responded, part.events)) if part else ()
        if panics or (after.since is None and _as_it_stands(before) != _as_it_stands(after)):
            since = after.since or _as_it_stands(before)
            table.characters[id_] = replace(after, since=replace(since, panics=since.panics + panics))


def leave(table: Table, character: Character) -> Character:
    """Leave with a named scene what it did to someone who goes before its end."""
    if character.scene not in casts.scenes(table):
        return character
    _leave_with(table, character.scene, character)
    return replace(character, since=None)


def clear_away(table: Table, extra: Character) -> None:
    """Leave with their scene, named or not, what it did to an extra who is about to be removed."""
    scene = extra.scene if extra.scene in casts.scenes(table) else _UNNAMED
    _leave_with(table, scene, end_scene(extra, table.rules).character)


def record(table: Table, characters: list[Character], whole: list[Scene | None]) -> None:
    """Keep a recap of each scene that these characters were in. An unnamed one in which nothing happened has none.

    `whole` are the scenes that end for everyone, where None is the one with no name.
    """
    open_ = casts.scenes(table)
    by_scene: dict[Scene | None, list[Character]] = {scene: [] for scene in whole}
    for character in characters:
        if not character.hidden:  # What clears with the scene is no part of what it came to.
            by_scene.setdefault(open_.get(character.scene), []).append(end_scene(character, table.rules).character)
    for scene, cast in by_scene.items():
        if scene in whole:
            _close(table, scene, cast, left_in=scene.id if scene else _UNNAMED)
        elif scene is None:
            _close(table, None, cast, left_in=None)
        else:  # It goes on without them, and is told as one.
            for each in cast:
                _leave_with(table, scene.id, each)


def story(table: Table, scenes: int) -> Story:
    """Tell the last scenes, those still open included."""
    shown = roster.sheets(table, (each for each in roster.seen_by_all(table) if not each.retired))
    ended = sorted(table.subjects(RECAP_OF_SCENE).values(), key=lambda recap: (recap.action, recap.started))[-scenes:]
    chapters = [Chapter(recap, _told(table, recap.id)) for recap in ended]
    open_ = casts.scenes(table)
    for scene in (*sorted(open_.values(), key=lambda each: each.started), None):
        cast, place = [each for each in shown if open_.get(each.scene) == scene], scene or Scene(_UNNAMED, "", 0, 0)
        ran, told = _chases_of(table, cast, place.id), _told(table, place.id, cast)
        if scene or ran or told:
            chapters.append(Chapter(Recap(0, 0, place.name, place.channel, place.started, 0, tuple(ran)), told))
    seen = clocks.of_campaign(table, with_hidden=False)
    return Story(table.id, table.name, scenes, chapters, shown, seen, table.rules)


def _close(table: Table, scene: Scene | None, cast: list[Character], left_in: int | None) -> None:
    """Keep one recap: of a cast, and of what those who went earlier have `left_in` their scene."""
    ran, earlier = _chases_of(table, cast, left_in), {} if left_in is None else _lines_under(table, left_in)
    if not (scene or ran or earlier or any(_net(each, table.rules) for each in cast)):
        return
    place, caller = scene or Scene(new_id(), "", table.caller.channel, 0), table.caller
    recap = Recap(place.id, caller.action, place.name, place.channel, place.started, caller.at, tuple(ran))
    table.subjects(RECAP_OF_SCENE)[recap.id] = recap
    for chase in ran:
        table.subjects(CHASE)[chase.id] = replace(chase, recapped=True)
    for id_, line in earlier.items():
        table.subjects(CARD_LINE)[id_] = replace(line, card=str(Key(RECAP, recap.id)))
    for each in cast:
        _add_line(table, recap.id, each)


def _leave_with(table: Table, scene: int, character: Character) -> None:
    _add_line(table, scene, character)
    for chase in _chases_of(table, [character]):
        table.subjects(CHASE)[chase.id] = replace(chase, left_in=scene)


def _add_line(table: Table, scene: int, character: Character) -> None:
    if not character.hidden and (net := _net(character, table.rules)):
        table.subjects(CARD_LINE)[new_id()] = CardLine(str(Key(RECAP, scene)), character.id, table.caller.action, net)


def _as_it_stands(character: Character) -> Since:
    held = tuple(changes.label(each) for each in character.conditions)
    return Since(dict(character.marks), held, character.extra.marked if character.extra else 0)


def _net(character: Character, rules: Rules) -> Told | None:
    since = character.since
    lines = changes.between(since, _as_it_stands(character), character.extra, rules) if since else []
    return Told(deeds.IN_A_RECAP.told(character.name, ""), [Line(text) for text in lines]) if lines else None


def _chases_of(table: Table, cast: list[Character], left_in: int | None = None) -> list[Chase]:
    """List the ended Chases that a cast has with them, and those that a runner has `left_in` their scene."""
    ids, places = {each.id for each in cast}, {_UNNAMED, *casts.scenes(table)}
    return [
        chase
        for chase in sorted(table.subjects(CHASE).tagged(ENDED).values(), key=lambda chase: chase.cause)
        if (chase.left_in == left_in if chase.left_in in places else not ids.isdisjoint(chase.runners))
    ]


def _lines_under(table: Table, scene: int) -> dict[int, CardLine]:
    return table.subjects(CARD_LINE).tagged(str(Key(RECAP, scene)))


def _told(table: Table, scene: int, cast: Iterable[Character] = ()) -> list[Told]:
    """Give each character one account: their stored lines, and for those still in the `cast`, the change so far."""
    stored = sorted(_lines_under(table, scene).values(), key=lambda line: line.action)
    nets = [(line.character, line.told) for line in stored]
    nets += [(each.id, net) for each in cast if (net := _net(each, table.rules))]
    lines: dict[int, list[Line]] = {}
    known: dict[int, Listing] = {}
    for id_, net in nets:
        lines.setdefault(id_, []).extend(net.lines)
        # A deleted character's lines are erased, so one who is not in the index is an extra who was cleared away.
        known[id_] = table.index.get(id_) or listing_of(Character(id_, net.headline, {}))
    shown = roster.ordered(each for each in known.values() if not each.hidden)
    return [Told(deeds.IN_A_RECAP.told(each.name, ""), lines[each.id]) for each in shown]
