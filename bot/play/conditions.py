"""Adding, changing and removing conditions, and breaking free of Restrained."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from bot.engine import conditions, limits, names, restrained, secrecy
from bot.engine.conditions import Terms
from bot.engine.errors import InputError, NotFoundError, RuleError
from bot.engine.events import Disclosed, Outcome, only
from bot.engine.names import fold, valid_note
from bot.engine.restrained import Struggle
from bot.engine.rules import EVERY_ROLL, approaches_in
from bot.engine.sheet import Attempt, Character, Condition
from bot.engine.terms import Approach, Secret, Side
from bot.play import harm_offers, rolling
from bot.play.errors import StaleError
from bot.play.lookup import held, roster
from bot.play.lookup.roster import Named
from bot.play.state.records import name_checksum
from bot.play.state.table import Table
from bot.text import deeds
from bot.text.deeds import Deed

NO_PENALTY = "none"
PENALTY_WORDS = (*Approach, *Side, EVERY_ROLL, NO_PENALTY)
NO_NOTE = "-"
REMOVE, WORSEN, EASE, REVEAL = "remove", "worsen", "ease", "reveal"


def take(table: Table, named: Named, name: str, note: str | None) -> None:
    """Add a condition from the catalogue to characters that the caller controls."""
    catalogue = [entry.name for entry in table.rules.conditions]
    characters = roster.all_controlled(table, named)
    name, terms = names.unlabel(name), _tidied(Terms(note=note))
    _require_condition(table, name)
    if not conditions.is_reserved(name, table.rules):  # For those, the engine's error explains more.
        name = names.pick(name, catalogue, "condition", " Only the GM can make one up.")

    def give(character: Character) -> None:
        apply = table.apply if table.owns(character) else table.impose
        apply(conditions.give(character, name, terms, table.rules), deeds.GAINS, name)

    roster.for_each(table, characters, give)


def add(table: Table, named: Named, name: str, terms: Terms) -> None:
    """Add one or more conditions as the GM. A single name that is not in the catalogue makes a custom condition."""
    characters = roster.for_gm(table, named)
    given = _new_names(table, name, characters)
    _require_playable(table, terms)

    def give(character: Character) -> None:
        outcome = Outcome(character)
        for each in given:
            outcome = outcome.then(conditions.give, each, _tidied(terms), table.rules)
        table.impose(outcome if terms.secret else _kept_here(table, outcome), deeds.GAINS, names.listed(given))

    roster.for_each(table, characters, give)


def remove(table: Table, named: Named, name: str) -> None:
    """Remove a condition, or a comma-separated list of them."""
    characters = roster.for_gm(table, named)
    holdings = [each for character in characters for each in character.conditions]
    is_one = "," not in name or any(fold(name) == fold(each.name + each.note) for each in holdings)
    wanted = {each: held.finder(characters, each, table.rules) for each in ([name] if is_one else names.split(name))}
    if len(wanted) > 1:
        for typed, find in wanted.items():
            if not (table.rules.entry(typed) or _found(characters, [find])):
                raise NotFoundError(f"Nobody that you named has {names.quote(typed)}, and it is not in the catalogue.")

    def clear(character: Character) -> None:
        olds = _found([character], wanted.values()) or [next(iter(wanted.values()))(character)]
        for audience in dict.fromkeys(secrecy.of_condition(character, old) for old in olds):
            alike = [old for old in olds if secrecy.of_condition(character, old) == audience]
            outcome = Outcome(table.characters[character.id])
            for old in alike:
                outcome = outcome.then(conditions.remove, old)
            deed = deeds.LOSES if len(alike) == 1 else deeds.LOSES_SEVERAL
            table.apply(outcome, deed, names.listed(old.name for old in alike), to=audience)

    roster.for_each(table, characters, clear)


def edit(table: Table, named: Named, name: str, terms: Terms) -> None:
    table.require_gm()
    _require_playable(table, terms)
    if terms == Terms():
        raise InputError("Say what to change: a note, a penalty, a duration, a track, a reminder or its secrecy.")

    def rule(character: Character, old: Condition) -> Outcome:
        outcome = conditions.edit(character, old, _tidied(terms), table.rules)
        if outcome.character == character:
            raise RuleError(f"{character.name}'s {old.name} is like that already.")
        return outcome

    _change(table, named, name, deeds.CONDITION_CHANGES, rule, retired=True)


def tick(table: Table, named: Named, name: str, ticks: int) -> None:
    _change(
        table,
        named,
        name,
        Deed("{name}'s {about} ticks", may_be_secret=True),
        lambda each, old: conditions.tick(each, old, ticks),
    )


def upgrade(table: Table, named: Named, name: str, target: str | None) -> None:
    table.require_gm()
    new = target and _new_name(table, target)

    _change(
        table, named, name, deeds.CONDITION_WORSENS, lambda each, old: conditions.upgrade(each, old, new, table.rules)
    )


def downgrade(table: Table, named: Named, name: str, target: str | None) -> None:
    table.require_gm()
    new = target and _new_name(table, target)
    _change(
        table, named, name, deeds.CONDITION_EASES, lambda each, old: conditions.downgrade(each, old, new, table.rules)
    )


def combine(table: Table, named: Named, minors: str, name: str, note: str | None) -> None:
    characters, name = roster.for_gm(table, named), _new_name(table, name)
    finders = [held.finder(characters, each, table.rules) for each in names.split(minors)]
    roster.for_each(table, characters, lambda each: _merge(table, each, [find(each) for find in finders], name, note))


def combine_picked(table: Table, picks: list[tuple[Character, Condition]], name: str, note: str | None) -> None:
    if len(picks) < 2 or any(character.id != picks[0][0].id for character, _ in picks):
        raise InputError("Pick at least two Minor conditions, all on the same character.")
    _merge(table, picks[0][0], [minor for _, minor in picks], _new_name(table, name), note)


def _merge(table: Table, character: Character, minors: list[Condition], name: str, note: str | None) -> None:
    outcome = conditions.combine(character, list(dict.fromkeys(minors)), name, _tidied(Terms(note=note)), table.rules)
    table.impose(_kept_here(table, outcome), Deed("{name}'s conditions combine", may_be_secret=True))


def picked(
    table: Table, named: Named, condition: int, key: int, *, retired: bool = False
) -> tuple[Character, Condition]:
    """Return the character and condition that a GM picked. `key`, a checksum of the name, detects a stale pick."""
    table.require_gm()
    character = roster.find(table, named, retired=retired)
    found = character.condition(condition)
    if found is None or name_checksum(found.name) != key:
        raise StaleError(f"{character.name} no longer has that condition, so nothing changed.")
    return character, found


def escalate(table: Table, named: Named, minor: int) -> None:
    """Upgrade a Minor, even one cleared when a scene ended. `minor` identifies it by a checksum of its name."""
    [character] = roster.for_gm(table, named)
    if old := _with_key(character.conditions, minor):
        outcome = conditions.upgrade(character, old, None, table.rules)
    elif old := _with_key(character.ignored, minor):
        outcome = conditions.escalate_ignored(character, old, table.rules)
    else:
        raise StaleError
    table.impose(outcome, deeds.CONDITION_ESCALATES, old.name)


def change_held(table: Table, named: Named, condition: int, key: int, change: str) -> None:
    """Remove, worsen, ease or reveal a condition picked by a control."""
    character, old = picked(table, named, condition, key, retired=change == REVEAL)
    if change == WORSEN:
        table.impose(conditions.upgrade(character, old, None, table.rules), deeds.CONDITION_WORSENS, old.name)
    elif change == REVEAL:
        if not old.is_secret:
            raise RuleError(f"{character.name}'s {old.name} is no secret.")
        table.apply(conditions.set_secrecy(character, old, Secret.NO, table.rules), deeds.GAINS, old.name)
    elif change == EASE:
        table.apply(conditions.downgrade(character, old, None, table.rules), deeds.CONDITION_EASES, old.name)
    else:
        table.apply(conditions.remove(character, old), deeds.LOSES, old.name)


def ignored(table: Table) -> list[tuple[Character, Condition]]:
    """List the Minor conditions that were cleared when the last scene ended. A GM can still escalate them."""
    table.require_gm()
    return [(each, minor) for each in table.viewer.sheets(table.viewer.in_play()) for minor in each.ignored]


def penalty(text: str | None) -> tuple[Approach, ...] | None:
    """Parse the approaches that lose a die, from text such as `force, finesse`, `physical` or `none`."""
    if text is None:
        return None
    typed = [word for word in text.lower().replace(",", " ").split() if word not in ("and", "on", "-1d")]
    advice = " Name approaches, or physical, mental, all or none."
    return approaches_in([names.pick(word, PENALTY_WORDS, "approach", advice) for word in typed or [text]])


def _kept_here(table: Table, outcome: Outcome) -> Outcome:
    """In a private scene, make new custom conditions secret, unless they have a penalty that rolls would reveal."""
    character = table.characters[outcome.character.id]
    if table.in_private and table.everyone.sees(character) and not only(Disclosed, outcome.events):
        known = {fold(each.name) for each in character.conditions if not each.is_secret}
        for new in outcome.character.conditions:
            if not (fold(new.name) in known or new.is_secret or new.entry_in(table.rules) or new.penalty):
                outcome = outcome.then(conditions.set_secrecy, new, Secret.PLAYER, table.rules)
    return outcome


def _with_key(among: Iterable[Condition], key: int) -> Condition | None:
    return next((each for each in among if name_checksum(each.handle) == key), None)


def _found(characters: list[Character], finders: Iterable[Callable[[Character], Condition]]) -> list[Condition]:
    found = []
    for find in finders:
        for character in characters:
            with suppress(NotFoundError):
                found.append(find(character))
    return list(dict.fromkeys(found))


def _new_names(table: Table, typed: str, characters: list[Character]) -> list[str]:
    """Split comma-separated condition names. Refuse an unknown name in a list, as the comma may be part of the name."""
    given = list(dict.fromkeys(_new_name(table, each) for each in names.split(typed)))
    has = {fold(each.name) for character in characters for each in character.conditions}
    unknown = next((each for each in given if not (table.rules.entry(each) or fold(each) in has)), None)
    if len(given) > 1 and unknown:
        near = names.hint(unknown, (entry.name for entry in table.rules.conditions))
        raise InputError(
            f"Each name in a list must be in the catalogue or already held, and {names.quote(unknown)} is not.{near} "
            "A made-up name cannot contain a comma."
        )
    return given


def _new_name(table: Table, typed: str) -> str:
    name = names.valid_name(names.unlabel(typed))
    _require_condition(table, name)
    return entry.name if (entry := table.rules.entry(name)) else name


def _require_condition(table: Table, name: str) -> None:
    if advice := held.advice_for_non_condition(name, table.rules):
        raise InputError(advice)


def _require_playable(table: Table, terms: Terms) -> None:
    if terms.penalty:
        table.require_track("A -1d")


def _tidied(terms: Terms) -> Terms:
    if terms.note is None:
        return terms
    note = names.valid_note(terms.note)
    return replace(terms, note="" if note == NO_NOTE else note)


def _change(
    table: Table,
    named: Named,
    name: str,
    deed: Deed,
    rule: Callable[[Character, Condition], Outcome],
    *,
    retired: bool = False,
) -> None:
    """Apply `rule` to the condition `name` on each character who has it. Raise only if no character's change works."""
    table.require_gm()
    characters = roster.sheets(table, roster.resolve(table, named, retired=retired))
    find = held.finder(characters, name, table.rules)

    def change(character: Character) -> None:
        old = find(character)
        outcome = _kept_here(table, rule(character, old))
        table.impose(outcome, deeds.GAINS if only(Disclosed, outcome.events) else deed, old.name)

    roster.for_each(table, characters, change)


def restrain(
    table: Table, named: Named, level: int | None = None, note: str | None = None, threat: int | None = None
) -> None:
    """Set the Restrained level. A `level` of 0 frees the character, and None tightens the hold by one level."""
    characters, note = roster.for_gm(table, named), note and valid_note(note)

    def hold(character: Character) -> None:
        old = character.restraint
        # Changing only the threat of an existing hold does not tighten it.
        wanted = old.level if level is None and old and threat not in (None, old.threat) else level
        if wanted is None:
            outcome = restrained.tighten(character, note, table.rules, threat)
        else:
            outcome = restrained.set_level(character, wanted, note, table.rules, threat)
        _apply_hold(table, outcome)

    roster.for_each(table, characters, hold)


def loosen(table: Table, named: Named) -> None:
    roster.for_each(
        table, roster.for_gm(table, named), lambda each: _apply_hold(table, restrained.loosen(each, table.rules))
    )


def struggler(table: Table, named: Named, struggle: Struggle) -> Character:
    """Return the named character. Raise if they may not try to break free in this way."""
    character = roster.controlled(table, named)
    restrained.check_struggle(character, struggle, table.rules)
    return character


def helpers(table: Table, held: Character) -> list[Character]:
    """List the caller's characters who could help someone break free. Raise if there are none."""
    here = (each for each in harm_offers.targets(table, held) if table.is_gm or table.owns(each))
    found = roster.sheets(table, sorted(table.public.only(here), key=lambda each: not each.player))
    if not found:
        raise RuleError(f"No other character of yours is in {held.name}'s scene.")
    if not (able := [each for each in found if not restrained.helpless(each, table.rules)]):
        raise RuleError(f"{found[0].name} is {restrained.helpless(found[0], table.rules)[0]}, and cannot help.")
    return able


def break_free(
    table: Table,
    named: Named,
    impact: int | None,
    approach: Approach | None,
    attempt: Attempt,
    struggle: Struggle,
    helper: int | None = None,
) -> None:
    """Try to break free, by rolling `approach` or with an `impact` already rolled. A `helper` may try instead."""
    held = roster.find(table, named) if helper else struggler(table, named, struggle)
    actor = roster.controlled(table, helper) if helper else held
    if helper and actor not in helpers(table, held):
        raise RuleError(f"{actor.name} cannot help {held.name} now.")
    rolling.check(attempt)
    if approach:
        table.require_track("A roll with an approach", "Give the Impact that you rolled.")
    if (impact is None) == (approach is None):
        either = ", or an approach for the bot to roll: one of the two" if table.rules.has_track else ""
        raise InputError(f"Give the Impact that you rolled{either}.")
    if impact is not None and attempt != Attempt():
        raise InputError("With an Impact of your own, leave out the options that are for the bot's roll.")
    if approach and not helper:
        outcome = restrained.roll_to_break_free(held, approach, attempt, struggle, table.rules, table.die)
        rolling.record(table, outcome, deeds.ROLLS_TO_BREAK_FREE)
        return
    if approach:
        rolled, impact = restrained.roll_against(held, actor, approach, attempt, table.rules, table.die)
        rolling.record(table, rolled, deeds.ROLLS_TO_BREAK_FREE)
    outcome = restrained.break_free(
        held, limits.within("Impact", impact or 0, 0, limits.IMPACT), struggle, table.rules, actor
    )
    table.apply(outcome, Deed("{about} helps {name}") if helper else deeds.STRUGGLES, actor.name)


def _apply_hold(table: Table, outcome: Outcome) -> None:
    if level := restrained.level_of(outcome.character):
        table.impose(outcome, deeds.IS_HELD, table.rules.holds[level - 1].name)
    else:
        table.apply(outcome, deeds.IS_FREE)
