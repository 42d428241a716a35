"""The fields and menu options that several forms use. Most menus leave out characters who are in another scene."""

from collections.abc import Container, Iterable
from datetime import UTC, datetime

from bot.dispatch.forms import ALL, Form, numbers, parse_int, terms
from bot.engine import limits, names, rolls
from bot.engine.sheet import Attempt, Character, Clock, Condition
from bot.engine.terms import Approach, Box, Harm, Side, Tier
from bot.play import clocks, revealing, rolling, story
from bot.play.lookup import casts, held, reach, roster
from bot.play.state.listing import Listing
from bot.play.state.records import CAMPAIGN, Recap, name_checksum
from bot.play.state.subjects import SCENE
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.play.views.suggestions import Names
from bot.text.wording import DOT
from bot.ui.cards import MENU_SIZE
from bot.ui.pickers import Option, option_for

NPC, CONDITION, CLOCK = "npc", "condition", "clock"
"""Prefixes for option values, in a menu that mixes several kinds."""
HERE, _EITHER = "here", "either"
_LONGEST_VALUE, _RECENT = 100, 15


def type_and_amount(form: Form) -> tuple[Harm, int]:
    kind = form.term("type", "Type", Harm, Harm.PHYSICAL) if form.has_track else Harm.PHYSICAL
    return kind, form.number("amount", "Amount", 1, limits.HARM, 1)


def boxes_to_clear(form: Form, most: int) -> int | None:
    """Ask how many of an extra's boxes to clear. Return None for all of them."""
    return parse_int(form.menu("amount", "How many boxes", [(ALL, "All of them"), *numbers(1, most)], ALL), "amount")


def box_and_marks(form: Form, boxes: Iterable[Box]) -> tuple[Box | None, int | None]:
    """Ask which box to clear, and how many marks. Each answer is None if the user picks "All"."""
    box = form.menu("box", "Clear", [*terms(boxes), (ALL, "All")], required=True)
    marks = form.menu("amount", "How much Fatigue or Fog", [(ALL, "All of it"), *numbers(1, 3)], ALL)
    return Box(box) if box and box != ALL else None, parse_int(marks, "amount")


def approach_with_pools(
    form: Form,
    label: str,
    character: Character,
    attempt: Attempt,
    *,
    required: bool = False,
    default: Approach | None = None,
) -> Approach | None:
    sheet, rules = form.table.viewer.sheet(character), form.table.rules
    pools = [(each.value, f"{each.label} {rolls.build_pool(sheet, each, attempt, rules).pool}") for each in Approach]
    chosen = form.menu("approach", label, pools, default, required=required)
    for side in Side:
        form.acts_on_if(chosen in side.approaches, [label for each, label in pools if each in side.approaches])
    return Approach(chosen) if chosen else None


def own_dice(form: Form, character: Character) -> tuple[str, Side | None, str]:
    """Ask for dice such as `2d6+1`, which side's conditions count, and a note. A side of None means both."""
    side, last = rolling.last_dice(form.table, character)
    typed = form.text("dice", "Dice", suggested=last, required=True, hint="Such as 2d6+1, 4d6kh3 or d%")
    chosen = form.radio("side", "Conditions to count", [*terms(Side), (_EITHER, "Both, each apart")], side or _EITHER)
    return typed, None if chosen == _EITHER else Side(chosen), form.text("note", "What it is for")


def anyone(table: Table) -> list[Option]:
    """List the groups that can be picked, such as the party, then every character who is not in another scene."""
    known = _here(table)
    has_party = sum(bool(each.player) for each in known) > 1
    wanted = {names.PARTY: has_party, names.EVERYONE: not casts.other_scenes(table)}
    groups = (each for each in _groups(table, Names.GM_ONLY) if wanted.get(each[0], True))
    return [*groups, *map(option_for, known)]


def with_boxes(table: Table) -> list[Option]:
    """List the characters who can be harmed or healed. With the Harm track off, only extras can be."""
    if table.rules.has_track:
        return anyone(table)
    extras = [each for each in _here(table) if each.is_extra]
    found = suggestions.groups(table, extras, Names.GM_ONLY)
    return [*((each.value, each.value) for each in found if " " in each.value), *map(option_for, extras)]


def standing(table: Table) -> list[Option]:
    """List the characters here who are not down."""
    return [option_for(each) for each in _here(table) if not each.down]


def seen_by_all(table: Table) -> list[Option]:
    """List the characters in play, in any scene, whom everyone in this channel may know about."""
    return list(map(option_for, table.public.in_play()))


def everyone_here(table: Table) -> list[Option]:
    """List every character who is not in another scene. Unlike `anyone`, offer no groups such as the party."""
    return list(map(option_for, _here(table)))


def to_reveal(table: Table) -> list[Option]:
    """List the NPCs, conditions and clocks that can be revealed, each with what the players would learn."""
    # NPC and clock values include tags such as "hidden", so a form is refused if the tags changed while it was open.
    options = _groups(table, Names.HIDDEN)
    for npc in roster.sheets(table, (each for each in _here(table) if each.veiled or not table.everyone.sees(each))):
        tags, tells = table.viewer.sheet(npc).tags, revealing.learned(table, revealing.as_revealed(table, npc))
        options.append((f"{NPC}/{npc.id}/{'+'.join(tags)}", f"{DOT.join([npc.name, *tags])}\nTells: {tells}"))
    for character in table.viewer.sheets(
        [*table.public.only(_here(table)), *(each for each in table.index.values() if each.player and each.retired)]
    ):
        options += [
            (
                f"{CONDITION}/{_held_value(character, each)}",
                f"{character.name}: {each.name}\nTells: {table.public.without_words(each, character).label(80)}",
            )
            for each in character.conditions
            if each.is_secret
        ]
    return options + [
        (f"{CLOCK}/{value}/{'+'.join(clock.tags)}", f"{label}\nTells: its name and ticks")
        for value, label, clock in _clocks(table, table.public.in_play())
        if clock.tags
    ]


def npcs_here(table: Table) -> list[Option]:
    """List the first 25 NPCs who are not in another scene, with extras last."""
    npcs = sorted((each for each in _here(table) if not each.player), key=lambda each: each.is_extra)
    return list(map(option_for, npcs[:MENU_SIZE]))


def to_hide(table: Table) -> list[Option]:
    """List the NPCs who are neither hidden already nor in another scene."""
    return [option_for(each) for each in _here(table) if not (each.player or each.hidden)]


def scenes(table: Table) -> list[Option]:
    """List what a GM can make private or public: recent named scenes, and this channel if not everyone can read it."""
    can_be = table.caller.in_private_thread or table.caller.is_restricted()
    recent = filter(None, (table.subjects(SCENE).get(each.id) for each in story.newest_first(table, _RECENT)))
    return [(HERE, f"This whole place{DOT}{'private' if table.is_secluded else 'public'}")] * can_be + [
        (str(each.id), DOT.join([each.name, *(each.tags or ["public"]), *([] if each.is_open else ["ended"])]))
        for each in recent
        if each.name
    ]


def scene_option(scene: Recap) -> Option:
    chapter = story.Chapter(scene, [])
    when = f"{datetime.fromtimestamp(chapter.at, UTC):%Y-%m-%d}" if scene.ended else "Still open"
    return str(scene.id), f"{chapter.name}\n{when}" + f"{DOT}{scene.note}".partition("\n")[0] * bool(scene.note)


def away_or_back(table: Table) -> list[Option]:
    """List an option such as "Mira is away" for each player character, or "Mira is back" if she is away now."""
    party = reach.within(table, roster.party(table))
    return [(f"{each.id}/{each.away:d}", f"{each.name} is {'back' if each.away else 'away'}") for each in party]


def catalogue(table: Table) -> list[Option]:
    """List the conditions that the campaign's rules define, except those with names too long for a menu value."""
    entries = (entry for entry in table.rules.conditions if names.units(entry.name) <= _LONGEST_VALUE)
    return [(entry.name, f"{entry.name}{DOT}{entry.tier.label}") for entry in entries]


def held_conditions(table: Table, tiers: Container[Tier] = tuple(Tier)) -> list[Option]:
    """List character and condition pairs, such as "Mira: Winded". A form cannot fill one menu from another's pick."""
    return [
        (_held_value(character, condition), f"{names.fit(character.name, 40)}: {label}")
        for character in table.viewer.sheets(_here(table))
        for label, condition in held.labels(character).items()
        if condition.tier in tiers
    ]


def held_minors(table: Table) -> list[Option]:
    return held_conditions(table, [Tier.MINOR])


def all_clocks(table: Table) -> list[Option]:
    """List the campaign's clocks, and those of the characters here."""
    return [(value, label) for value, label, _ in _clocks(table, table.viewer.in_play())]


def _clocks(table: Table, owners: list[Listing]) -> list[tuple[str, str, Clock]]:
    known = [(CAMPAIGN, "", clock) for clock in clocks.of_campaign(table, table.viewer)]
    for character in table.viewer.sheets(casts.cast(table, owners)):
        known += [(character.id, f"{names.fit(character.name, 30)}: ", clock) for clock in character.clocks]
    return [
        (f"{owner}/{clock.id}", DOT.join([whose + clock.name, f"{clock.ticks}/{clock.size}", *clock.tags]), clock)
        for owner, whose, clock in known
    ]


def _held_value(character: Character, condition: Condition) -> str:
    return f"{character.id}/{condition.id}/{name_checksum(condition.name)}"


def _here(table: Table) -> list[Listing]:
    return reach.within(table, table.viewer.in_play())


def _groups(table: Table, takes: Names) -> list[Option]:
    found = suggestions.groups(table, table.viewer.in_play(), takes)
    return [(each.value, "The party" if each.value == names.PARTY else each.value) for each in found]
