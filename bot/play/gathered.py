"""Presses on a card that several characters share. Each acts for the presser's own character."""

from bot.engine import chases as engine_chases
from bot.engine.errors import NotAllowedError, RefusedError
from bot.engine.sheet import Attempt, Character
from bot.engine.terms import Action, Approach, Ask
from bot.play import answers, chases, rolling, scenes
from bot.play.errors import StaleError
from bot.play.lookup import groups, roster
from bot.play.state.kinds import CARD_LINE, CHASE
from bot.play.state.listing import Listing
from bot.play.state.records import CardKind, Key
from bot.play.state.report import Prompt
from bot.play.state.table import Table


class WhichError(RefusedError):
    """A press could apply to several characters, so the presser must pick one of `among`."""

    def __init__(self, among: list[Listing]) -> None:
        super().__init__("Who is that for?")
        self.among = among


def press(table: Table, key: Key, choice: str, picked: int | None = None) -> None:
    """Answer a question or spend a Downtime action. On a call with a set approach, a GM rolls for all NPCs at once."""
    if key.kind is CardKind.DOWNTIME:
        resting = (each for each in table.public.in_play() if each.downtime == key.id)
        able = [each for each in roster.sheets(table, resting) if each.actions]
        scenes.spend(table, _whose(table, able, picked, "an action left").id, choice)
        table.tell_on(key)
        return
    asked = _asked(table, key)
    npcs = [prompt.character for prompt in asked.values() if not prompt.character.player and prompt.question.approach]
    if key.kind == Ask.CALL and table.is_gm and npcs and picked is None:
        groups.each(table, npcs, lambda npc: _answer(table, asked[npc.id], choice))
    else:
        _answer(table, prompt_for(table, key, picked), choice)


def run(table: Table, chase_id: int, approach: Approach, picked: int | None) -> None:
    """Make the presser's Chase roll. If they have several runners, prefer one who is due to roll this round."""
    chase = chases.opened(table, chase_id)
    able = chases.able(table, chase)
    runners = table.characters.many(filter(table.public.listing, chase.runners))
    due = [each for each in runners if each.id in engine_chases.due(chase, able)]
    if table.is_gm:  # Only a GM can roll for a runner who is too restrained to run.
        among = [each for each in runners if each in due or not engine_chases.can_run(each)]
    else:
        among = due if any(map(table.owns, due)) else runners
    runner = _whose(table, among, picked, "a place in this Chase")
    rolling.roll(table, runner.id, approach, Attempt(Action.CHASE))
    table.tell_on(Key(CardKind.CHASE, chase_id))


def prompt_for(table: Table, key: Key, picked: int | None) -> Prompt:
    """Return the card's question for the presser's character, or for the character `picked`."""
    asked = _asked(table, key)
    if key.for_gm and asked:
        table.require_gm("answer that")
    left = "a roll left in this call" if key.kind == Ask.CALL else "a question left on this card"
    character = _whose(table, [prompt.character for prompt in asked.values()], picked, left)
    return asked[character.id]


def has_answered_since(table: Table, key: Key, action: int, picked: int | None) -> bool:
    """Return True if a character whom the press could be for has answered on the card since `action`, and can again."""
    lines = table.subjects(CARD_LINE).tagged(str(key)).values()
    answered = table.characters.many({line.character for line in lines if line.action > action} & table.index.keys())
    chase = table.subjects(CHASE).get(key.id) if key.kind is CardKind.CHASE else None
    return any(
        (each.id == picked if picked else table.owns(each) or (table.is_gm and not each.player))
        and bool(each.id not in chase.rolled if chase else each.actions or table.prompts_on(key, each))
        for each in answered
    )


def _asked(table: Table, key: Key) -> dict[int, Prompt]:
    asked = roster.sheets(table, (each for each in table.public.in_play() if key.id in each.causes))
    return {each.id: prompts[0] for each in asked if (prompts := table.prompts_on(key, each))}


def _answer(table: Table, prompt: Prompt, choice: str) -> None:
    answers.answer(table, prompt.question.id, prompt.question.step, choice)


def _whose(table: Table, waiting: list[Character], picked: int | None, left: str) -> Character:
    """Return the character a press is for. Raise WhichError if several fit, or a GM would act for a player unasked."""
    if picked is not None:
        waiting = [character for character in waiting if character.id == picked]
    if not waiting:
        raise StaleError
    own = [character for character in waiting if table.owns(character)]
    able = own or (waiting if table.is_gm else [])
    if not able:
        raise NotAllowedError(f"No character of yours has {left}.")
    if len(able) > 1 or not (own or picked or able[0].player is None):
        raise WhichError([each for each in table.viewer.listings() if any(each.id == one.id for one in able)])
    return able[0]
