"""Records what changed in each scene, for /recap."""

from collections import Counter
from dataclasses import replace

from bot.engine import events as ev
from bot.engine import secrecy, veils
from bot.engine.chases import Chase
from bot.engine.conditions import comes_with_a_box
from bot.engine.scenes import end_scene
from bot.engine.sheet import Character, Since
from bot.engine.terms import Box, Response
from bot.play.lookup import casts
from bot.play.state.records import ENDED, NO_ONE, OPEN, CardLine, Recap, Scene
from bot.play.state.subjects import CARD_LINE, CHASE, DRAFT, RECAP_OF_SCENE, SCENE
from bot.play.state.table import Table, new_id
from bot.store.history import UNDOABLE
from bot.text import changes
from bot.text.narration import Line, Told

UNNAMED = 0
"""The id of the unnamed scene until it ends."""
TRIED, DID, FILLED = "tried", "did", "filled"
"""`CardLine.choice` for a roll with a note, a Downtime action and a filled clock. It is empty on other lines."""


def note_changes(table: Table) -> None:
    """Update `Character.since`, the recap's baseline: the sheet before its first change in a scene, plus any panics."""
    if table.log.kind not in UNDOABLE:
        return
    for id_, before, after in table.characters.changes():
        if not (before and after) or id_ in table.log.scene_ended_for or not _is_seen_alike(before, after):
            continue
        part = table.report.parts.get(id_)
        panics = tuple(event.response for event in ev.only(ev.Responded, part.events)) if part else ()
        if table.in_private and after.scene != table.scene_id:
            table.characters[id_] = _told_apart(table, before, after, panics)
        elif panics or (after.since is None and _as_it_stands(before) != _as_it_stands(after)):
            since = after.since or _as_it_stands(before)
            table.characters[id_] = replace(after, since=replace(since, panics=since.panics + panics))


def _told_apart(table: Table, before: Character, after: Character, panics: tuple[Response, ...]) -> Character:
    """Add a change to this private scene's recap, although the changed character is in a different scene.

    Return the sheet with `Character.since` updated, so that the recap of the character's own scene omits the change.
    """
    was, now = _as_it_stands(before), _as_it_stands(after)
    if lines := changes.between(replace(was, panics=panics), now, _as_told(table, after, table.scene_id)):
        _tell(table, table.scene_id, after, list(map(Line, lines)))
    if (since := after.since) is None or was == now:
        return after
    marks = {
        box: n for box in Box if (n := (since if was.marks.get(box) == now.marks.get(box) else now).marks.get(box))
    }
    held = Counter(since.conditions) + Counter(now.conditions) - Counter(was.conditions)
    boxes = since.boxes if now.boxes == was.boxes else now.boxes
    return replace(after, since=Since(marks, tuple(held.elements()), boxes, since.panics))


def _is_seen_alike(before: Character, after: Character) -> bool:
    return not (before.hidden or after.hidden) and before.veiled == after.veiled


def leave(table: Table, character: Character) -> Character:
    """Add a character's changes to the recap of the scene that they leave. Return the sheet with `since` cleared."""
    if character.scene not in casts.scenes(table):
        return character
    _leave_with(table, character.scene, character)
    return replace(character, since=None)


def clear_away(table: Table, extra: Character) -> None:
    """Record an extra's changes in the recap before the extra is removed."""
    _leave_with(table, _scene_of(table, extra), end_scene(extra, table.rules).character)


def leave_play(table: Table, character: Character, note: str) -> Character:
    """Add a character's changes, and their death or retirement, to the recap. Return the sheet with `since` cleared."""
    how = Line(changes.FATES[character.fate] + (f" ({note})" if note else ""))
    net = net_change(table, character)
    told = {_scene_of(table, character): net.lines} if net else {}
    told.setdefault(_scene_here(table, character), []).append(how)
    for scene, lines in told.items():
        _tell(table, scene, character, lines, by_gm=table.is_gm)
    return replace(character, since=None)


def come_back(table: Table, character: Character) -> None:
    """Record that a retired or dead character is back, in the recap of the scene that they belong to."""
    _tell(table, _scene_here(table, character), character, [Line("came back")])


def keep(table: Table, character: int, told: Told, kind: str, note: str = "") -> None:
    """Add a line to the recap of this channel's scene. `kind` is `TRIED`, `DID` or `FILLED`."""
    line = CardLine(_tag(table.scene_id), character, table.caller.action, told, choice=kind, note=note)
    table.subjects(CARD_LINE)[new_id()] = replace(line, by_gm=table.is_gm or (kind == TRIED and not table.report.note))


def record(table: Table, characters: list[Character], whole: list[Scene | None]) -> None:
    """Store the recaps that are due when `characters` finish their scenes.

    `whole` lists the scenes that end for everyone. None stands for the unnamed scene, whose recap is skipped if empty.
    """
    open_ = casts.scenes(table)
    by_scene: dict[Scene | None, list[Character]] = {scene: [] for scene in whole}
    for character in characters:
        # Apply `end_scene` first, so the recap leaves out whatever clears when the scene ends.
        if table.public.inside(character.scene).sees(character):
            by_scene.setdefault(open_.get(character.scene), []).append(end_scene(character, table.rules).character)
    for scene, cast in by_scene.items():
        if scene in whole:
            _close(table, scene, cast, left_in=scene.id if scene else UNNAMED)
        elif scene is None:
            _close(table, None, cast, left_in=None)
        else:  # The scene continues without them, and gets a single recap when it ends.
            for each in cast:
                _leave_with(table, scene.id, each)


def close_asides(table: Table) -> None:
    """End this channel's asides (unnamed scenes in a private place), and store their recaps."""
    for aside in table.asides():
        _close(table, aside, [], left_in=aside.id)
        table.subjects(SCENE)[aside.id] = replace(aside, is_open=False)


def close_draft(table: Table) -> None:
    """Store the unnamed scene's draft recap once every player is in a named scene, so the next one starts blank."""
    open_ = casts.scenes(table)
    if UNNAMED in table.subjects(DRAFT) and all(each.scene in open_ for each in table.viewer.in_play() if each.player):
        _close(table, None, [], left_in=UNNAMED)


def _close(table: Table, scene: Scene | None, cast: list[Character], left_in: int | None) -> None:
    """Store a scene's recap: what happened to each of `cast`, and the lines already saved for scene id `left_in`."""
    ran, earlier = chases_of(table, cast, left_in), {} if left_in is None else lines_under(table, left_in)
    note = table.report.note if not table.in_private or (scene and scene.id == table.scene_id) else ""
    draft = None if left_in is None else table.subjects(DRAFT).pop(left_in, None)
    if not ((scene and scene.name) or draft or ran or earlier or note or any(net_change(table, each) for each in cast)):
        return
    place, caller = scene or Scene(new_id(), "", table.caller.channel, 0), table.caller
    recap = Recap(place.id, caller.action, place.name, place.channel, place.started, caller.at, tuple(ran), note)
    if draft:
        recap = replace(
            recap, name=draft.name, note="\n".join(filter(None, [draft.note, note])), left_out=draft.left_out
        )
    table.subjects(RECAP_OF_SCENE)[recap.id] = recap
    for chase in ran:
        table.subjects(CHASE)[chase.id] = replace(chase, recapped=True)
    for id_, line in earlier.items():
        table.subjects(CARD_LINE)[id_] = replace(line, card=_tag(recap.id))
    for each in cast:
        _add_line(table, recap.id, each)


def _leave_with(table: Table, scene: int, character: Character) -> None:
    _add_line(table, scene, character)
    for chase in chases_of(table, [character]):
        table.subjects(CHASE)[chase.id] = replace(chase, left_in=scene)


def _add_line(table: Table, scene: int, character: Character) -> None:
    if net := net_change(table, character):
        _tell(table, scene, character, net.lines)


def _tell(table: Table, scene: int, character: Character, lines: list[Line], *, by_gm: bool = False) -> None:
    readers = table.public if table.privacy.is_private(scene) else table.everyone
    if readers.inside(scene).sees(character):
        told = Told(character.name, lines)
        table.subjects(CARD_LINE)[new_id()] = CardLine(
            _tag(scene), character.id, table.caller.action, told, by_gm=by_gm
        )


def _scene_of(table: Table, character: Character) -> int:
    return character.scene if character.scene in casts.scenes(table) else UNNAMED


def _scene_here(table: Table, character: Character) -> int:
    return table.scene_id if table.in_private else _scene_of(table, character)


def _as_it_stands(character: Character) -> Since:
    held = tuple(map(changes.label, _without_secrets(character).conditions))
    if character.veiled:
        return Since({}, held, int(character.down))
    return Since(dict(character.marks), held, character.extra.marked if character.extra else 0)


def _without_secrets(character: Character) -> Character:
    known = (each for each in character.conditions if secrecy.of_condition(character, each).is_public)
    return replace(character, conditions=tuple(known))


def _as_told(table: Table, character: Character, scene: int) -> Character:
    return _without_secrets(table.everyone.inside(scene).without_words(character, character))


def net_change(table: Table, character: Character) -> Told | None:
    """Return a description of how a character has changed during their scene, or None if they have not."""
    since, rules = character.since, table.rules
    if since and not rules.has_track:  # The track may have been on when the scene began.
        held = tuple(each for each in since.conditions if not comes_with_a_box(each, rules))
        since, character = Since({}, held, since.boxes), veils.without_track(character)
    lines = (
        changes.between(since, _as_it_stands(character), _as_told(table, character, character.scene)) if since else []
    )
    return Told(character.name, [Line(text) for text in lines]) if lines else None


def chases_of(table: Table, cast: list[Character], left_in: int | None = None) -> list[Chase]:
    """List the ended Chases for the recap of the scene whose id is `left_in`.

    A Chase whose own `left_in` is an open scene belongs to that scene. Any other is listed if `cast` has a runner.
    """
    ids, places = {each.id for each in cast}, {UNNAMED, *table.subjects(SCENE).tagged(OPEN)}
    return [
        chase
        for chase in sorted(table.subjects(CHASE).tagged(ENDED).values(), key=lambda chase: chase.cause)
        if (chase.left_in == left_in if chase.left_in in places else not ids.isdisjoint(chase.runners))
    ]


def lines_under(table: Table, scene: int) -> dict[int, CardLine]:
    return table.subjects(CARD_LINE).tagged(_tag(scene))


def scene_of_line(line: CardLine) -> int | None:
    """Return the id of the scene whose recap has this line, or None if the line belongs to a live card instead."""
    return int(line.card.split("/")[1]) if line.card.startswith("recap/") else None


def _tag(scene: int) -> str:
    return f"recap/{scene}/0"


def record_moments(table: Table) -> None:
    """Save for the recap two things that no sheet records: filled clocks, and rolls that have a note. Skip secrets."""
    report = table.report
    if table.log.kind not in UNDOABLE or report.is_private:
        return
    parts = table.public.only(report.parts.values())
    for whose, events in [(NO_ONE, report.whole.events), *((part.character.id, part.events) for part in parts)]:
        for event in ev.only(ev.ClockTicked, events):
            if event.clock.ticks == event.clock.size and table.public.inside(table.scene_id).sees(event):
                keep(table, whose, Told(event.clock.name, []), FILLED)
    for part in parts:
        asked = part.before.questions if part.before else ()
        called_for = next((each.note for each in asked if each.id in table.answered and each.note), "")
        is_resisting = ev.only(ev.Resisted, part.events)  # A Resist's note describes the harm, not an attempt.
        if not is_resisting and (result := _result(part.events)) and (tried := report.note or called_for):
            keep(table, part.character.id, Told(part.character.name, [Line(result)]), TRIED, tried)


def _result(events: list[ev.Event]) -> str | None:
    for event in events:
        match event:
            case ev.Rolled() | ev.BotchedByFreeze() | ev.RolledUnseen():
                return event.result.label
            case ev.PoolRolled(throw):
                return throw.result.label
            case ev.SumRolled(rolled):
                return str(rolled.total)
            case ev.TotalUnseen(total):
                return str(total)
    return None
