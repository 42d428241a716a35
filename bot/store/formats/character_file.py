"""Exports and imports a character as JSON. The open turn and the history are not exported."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from bot.engine import clocks, conditions, limits, notes, track
from bot.engine.audience import own_scene
from bot.engine.errors import RuleError
from bot.engine.names import PARTY, UNNAMED, fold, valid_character_name, valid_name, valid_note, valid_portrait
from bot.engine.rules import Rules, approaches_in
from bot.engine.sheet import PERMANENT_MARK, Character, Clock, Condition, Extra, Project, Question
from bot.engine.terms import Approach, Ask, Box, Fate, Lasts, Response, Secret, Tier
from bot.store.formats import decoding, rules_file, shape, waiting_file
from bot.store.rulebook import standard_rules

FORMAT = "harmtrack.character"
VERSION = 1

Rating = Annotated[int, Meta(ge=0, le=limits.RATING)] | None
Marks = Annotated[int, Meta(ge=0, le=4)]
Turns = Annotated[int, Meta(ge=0, le=limits.TURNS)]
_MOST_LISTED = limits.CONDITIONS + 3  # A Wound, a Scar and an Instability can come on top of the limit.

MOST_CLOCKS = 2 * limits.CLOCKS_ON_A_SHEET  # Hidden and visible clocks each have their own limit.


class ApproachesFile(Struct):
    """A character's rating in each approach. A missing rating gets the campaign's default."""

    force: Rating = None
    discipline: Rating = None
    finesse: Rating = None
    guile: Rating = None
    intuition: Rating = None
    empathy: Rating = None


class HarmFile(Struct):
    """The Harm track: the marks in Fatigue and Fog, and the names of the other marked boxes."""

    fatigue: Marks = 0
    fog: Marks = 0
    boxes: Annotated[list[Literal["exhausted", "wounded", "maimed", "panicked", "unstable"]], Meta(max_length=20)] = []


class TrackFile(Struct, kw_only=True):
    ticks: Annotated[int, Meta(ge=0, le=limits.TRACK)] = 0
    length: Annotated[int, Meta(ge=1, le=limits.TRACK)]


class ExtraFile(Struct):
    boxes: Annotated[int, Meta(ge=1, le=limits.BOXES)]
    marked: Annotated[int, Meta(ge=0, le=limits.BOXES)] = 0


class ClockFile(Struct):
    name: str
    size: Annotated[int, Meta(ge=limits.SHORTEST, le=limits.TRACK)]
    ticks: Annotated[int, Meta(ge=0, le=limits.TRACK)] = 0
    hidden: bool = False
    private: bool = False


class ConditionFile(Struct, omit_defaults=True):
    """A condition on a sheet. A missing key defaults to the rules' definition of that condition."""

    name: str
    tier: Literal["minor", "major", "lasting"] | None = None
    note: str = ""
    level: Annotated[int, Meta(ge=1, le=3)] | None = None
    threat: Annotated[int, Meta(ge=0, le=limits.DICE)] | None = None
    penalty: Annotated[list[rules_file.Penalised], Meta(max_length=20)] | None = None
    track: TrackFile | None = None
    lasts: Lasts | None = None
    turns: Turns | None = None
    turns_left: Turns | None = None
    remind_after: Turns | None = None
    remind_in: Turns | None = None
    house_rule: rules_file.EntryFile | None = None
    made_up: bool = False
    secret: Literal["gm", "player"] | None = None


class SheetFile(Struct, kw_only=True):
    """A character's fields, shared by character files and campaign files."""

    name: str
    approaches: ApproachesFile = field(default_factory=ApproachesFile)
    harm: HarmFile = field(default_factory=HarmFile)
    permanent: Annotated[list[str], Meta(max_length=1000)] = []
    conditions: Annotated[list[ConditionFile], Meta(max_length=_MOST_LISTED)] = []
    responses: Annotated[list[Response], Meta(max_length=20)] = []
    waiting: Annotated[list[waiting_file.WaitingFile], Meta(max_length=limits.QUESTIONS_IN_A_FILE)] = []
    actions: Annotated[int, Meta(ge=0, le=limits.ACTIONS)] = 0
    portrait: str = ""
    extra: ExtraFile | None = None
    clocks: Annotated[list[ClockFile], Meta(max_length=MOST_CLOCKS)] = []
    away: bool = False
    npc: bool = False
    hidden: bool = False
    retired: bool = False
    fate: Fate | None = None
    fate_by_gm: bool = False
    veiled: bool = False
    notes: Annotated[str, Meta(max_length=limits.NOTES)] = ""
    player_notes: Annotated[str, Meta(max_length=limits.NOTES)] = ""
    private_notes: Annotated[list[str], Meta(max_length=1000)] = []


class CharacterFile(SheetFile, kw_only=True):
    format: str = FORMAT
    version: Annotated[int, Meta(ge=1, le=VERSION)] = VERSION


def write(character: Character, rules: Rules) -> bytes:
    return decoding.pack({"format": FORMAT, "version": VERSION} | sheet_to_keys(character, rules), decoding.SMALL)


def parse(data: bytes) -> CharacterFile:
    """Parse a character file, with only the checks that do not need the campaign's rules."""
    return shape.fit(decoding.read_json(data, decoding.SMALL), CharacterFile, format_name=FORMAT, version=VERSION)


def sheet_to_keys(character: Character, rules: Rules) -> dict[str, object]:
    """Return a character as a dict with the keys of `SheetFile`. Empty optional keys are left out."""
    optional = {
        "responses": [response for response in Response if character.waiting(Ask(response))],
        "waiting": waiting_file.to_file(character),
        "actions": character.actions,
        "portrait": character.portrait,
        "extra": character.extra,
        "clocks": clocks_to_file(character.clocks),
        "away": character.away,
        "npc": character.player is None,
        "hidden": character.hidden,
        "retired": character.retired,
        "fate": None if character.fate is Fate.RETIRES else character.fate,
        "fate_by_gm": character.fate_by_gm,
        "veiled": character.veiled,
        "notes": character.notes,
        "player_notes": character.player_notes,
        "private_notes": [text for text, _ in character.words],
    }
    return {
        "name": character.name,
        "approaches": {approach.value: character.ratings[approach] for approach in Approach},
        "harm": {box.value: character.marked(box) for box in track.STRESS_BOXES}
        | {"boxes": [box for box in character.marks if box not in track.STRESS_BOXES]},
        "permanent": [held.note for held in character.conditions if held.tier is Tier.PERMANENT],
        "conditions": [
            _condition_to_file(held, rules) for held in character.conditions if held.tier is not Tier.PERMANENT
        ],
    } | {key: value for key, value in optional.items() if value}


def sheet_from_file(file: SheetFile, rules: Rules, place: str = "") -> Character:
    """Build a character with no id or player yet. Add any missing condition that a marked box brings, like a Wound."""
    with shape.at(shape.inside(place, "name")):
        name = valid_character_name(_or_unnamed(file.name))
    ratings = {approach: _rating(file, approach, rules, place) for approach in Approach}
    with shape.at(shape.inside(place, "portrait")):
        portrait = valid_portrait(file.portrait)
    with shape.at(shape.inside(place, "extra")):
        extra = _extra(file)
    character = Character(0, name, ratings, actions=file.actions, retired=file.retired, away=file.away, extra=extra)
    if file.fate:
        character = replace(
            character, retired=True, fate=file.fate, fate_by_gm=file.fate_by_gm and file.fate is Fate.DIES
        )
    responses = tuple(Question(Ask(response)) for response in dict.fromkeys(file.responses))
    clocks = clocks_from_file(file.clocks, shape.inside(place, "clocks"), on_a_sheet=True)
    with shape.at(shape.inside(place, "notes")):
        character = replace(
            character, questions=responses, portrait=portrait, clocks=clocks, notes=notes.valid(file.notes)
        )
    with shape.at(shape.inside(place, "player_notes")):
        character = replace(character, player_notes=notes.valid(file.player_notes))
    character = replace(character, words=tuple((text, own_scene(None)) for text in file.private_notes))
    marks = {Box.FATIGUE: file.harm.fatigue, Box.FOG: file.harm.fog} | {Box(box): 1 for box in file.harm.boxes}
    for box, count in marks.items():
        character = character.with_marks(box, count)
    for index, held in enumerate(file.conditions):
        here = shape.item_at(shape.inside(place, "conditions"), index, held.name)
        character = _with_condition(character, held, rules, here)
    if sum(not held.box for held in character.conditions) > limits.CONDITIONS:
        shape.refuse(shape.inside(place, "conditions"), f"the limit is {limits.CONDITIONS}.")
    for box in character.marks:
        if rules.boxes[box].lasting and not any(held.box is box for held in character.conditions):
            character = character.with_condition(track.lasting_condition(character, box, rules))
    with shape.at(shape.inside(place, "permanent")):
        permanent = (
            Condition(number, PERMANENT_MARK, Tier.PERMANENT, valid_note(note))
            for number, note in enumerate(file.permanent, character.next_condition_id)
        )
        character = replace(character, conditions=(*character.conditions, *permanent))
    asked = [*waiting_file.from_file(file.waiting, character, rules, shape.inside(place, "waiting"))]
    older = len([*takewhile(lambda each: each.before_freeze, file.waiting)])
    return replace(character, questions=(*asked[:older], *responses, *asked[older:]))


def _extra(file: SheetFile) -> Extra | None:
    if file.extra is None:
        return None
    if file.harm != HarmFile() or file.responses or any(each.ask not in ("call", "reminder") for each in file.waiting):
        raise RuleError("An extra has no Harm track, and no panic, Stress or harm waiting.")
    return Extra(file.extra.boxes, limits.within("marked", file.extra.marked, 0, file.extra.boxes))


def _or_unnamed(name: str) -> str:
    """Return `name`, or "Unnamed" if it is invisible or a non-ASCII lookalike of "party", as older releases allowed."""
    return UNNAMED if name.strip() and not name.isascii() and fold(name) in ("", PARTY) else name


def _rating(file: SheetFile, approach: Approach, rules: Rules, place: str) -> int:
    rating: int | None = getattr(file.approaches, approach)
    if rating is None:
        return rules.number("default_rating")
    with shape.at(shape.inside(place, f"approaches.{approach}")):
        if rating > (most := rules.number("max_rating")):
            raise RuleError(
                f"A rating must be from 0 to {most}, not {rating}. Lower it, or have a GM raise max_rating with "
                "/campaign rules."
            )
        return rating


def _condition_to_file(held: Condition, rules: Rules) -> ConditionFile:
    entry = held.entry_in(rules)
    keys = {
        "name": held.name,
        "tier": held.tier,
        "note": held.note,
        "penalty": held.penalty,
        "track": held.track,
        "lasts": held.lasts,
        "secret": None if not held.is_secret else Secret.GM if held.secret is Secret.GM else Secret.PLAYER,
        "remind_in": held.remind_in if held.remind_after else None,
        "made_up": not (entry or held.box)
        and bool(standard_rules().entry(held.name) or conditions.comes_with_a_box(held.name, rules)),
        "house_rule": entry if entry != standard_rules().entry(held.name) else None,
    } | {key: getattr(held, key) or None for key in ("level", "threat", "turns", "turns_left", "remind_after")}
    return msgspec.convert(msgspec.to_builtins(keys), ConditionFile)


def _with_condition(character: Character, file: ConditionFile, rules: Rules, place: str) -> Character:
    entry = file.house_rule and rules_file.entry_from_file(file.house_rule, shape.inside(place, "house_rule"))
    if entry and fold(entry.name) != fold(file.name):
        shape.refuse(shape.inside(place, "house_rule.name"), "it must be the condition's own name.")
    box = None if file.made_up else rules.box_of(file.name)
    if box and not character.marked(box):
        shape.refuse(place, f'it comes with its box, so add "{box}" to harm.boxes.')
    with shape.at(place):
        # The file was written against the standard catalogue, and spells out any entry that differed.
        known = replace(rules, conditions=(entry,)) if entry else standard_rules()
        if box:
            start = track.lasting_condition(character, box, rules)
        elif file.made_up:
            start = Condition(character.next_condition_id, valid_name(file.name), Tier.LASTING)
        else:
            start = conditions.fresh(
                character, valid_name(file.name), known if file.tier or known.entry(file.name) else rules
            )
        terms = conditions.Terms(
            tier=Tier(file.tier) if file.tier else None,
            note=valid_note(file.note),
            penalty=None if file.penalty is None else approaches_in(file.penalty),
            lasts=file.lasts,
            turns=file.turns,
            track=file.track.length if file.track else None,
            remind_after=file.remind_after,
        )
        held = conditions.on_terms(start, terms, rules)
        if file.tier and not file.lasts and file.turns is None:
            held = replace(held, lasts=None, turns=0, turns_left=0)
        if entry and held.penalty is None and not set(entry.penalty) <= set(held.penalty_in(rules)):
            held = replace(held, penalty=entry.penalty)  # Otherwise this campaign's entry would drop the -1d.
        held = conditions.with_secrecy(character, _with_progress(held, file), Secret(file.secret or Secret.NO))
        return conditions.put(character, held)


def _with_progress(held: Condition, file: ConditionFile) -> Condition:
    if file.level or file.threat:
        if not held.level:
            raise RuleError("Only Restrained has a level and a threat.")
        held = replace(held, level=file.level or held.level, threat=file.threat or 0)
    if file.track:
        ticks = limits.within("Its ticks", file.track.ticks, 0, file.track.length - 1)
        held = replace(held, track=Project(ticks, file.track.length))
    if file.turns_left is not None:
        held = replace(held, turns_left=limits.within("turns_left", file.turns_left, min(1, held.turns), held.turns))
    if file.remind_in is not None:
        held = replace(held, remind_in=limits.within("remind_in", file.remind_in, 0, held.remind_after))
    return held


def clocks_to_file(held: Iterable[Clock]) -> list[dict[str, object]]:
    return [{"name": c.name, "size": c.size, "ticks": c.ticks} | dict.fromkeys(c.tags, True) for c in held]


def clocks_from_file(files: list[ClockFile], place: str, *, on_a_sheet: bool) -> tuple[Clock, ...]:
    """Validate a file's clocks, and return them with ids that count from 1."""
    read: list[Clock] = []
    for index, file in enumerate(files):
        here = shape.item_at(place, index, file.name)
        with shape.at(here):
            alike = (
                [each for each in read if (each.hidden, bool(each.made_in)) == (file.hidden, file.private)]
                if on_a_sheet
                else read
            )
            clock = clocks.make(
                file.name, file.size, alike, MOST_CLOCKS if on_a_sheet else limits.CLOCKS, hidden=file.hidden
            )
            ticks = limits.within("Its ticks", file.ticks, 0, file.size)
            read.append(replace(clock, id=index + 1, ticks=ticks, made_in=own_scene(None) if file.private else 0))
    return tuple(read)
