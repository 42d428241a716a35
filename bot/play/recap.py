"""What each scene came to, kept as it ends, and where things stand. All of it is as a player may see it."""

from dataclasses import dataclass, replace

from bot.engine import events as ev
from bot.engine.chases import Chase
from bot.engine.rules import Rules
from bot.engine.scenes import end_scene
from bot.engine.sheet import Character, Clock, Since
from bot.play import casts, clocks, roster
from bot.play.card_keys import ENDED, RECAP, CardLine, Key, Recap, Scene
from bot.play.kinds import CARD_LINE, CHASE, RECAP_OF_SCENE
from bot.play.table import Table, new_id
from bot.store.history import UNDOABLE
from bot.text import changes, deeds
from bot.text.narration import Line, Told

MOST = 10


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
    if not character.hidden and (net := _net(character, table.rules)):
        line = CardLine(str(Key(RECAP, character.scene)), character.id, table.caller.action, net)
        table.subjects(CARD_LINE)[new_id()] = line
    return replace(character, since=None)


def record(table: Table, characters: list[Character], whole: list[Scene]) -> None:
    """Keep a recap of each scene that these characters were in. An unnamed one in which nothing happened has none."""
    open_, now = casts.scenes(table), table.caller.at
    by_scene: dict[Scene | None, list[Character]] = {scene: [] for scene in whole}
    for character in characters:
        if not character.hidden:  # What clears with the scene is no part of what it came to.
            by_scene.setdefault(open_.get(character.scene), []).append(end_scene(character, table.rules).character)
    for scene, cast in by_scene.items():
        ran, told = _chases_of(table, cast), {each.id: _net(each, table.rules) for each in cast}
        if not (scene in whole or ran or any(told.values())):
            continue
        if scene and scene not in whole and not ran:  # It goes on without them, and is told as one.
            for each in cast:
                leave(table, each)
            continue
        place = scene or Scene(0, "", table.caller.channel, 0)
        id_ = place.id if scene in whole else new_id()  # Those who left early have lines under the scene's id.
        recap = Recap(id_, table.caller.action, place.name, place.channel, place.started, now, tuple(ran))
        table.subjects(RECAP_OF_SCENE)[recap.id] = recap
        for chase in ran:
            table.subjects(CHASE)[chase.id] = replace(chase, recapped=True)
        for id_, net in told.items():
            if net:
                table.subjects(CARD_LINE)[new_id()] = CardLine(str(Key(RECAP, recap.id)), id_, recap.action, net)


def story(table: Table, scenes: int) -> Story:
    """Tell the last scenes, those still open included."""
    shown = roster.sheets(table, (each for each in roster.seen_by_all(table) if not each.retired))
    ended = sorted(table.subjects(RECAP_OF_SCENE).values(), key=lambda recap: (recap.action, recap.started))[-scenes:]
    chapters = [Chapter(recap, _lines_of(table, recap.id)) for recap in ended]
    open_ = casts.scenes(table)
    for scene in (*sorted(open_.values(), key=lambda each: each.started), None):
        cast = [each for each in shown if open_.get(each.scene) == scene]
        ran, told = _chases_of(table, cast), [net for each in cast if (net := _net(each, table.rules))]
        if scene:
            told = [*_lines_of(table, scene.id), *told]
        if scene or ran or told:
            place = scene or Scene(0, "", 0, 0)
            chapters.append(Chapter(Recap(0, 0, place.name, place.channel, place.started, 0, tuple(ran)), told))
    seen = clocks.of_campaign(table, with_hidden=False)
    return Story(table.id, table.name, scenes, chapters, shown, seen, table.rules)


def _as_it_stands(character: Character) -> Since:
    held = tuple(changes.label(each) for each in character.conditions)
    return Since(dict(character.marks), held, character.extra.marked if character.extra else 0)


def _net(character: Character, rules: Rules) -> Told | None:
    since = character.since
    lines = changes.between(since, _as_it_stands(character), character.extra, rules) if since else []
    return Told(deeds.IN_A_RECAP.told(character.name, ""), [Line(text) for text in lines]) if lines else None


def _chases_of(table: Table, cast: list[Character]) -> list[Chase]:
    ids = {each.id for each in cast}
    return [chase for chase in table.subjects(CHASE).tagged(ENDED).values() if not ids.isdisjoint(chase.runners)]


def _lines_of(table: Table, id_: int) -> list[Told]:
    told: dict[int, list[Line]] = {}
    for line in sorted(table.subjects(CARD_LINE).tagged(str(Key(RECAP, id_))).values(), key=lambda line: line.action):
        told.setdefault(line.character, []).extend(line.told.lines)
    known = (each for each in roster.seen_by_all(table) if each.id in told)
    return [Told(deeds.IN_A_RECAP.told(each.name, ""), told[each.id]) for each in known]
