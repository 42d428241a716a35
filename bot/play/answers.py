"""Answers to questions, and presses on a card that several characters share. The wording is in `bot.text.questions`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from bot.engine import chases as engine_chases
from bot.engine import conditions, panic, resisting, rolls, scenes, secrecy, track
from bot.engine.audience import Audience
from bot.engine.errors import InputError, NotAllowedError, RefusedError, RuleError
from bot.engine.events import ClockEvent, Marked, Outcome, only
from bot.engine.names import valid_note
from bot.engine.rules import approaches_in
from bot.engine.sheet import Attempt, Character, Condition, Question
from bot.engine.terms import Action, Approach, Ask, Box, Response, Side
from bot.play import chases, harm, rolling
from bot.play.errors import StaleError
from bot.play.lookup import reach, roster
from bot.play.scenes import spend
from bot.play.state import subjects
from bot.play.state.listing import Listing
from bot.play.state.records import CardKind, Key
from bot.play.state.report import Prompt
from bot.play.state.subjects import CARD_LINE, HARM_OFFER, SCENE
from bot.play.state.table import Table
from bot.text import deeds, wording
from bot.text.deeds import Deed
from bot.text.questions import ALL, CHASE, CLEAR, DISMISS, DONE, DROP, ESCALATE, KEEP, NO_CHASE, ROLL, TAKE

E = TypeVar("E", bound=StrEnum)


@dataclass(frozen=True)
class Description:
    """A submitted Describe form. `track` and `mark` are None if the form did not include them."""

    note: str
    approach: Approach | None
    track: int | None = None
    mark: str | None = None
    no_penalty: bool = False  # True if they picked No penalty, rather than leaving the choice for later.


def open_question(table: Table, question_id: int, step: int) -> Prompt:
    """Look up a question that this action is about to answer. Raise if it is gone or the caller may not answer it.

    `step` is the question's press count when the button was drawn. A mismatch raises, so a double tap counts once.
    """
    asked = next((each for each in table.index.values() if question_id in each.questions), None)
    if asked is None or not table.viewer.sees(asked) or not _knows(table, asked.id, question_id):
        reach.require_unspent(table, str(question_id))
        raise StaleError
    character = table.characters[asked.id]
    question = next(question for question in character.questions if question.id == question_id)
    if table.is_for_gm(character, question):
        table.require_gm("answer that")
    table.require_control(character)
    roster.require_in_play(character)
    prompt = table.prompt(character, question)
    if question.step != step:
        raise StaleError("That press was already counted. The buttons now show what is left.")
    table.log.answers(question.cause)
    table.log.uses_up(str(question_id))
    if not table.public.knows(Audience.inside(question.scene)):  # The answer would reveal a private scene.
        scene = table.subjects(SCENE).get(question.scene)
        table.log.belongs_to(question.scene)
        table.keep_private(not (scene and scene.channel == table.caller.channel))
    return prompt


def _knows(table: Table, character: int, question_id: int) -> bool:
    return any(each.id == question_id for each in table.viewer.sheet(table.characters[character]).questions)


def _tell_on_its_card(table: Table, prompt: Prompt) -> None:
    if prompt.audience.is_public:
        table.tell_on(prompt.key)


def answer(table: Table, question_id: int, step: int, choice: str) -> None:
    """Answer a question with one of its buttons. The first valid press wins."""
    prompt = open_question(table, question_id, step)
    character, question = prompt.character, prompt.question
    table.log.chose(choice.capitalize())
    if choice == DISMISS:
        table.require_gm("dismiss a question")
        table.apply(
            Outcome(character.without_question(question)),
            Deed("{name} need not answer"),
            to=secrecy.of_question(character, question),
        )
    else:
        _effect_of(question.ask)(table, character, question, choice)
        table.answered.add(question.id)
    _tell_on_its_card(table, prompt)


def describe(table: Table, question_id: int, step: int, description: Description) -> None:
    """Apply a Describe form to a Wound, a Scar or an Instability."""
    prompt = open_question(table, question_id, step)
    character, question = prompt.character, prompt.question
    lasting = character.condition(question.condition)
    if question.ask is not Ask.DESCRIBE or lasting is None:
        raise StaleError
    if description.track is not None:
        table.require_gm("set a track's length")
    note = valid_note(description.note) or None
    terms = conditions.Terms(note=note, penalty=_penalty(table, lasting, description), track=description.track)
    outcome = conditions.edit(character, lasting, terms, table.rules)
    mark = character.condition(question.mark)
    if mark and (marked := valid_note(description.mark or "") or mark.note or note):
        outcome = outcome.then(conditions.edit, mark, conditions.Terms(note=marked), table.rules)
    if outcome.character == character:
        raise InputError(
            f"That leaves the {lasting.name} as it was. Say what it is, and pick an approach or No penalty."
        )
    table.answered.add(question.id)
    table.log.chose("Describe")
    still_asked = question in outcome.character.questions
    table.apply(
        outcome,
        deeds.CONDITION_CHANGES if still_asked else Deed("{name}'s {about} is described", may_be_secret=True),
        lasting.name,
    )
    _tell_on_its_card(table, prompt)


def roll_own_dice(table: Table, question_id: int, typed: str, side: Side | None, note: str) -> None:
    """Answer a call with typed dice."""
    prompt = open_question(table, question_id, 0)
    table.log.chose("Roll")
    rolling.roll_dice(
        table, typed, prompt.character.id, side=side, note=note, private=table.report.is_private, call=prompt.question
    )
    _tell_on_its_card(table, prompt)


def _penalty(table: Table, lasting: Condition, description: Description) -> tuple[Approach, ...] | None:
    """Return the approaches that get -1d after the form, or None for no change. Only a GM can remove a penalty."""
    has, chosen = lasting.penalty or (), description.approach
    if chosen is None:
        return () if description.no_penalty and table.is_gm else None
    return (chosen,) if table.is_gm and chosen not in has else approaches_in([*has, chosen])


def gm_action(table: Table, question_id: int, label: str, act: Callable[[Character], None]) -> None:
    """Make the GM Action that ends a Freeze, by calling `act` on the character. `label` names it on the card."""
    prompt = open_question(table, question_id, 0)
    if prompt.question.ask is not Ask.FREEZE:
        raise StaleError
    table.apply(Outcome(prompt.character), deeds.UNFREEZES, to=secrecy.of_question(prompt.character, prompt.question))
    act(prompt.character)  # The character is still frozen, so harm cannot be resisted.
    table.apply(panic.after_gm_action(Outcome(table.characters[prompt.character.id])))
    table.log.chose(DONE.capitalize() if table.report.has_secrets else label)
    table.answered.add(question_id)
    _tell_on_its_card(table, prompt)
    for part in table.report.parts.values():
        if only(ClockEvent, part.events):  # Post a clock tick's summary, for its +1 and -1 buttons.
            part.cards.clear()


def answer_call(table: Table, character: Character, question: Question, choice: str) -> None:
    approach = question.approach or _one_of(Approach, choice)
    table.log.chose("Roll")
    attempt = chases.checked_attempt(table, character, question.attempt, question.attempt.action)
    rolling.record(table, rolls.answer_call(character, question, approach, attempt, table.rules, table.die))


def _one_of(kind: type[E], choice: str) -> E:
    try:
        return kind(choice)
    except ValueError:
        raise StaleError from None


def _panic(table: Table, character: Character, question: Question, choice: str) -> None:
    response = _one_of(Response, choice)
    table.apply(panic.respond(character, question, response), deeds.RESPONDS, deeds.RESPONSES[response])


def _stress(table: Table, character: Character, question: Question, choice: str) -> None:
    side = Box.FATIGUE if choice == DROP else choice.removeprefix(ALL)
    if side not in track.STRESS_BOXES:
        raise StaleError
    if choice == DROP and (room := track.room_for_stress(character, table.rules)):
        raise RuleError(f"{character.name} still has room for that Stress, so nothing changed. Press {room[0].label}.")
    if choice.startswith(ALL):
        outcome = track.take_stress(character.without_question(question), question.points, table.rules, Box(side))
    else:
        outcome = track.place_stress(character, question, Box(side), table.rules)
    if marked := only(Marked, outcome.events):
        table.log.chose(marked[0].box.label)
        table.apply(outcome, deeds.PLACES_STRESS)
    else:
        table.log.chose("Drop it")
        table.apply(outcome, Deed("{name} has no room for Stress", may_be_secret=True))


def _resist(table: Table, character: Character, question: Question, choice: str) -> None:
    character, blow = character.without_question(question), question.blow
    if blow is None:
        raise StaleError
    if choice == TAKE:
        table.log.chose("Take it")
        harm.land(table, track.take_blow(character, blow, table.rules), blow)  # Older harm does not end a Freeze.
        return
    if question.resist_with and choice not in question.resist_with:
        raise RuleError(f"{character.name} can resist that only with {wording.approaches(question.resist_with)}.")
    outcome = resisting.resist(character, blow, _one_of(Approach, choice), question.attempt, table.rules, table.die)
    table.log.chose("Resist")
    table.report.note = blow.note
    rolling.record(table, outcome)


def _fight(table: Table, character: Character, _question: Question, choice: str) -> None:
    table.log.chose("Roll")
    outcome = rolls.roll(character, _one_of(Approach, choice), Attempt(Action.CLASH), table.rules, table.die)
    rolling.record(table, outcome, deeds.ROLLS)


def _flight(table: Table, character: Character, _question: Question, choice: str) -> None:
    if choice == CHASE:
        chases.start(table, character.id)
    elif choice == NO_CHASE:
        table.log.chose("No Chase")
        table.apply(panic.end(character, Response.FLIGHT), Deed("No Chase follows {name}", may_be_secret=True))
    else:
        raise StaleError


def _freeze(table: Table, character: Character, _question: Question, choice: str) -> None:
    if choice == ROLL:
        rolling.record(table, rolls.botch(character, None, Attempt()))
    elif choice == DONE:
        table.apply(panic.after_gm_action(Outcome(character)), deeds.UNFREEZES)
    else:
        raise StaleError


def _reminder(table: Table, character: Character, question: Question, choice: str) -> None:
    character = character.without_question(question)
    held = character.condition(question.condition)
    if held and choice == ESCALATE:
        outcome, deed = conditions.upgrade(character, held, None, table.rules), deeds.CONDITION_ESCALATES
    elif held and choice == KEEP:
        outcome, deed = scenes.keep(character, held), Deed("{name}'s {about} stays", may_be_secret=True)
    elif held and choice == CLEAR:
        outcome, deed = conditions.remove(character, held), deeds.LOSES
    else:
        raise StaleError
    table.impose(outcome, deed, held.name)


def _by_form_only(*_: object) -> None:
    raise StaleError


def _effect_of(ask: Ask) -> Callable[[Table, Character, Question, str], None]:
    match ask:
        case Ask.PANIC:
            return _panic
        case Ask.STRESS:
            return _stress
        case Ask.DESCRIBE:
            return _by_form_only
        case Ask.RESIST:
            return _resist
        case Ask.REMINDER:
            return _reminder
        case Ask.CALL:
            return answer_call
        case Ask.FIGHT:
            return _fight
        case Ask.FLIGHT:
            return _flight
        case Ask.FREEZE:
            return _freeze


class WhichError(RefusedError):
    """A press could apply to several characters, so the presser must pick one of `among`."""

    def __init__(self, among: list[Listing]) -> None:
        super().__init__("Who is that for?")
        self.among = among


def press_shared(table: Table, key: Key, choice: str, picked: int | None = None) -> None:
    """Handle a press on a question or Downtime card, which several characters may share."""
    if key.kind is CardKind.DOWNTIME:
        spend(table, resting(table, key, picked).id, choice)
        table.tell_on(key)
        return
    asked = _asked(table, key) if key.kind == Ask.CALL and table.is_gm and picked is None else {}
    ready = (each.character for each in asked.values() if each.question.approach or each.character.extra)
    if npcs := [each for each in ready if not each.player]:  # One press rolls for all these NPCs.
        roster.for_each(table, npcs, lambda npc: _answer_prompt(table, asked[npc.id], choice))
        if (offers := table.report.cards.offers)[1:]:
            offers[:] = [replace(each, call=key.id) for each in offers]
            table.subjects(HARM_OFFER).update({each.id: each for each in offers})
    else:
        _answer_prompt(table, prompt_for(table, key, picked), choice)


def resting(table: Table, key: Key, picked: int | None) -> Character:
    """Return the character whom a press on a Downtime card is for."""
    able = (each for each in table.public.in_play() if each.downtime == key.id and each.actions)
    return _whose(table, roster.sheets(table, able), picked, "an action left")


def roll_in_chase(table: Table, chase_id: int, approach: Approach, picked: int | None) -> None:
    """Roll in a Chase for the presser's character. If they have several in it, prefer one who is due to roll."""
    chase = chases.require_open(table, chase_id)
    due_ids = engine_chases.due(chase, chases.able(table, chase))
    runners = table.characters.many(filter(table.public.listing, chase.runners))
    due = [each for each in runners if each.id in due_ids]
    if table.is_gm:  # Only a GM can roll for a runner who is too restrained to run.
        among = [each for each in runners if each in due or not engine_chases.can_run(each)]
    else:
        among = due if any(map(table.owns, due)) else runners
    runner = _whose(table, among, picked, "a place in this Chase")
    rolling.roll(table, runner.id, approach, Attempt(Action.CHASE))


def prompt_for(table: Table, key: Key, picked: int | None) -> Prompt:
    """Return the question that card `key` asks the presser's character. `picked` is the id of one that they chose."""
    asked = _asked(table, key)
    if key.for_gm and asked:
        table.require_gm("answer that")
    left = "a roll left in this call" if key.kind == Ask.CALL else "a question left on this card"
    character = _whose(table, [prompt.character for prompt in asked.values()], picked, left)
    return asked[character.id]


def has_answered_since(table: Table, key: Key, action: int, picked: int | None) -> bool:
    """Return True if a press could be an accidental second answer on card `key`.

    That is when the presser's character answered after the action with id `action`, and is able to answer again.
    """
    lines = table.subjects(CARD_LINE).tagged(str(key)).values()
    answered = table.characters.many({line.character for line in lines if line.action > action} & table.index.keys())
    chase = table.subjects(subjects.CHASE).get(key.id) if key.kind is CardKind.CHASE else None
    return any(
        (each.id == picked if picked else table.owns(each) or (table.is_gm and not each.player))
        and bool(each.id not in chase.rolled if chase else each.actions or table.prompts_on(key, each))
        for each in answered
    )


def _asked(table: Table, key: Key) -> dict[int, Prompt]:
    asked = roster.sheets(table, (each for each in table.public.in_play() if key.id in each.causes))
    return {each.id: prompts[0] for each in asked if (prompts := table.prompts_on(key, each))}


def _answer_prompt(table: Table, prompt: Prompt, choice: str) -> None:
    answer(table, prompt.question.id, prompt.question.step, choice)


def _whose(table: Table, waiting: list[Character], picked: int | None, left: str) -> Character:
    """Return which of `waiting` a press is for, or raise `WhichError` if the presser has to pick.

    `picked` is the id that they picked, if any. `left` ends the refusal "No character of yours has ...".
    """
    if picked is not None:
        waiting = [character for character in waiting if character.id == picked]
    if not waiting:
        raise StaleError
    own = [character for character in waiting if table.owns(character)]
    able = own or (waiting if table.is_gm else [])
    if not able:
        raise NotAllowedError(f"No character of yours has {left}.")
    if len(able) > 1 or not (own or picked or able[0].player is None):  # A GM always picks a player's character.
        raise WhichError([each for each in table.viewer.in_play() if any(each.id == one.id for one in able)])
    return able[0]
