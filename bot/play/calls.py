"""The GM's call for rolls, whose results gather in one message."""

from bot.engine.errors import NotAllowedError
from bot.engine.events import Outcome
from bot.engine.names import valid_note
from bot.engine.sheet import Attempt, Character, Question
from bot.engine.terms import Approach, Ask
from bot.play import answers, groups, rolling, roster
from bot.play.errors import StaleError
from bot.play.report import Called, Gathering
from bot.play.table import Table
from bot.store import history
from bot.store.history import Audience
from bot.text import deeds, wording
from bot.text.narration import Line, Told

GROUP = 8
"""The most characters whose results can be read in one message."""


def call(table: Table, named: str, approach: Approach | None, attempt: Attempt, note: str) -> None:
    """Ask characters for a roll. A hidden NPC is asked apart, privately."""
    characters = roster.for_gm(table, named)
    rolling.check(attempt)
    table.report.note = valid_note(note)
    question = Question(Ask.CALL, attempt=attempt, approach=approach, note=table.report.note)
    asked = wording.asked(approach, attempt)
    groups.each(table, characters, lambda each: table.apply(Outcome(each.asked(question)), deeds.IS_CALLED_ON, asked))
    shown = [part.character for part in table.report.parts.values() if not part.character.hidden]
    batches = (shown[start : start + GROUP] for start in range(0, len(shown), GROUP))
    table.report.result = Called(
        [
            Gathering(table.caller.action, n, [(character, None) for character in group])
            for n, group in enumerate(batches)
        ]
    )


def roll(table: Table, call_id: int, group: int, choice: str) -> None:
    """Roll for the presser's own characters in a call. A GM rolls the NPCs, or a lone character."""
    rows = history.standing(table.db, table.id, [call_id])
    called = [row.subject_id for row in rows if row.audience is Audience.ALL]
    everyone = [each for id_ in called if (each := table.characters.get(id_ or 0)) and not each.hidden]
    # A deletion moves those after it up, maybe out of the message that shows them.
    members = everyone[group * GROUP : (group + 1) * GROUP] or everyone[-1:]
    waiting = [(character, question) for character in everyone if (question := asked_in(character, call_id))]
    waiting = [pair for pair in waiting if not pair[0].retired and (pair[0] in members or table.owns(pair[0]))]
    if not waiting:
        raise StaleError
    mine = [
        (character, question)
        for character, question in waiting
        if table.owns(character) or (table.is_gm and (character.player is None or len(members) == 1))
    ]
    if not mine:
        elsewhere = " To roll for an absent player, use /pending." if table.is_gm else ""
        raise NotAllowedError(f"No character of yours has a roll left in this call.{elsewhere}")
    results = {
        row.subject_id: Told(row.headline, [Line(text) for text in row.details])
        for row in history.answers_to(table.db, table.id, [call_id])
    }
    table.log.cause = call_id
    # Someone who picks an approach picks it for one character at a time.
    asked = {character.id: question for character, question in mine}

    def roll_for(character: Character) -> None:
        if mine[0][1].approach or not table.report.parts:
            table.require_control(character)
            answers.answer_call(table, character, asked[character.id], choice)
            results[character.id] = table.report.parts[character.id].told(table.rules)

    groups.each(table, [character for character, _ in mine], roll_for)
    gathered = [
        (each, None if asked_in(each, call_id) else results.get(each.id, Told(f"{each.name} · no longer asked", [])))
        for each in (table.characters[character.id] for character in members)
    ]
    table.report.result = Called([Gathering(call_id, group, gathered)])


def asked_in(character: Character, call_id: int) -> Question | None:
    """Find the roll that a call still wants from a character."""
    return next((q for q in character.questions if q.ask is Ask.CALL and q.cause == call_id), None)
