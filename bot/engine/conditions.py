"""Giving, changing and clearing conditions."""

from dataclasses import dataclass, replace

from bot.engine import events as ev
from bot.engine import limits, track
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.events import Outcome
from bot.engine.names import clip, counted, fold
from bot.engine.rules import RESTRAINED, Rules, approaches_in
from bot.engine.sheet import PERMANENT_MARK, Character, Condition, Project
from bot.engine.terms import Approach, Ask, Lasts, Secret, Tier

_WIDENING = (Secret.GM, Secret.PLAYER, Secret.NO)


@dataclass(frozen=True)
class Terms:
    """The settings that a GM gives a condition. A field that is None leaves that setting unchanged."""

    tier: Tier | None = None
    note: str | None = None
    penalty: tuple[Approach, ...] | None = None
    lasts: Lasts | None = None
    turns: int | None = None
    track: int | None = None  # The project track's length. 0 removes the track.
    remind_after: int | None = None  # A number of turns. 0 removes the reminder.
    secret: Secret | None = None


def give(character: Character, name: str, terms: Terms, rules: Rules) -> Outcome:
    """Add a catalogue or custom condition. If the character already has it, restart its duration."""
    secret = _secrecy_for(character, terms.secret or Secret.NO)
    if held := _twin(character, name, terms.note, secret):
        renewed = replace(held, turns_left=held.turns, remind_in=held.remind_after, counting=False)
        if held.tier is Tier.MINOR and not terms.tier and (entry := held.entry_in(rules)) and entry.tier is Tier.MAJOR:
            terms = replace(terms, tier=Tier.MAJOR)
        renewed = on_terms(renewed, terms, rules)
        return Outcome(put(character, renewed), (ev.Renewed(renewed),))
    if sum(held.tier is not Tier.PERMANENT for held in character.conditions) >= limits.CONDITIONS:
        raise LimitError(f"{character.name} has {limits.CONDITIONS} conditions, which is the limit.")
    condition = with_secrecy(character, on_terms(fresh(character, name, rules), terms, rules), secret)
    ignored = tuple(each for each in character.ignored if fold(each.handle) != fold(condition.handle))
    return Outcome(replace(character, ignored=ignored).with_condition(condition), (ev.Gained(condition),))


def comes_with_a_box(name: str, rules: Rules) -> bool:
    """Return True for the name of a condition that marking a Harm box creates, such as Wound."""
    return rules.box_of(name) is not None or fold(name) == fold(PERMANENT_MARK)


def is_reserved(name: str, rules: Rules) -> bool:
    """Return True if the Harm track is on and only marking a box can give this condition, such as Wound."""
    return rules.has_track and comes_with_a_box(name, rules)


def fresh(character: Character, name: str, rules: Rules) -> Condition:
    """Create a condition with the catalogue's defaults. A custom condition lasts until it is cleared."""
    if is_reserved(name, rules):
        raise RuleError(
            f"{name} comes only with its box on the Harm track. Mark the box with /gm mark, or pick another name."
        )
    entry = rules.entry(name)
    if entry is None:
        return Condition(character.next_condition_id, name, Tier.LASTING)
    level = int(fold(entry.name) == fold(RESTRAINED))
    return _in_tier(
        Condition(character.next_condition_id, entry.name, entry.tier, level=level, entry=entry), entry.tier
    )


def put(character: Character, condition: Condition) -> Character:
    """Add a condition, or replace the one with the same id.

    Raise `RuleError` if it would be a second copy of a Minor, of Restrained or of a Harm track condition.
    """
    for other in character.conditions:
        single = condition.box or condition.level or condition.tier is other.tier is Tier.MINOR
        if single and other.id != condition.id and _are_alike(other, condition.name, condition.secret):
            raise RuleError(f"A character can have only one {other.name} of this kind.")
    return character.with_condition(condition)


def edit(character: Character, condition: Condition, terms: Terms, rules: Rules) -> Outcome:
    """Change a condition's settings. If it now has a note and a penalty, drop the question that asks for them."""
    edited = on_terms(condition, terms, rules)
    character = put(character, edited)
    if terms.secret and _secrecy_for(character, terms.secret) is not condition.secret:
        return set_secrecy(character, edited, terms.secret, rules)
    if edited.note and edited.penalty is not None:
        for question in character.questions:
            if question.ask is Ask.DESCRIBE and question.condition == edited.id:
                character = character.without_question(question)
    return Outcome(character, (ev.Edited(edited),))


def can_be_secret(condition: Condition) -> bool:
    """Return False for Restrained and for conditions from the Harm track."""
    return has_tiers(condition)


def with_secrecy(character: Character, condition: Condition, secret: Secret) -> Condition:
    """Return a copy of the condition with this secrecy and a new id. The copy is not added to the sheet."""
    if secret is Secret.NO:
        return replace(condition, secret=secret, id=character.next_condition_id)
    if not can_be_secret(condition):
        why = "the table sees who is held" if condition.level else "it is as public as the Harm track"
        raise RuleError(f"{condition.name} cannot be secret: {why}.")
    return replace(condition, secret=secret, id=character.next_secret_id)


def set_secrecy(character: Character, condition: Condition, secret: Secret, rules: Rules) -> Outcome:
    """Change who knows of a condition. If the character has a duplicate with the new secrecy, merge the two."""
    secret, character = _secrecy_for(character, secret), character.without_condition(condition)
    new = with_secrecy(character, replace(condition, remind_in=condition.remind_in or condition.remind_after), secret)
    is_narrower = _WIDENING.index(secret) < _WIDENING.index(condition.secret)
    if not is_narrower:  # Drop the reminder, which would give away the GM's plan.
        new = replace(new, remind_after=0, remind_in=0)
    if twin := _twin(character, condition.name, None, secret):
        new = _joined(twin, condition, rules)
    character = character.with_condition(new)
    if is_narrower:
        return Outcome(character, (ev.Concealed(new, condition.id),))
    # To those who only now learn of the condition, it looks newly given.
    return Outcome(character, (ev.Renewed(new) if twin else ev.Gained(new), ev.Disclosed(condition)))


def _joined(kept: Condition, other: Condition, rules: Rules) -> Condition:
    kept = _in_tier(kept, other.tier) if kept.tier is Tier.MINOR and other.tier is not Tier.MINOR else kept
    penalty = approaches_in([*kept.penalty_in(rules), *other.penalty_in(rules)])
    return replace(
        kept,
        note=clip("; ".join(dict.fromkeys(filter(None, [kept.note, other.note]))), limits.NOTE),
        penalty=kept.penalty if penalty == kept.penalty_in(rules) else penalty,
        track=kept.track or other.track,
        turns_left=kept.turns,
    )


def _secrecy_for(character: Character, wanted: Secret) -> Secret:
    """Return `wanted`, but make an NPC's secrets GM-only, so a player who later takes over the NPC cannot see them."""
    return Secret.GM if wanted is Secret.PLAYER and not character.player else wanted


def remove(character: Character, condition: Condition) -> Outcome:
    """Clear a condition, and its box if it has one."""
    if condition.box:
        return track.clear(character, condition.box)
    return Outcome(character.without_condition(condition), (ev.Lost(condition),))


def tick(character: Character, condition: Condition, ticks: int) -> Outcome:
    """Add or remove ticks on a condition's project track. Filling the track clears the condition."""
    if condition.track is None:
        raise RuleError(f"{condition.label()} has no project track. Give it one with /gm condition edit.")
    length = condition.track.length
    done = min(max(condition.track.ticks + ticks, 0), length)
    if done == condition.track.ticks:
        raise RuleError(f"That leaves {condition.label()} as it is, at {done}/{length}.")
    ticked = replace(condition, track=Project(done, length))
    outcome = Outcome(character.with_condition(ticked), (ev.Ticked(ticked),))
    return outcome.then(remove, ticked) if done == length else outcome


def has_tiers(condition: Condition) -> bool:
    """Return True if the condition can move between Minor and Major."""
    return not (condition.box or condition.level or condition.tier is Tier.PERMANENT)


def _names_no_other(target: str | None, condition: Condition) -> bool:
    return target is None or fold(target) == fold(condition.name)


def upgrade(character: Character, condition: Condition, target: str | None, rules: Rules) -> Outcome:
    """Make a condition Major. Its new name is `target`, or else its upgrade in the catalogue, if it has one."""
    if _names_no_other(target, condition) and condition.tier is Tier.MAJOR and has_tiers(condition):
        raise RuleError(f"{condition.label()} is already Major. Name what it becomes, if it gets worse.")
    entry = condition.entry_in(rules)
    name = target or (entry and entry.upgrade) or condition.name
    return _become(character, [condition], name, Terms(Tier.MAJOR), rules)


def escalate_ignored(character: Character, minor: Condition, rules: Rules) -> Outcome:
    """Give the Major that `minor` upgrades to. Unlike in `upgrade`, the Minor has already ended with its scene."""
    entry = minor.entry_in(rules)
    character = replace(character, ignored=tuple(each for each in character.ignored if each != minor))
    return _inherit(character, [minor], (entry and entry.upgrade) or minor.name, Terms(Tier.MAJOR), rules)


def downgrade(character: Character, condition: Condition, target: str | None, rules: Rules) -> Outcome:
    """Make a condition Minor. Its new name is `target`, or else its Minor form in the catalogue, if it has one."""
    if _names_no_other(target, condition) and condition.tier is Tier.MINOR:
        raise RuleError(f"{condition.label()} is already Minor. Remove it, if it is over.")
    lesser = (entry.name for entry in rules.conditions if fold(entry.upgrade) == fold(condition.name))
    return _become(character, [condition], target or next(lesser, condition.name), Terms(Tier.MINOR), rules)


def combine(character: Character, minors: list[Condition], name: str, terms: Terms, rules: Rules) -> Outcome:
    if len(minors) < 2:
        raise RuleError("Combining takes at least two different Minor conditions, with commas between them.")
    for minor in minors:
        if minor.tier is not Tier.MINOR:
            raise RuleError(f"Only Minor conditions combine, and {minor.label()} is {minor.tier.label}.")
    if len({minor.secret for minor in minors}) > 1:
        raise RuleError("Conditions combine only if the same people know of them. Reveal the secret one first.")
    return _become(character, minors, name, replace(terms, tier=Tier.MAJOR), rules)


def _are_alike(held: Condition, name: str, secret: Secret) -> bool:
    return held.secret is secret and fold(held.name) == fold(name)


def _twin(character: Character, name: str, note: str | None, secret: Secret) -> Condition | None:
    """Return the condition on the sheet that a new one with this name, note and secrecy would duplicate, or None."""
    for held in character.conditions:
        if not _are_alike(held, name, secret) or held.box or held.tier is Tier.PERMANENT:
            continue
        # A different note makes a separate condition, except for a Minor or Restrained.
        if held.tier is Tier.MINOR or held.level or not note or fold(note) == fold(held.note):
            return held
    return None


def _become(character: Character, olds: list[Condition], name: str, terms: Terms, rules: Rules) -> Outcome:
    outcome = Outcome(character)
    for old in olds:
        _require_tiers(old)
        outcome = outcome.then(remove, old)
    return outcome.then(_inherit, olds, name, terms, rules, olds[0].id)


def _inherit(
    character: Character, olds: list[Condition], name: str, terms: Terms, rules: Rules, id_: int | None = None
) -> Outcome:
    """Add the condition `name`, copying the notes, penalties and project track of `olds`, the ones that it replaces.

    If the character already has that condition, only the penalties carry over. Otherwise the new condition
    takes `id_`, so that changing a condition's tier keeps its id.
    """
    outcome = give(character, name, replace(terms, secret=olds[0].secret), rules)
    [event] = ev.only(ev.ConditionEvent, outcome.events)
    new = event.condition
    if isinstance(event, ev.Gained):
        same = (old.entry for old in olds if fold(old.name) == fold(name))
        new = replace(
            new,
            id=id_ or new.id,
            note=new.note or clip("; ".join(dict.fromkeys(old.note for old in olds if old.note)), limits.NOTE),
            track=new.track or next((old.track for old in olds if old.track), None),
            entry=new.entry or next(same, None),
        )
    penalty = approaches_in([approach for each in (new, *olds) for approach in each.penalty_in(rules)])
    if penalty != new.penalty_in(rules):
        new = replace(new, penalty=penalty)
    given = tuple(new if held.id == event.condition.id else held for held in outcome.character.conditions)
    return Outcome(replace(outcome.character, conditions=given), (type(event)(new),))


def _require_tiers(condition: Condition) -> None:
    if condition.level:
        raise RuleError("Restrained has levels and is always Major. Change its level with /gm restrain.")
    if not has_tiers(condition):
        raise RuleError(f"{condition.name} belongs to the Harm track, and cannot be Minor or Major.")


def _in_tier(condition: Condition, tier: Tier) -> Condition:
    turns = condition.entry.turns if condition.entry and condition.entry.tier is tier else 0
    return replace(condition, tier=tier, lasts=Lasts.TURNS if turns else None, turns=turns, turns_left=turns)


def on_terms(condition: Condition, terms: Terms, rules: Rules) -> Condition:
    if condition.tier is Tier.PERMANENT and terms != Terms(note=terms.note, secret=terms.secret):
        raise RuleError("A permanent mark has only a description. Change it with the note option.")
    if terms.tier and terms.tier is not condition.tier:
        _require_tiers(condition)
        condition = _in_tier(condition, terms.tier)
    if terms.note is not None:
        condition = replace(condition, note=terms.note)
    if terms.penalty is not None:
        condition = replace(condition, penalty=terms.penalty)
    if terms.lasts or terms.turns is not None:
        condition = _lasting_for(condition, terms.lasts or Lasts.TURNS, terms.turns)
    if terms.track is not None:
        condition = _with_track(condition, terms.track, rules)
    if terms.remind_after is not None:
        turns = limits.within("A reminder's turns", terms.remind_after, 0, limits.TURNS)
        condition = replace(condition, remind_after=turns, remind_in=turns, new_reminder=condition.counting)
    return condition


def _lasting_for(condition: Condition, lasts: Lasts, turns: int | None) -> Condition:
    if condition.box:
        raise RuleError(f"{condition.name} lasts until its track fills or its box is healed.")
    if lasts is not Lasts.TURNS:
        if turns is not None:
            raise InputError("Give either a number of turns or another duration, not both.")
        return replace(condition, lasts=lasts, turns=0, turns_left=0)
    if turns is None:
        raise InputError("Say how many turns it lasts, with the turns option.")
    limits.within("Turns", turns, 1, limits.TURNS)
    return replace(condition, lasts=lasts, turns=turns, turns_left=turns, new_duration=condition.counting)


def _with_track(condition: Condition, length: int, rules: Rules) -> Condition:
    if length == 0 and not condition.box:
        return replace(condition, track=None)
    limits.within("A project track's length", length, 1, rules.number("longest_track"))
    ticks = condition.track.ticks if condition.track else 0
    if ticks >= length:
        raise RuleError(
            f"{condition.label()} has {counted(ticks, 'tick')}, so its track must be longer than that. "
            "Take ticks off with /gm condition tick, or clear it with /gm condition remove."
        )
    return replace(condition, track=Project(ticks, length))
