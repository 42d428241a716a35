"""Keeps what live cards are drawn from in step with the sheets, whichever way a change came."""

from collections.abc import Iterator
from dataclasses import replace

from bot.engine.sheet import Character
from bot.engine.terms import Ask
from bot.play import casts
from bot.play.card_keys import DOWNTIME, NAMED_SCENE, OFFER, OPEN, RACE, TURN, CardLine, Key
from bot.play.kinds import CARD_LINE, CHASE, HARM_OFFER, SCENE
from bot.play.report import Answered
from bot.play.subjects import KINDS
from bot.play.table import Table, new_id
from bot.store import subjects
from bot.store.history import UNDOABLE
from bot.text import deeds, wording
from bot.text.narration import Line, Role, Told


def write(table: Table) -> None:
    """Give a line to each question that was answered or dropped, each turn that ended and each Downtime action."""
    if table.log.kind not in UNDOABLE:
        return
    _turns(table)
    for _, before, after in table.characters.changes():
        if before and after and not after.hidden:
            _questions(table, before, after)
            part = table.report.parts.get(after.id)
            if part and part.deed in (deeds.RESTS, deeds.RECOVERS) and after.downtime:
                add(table, Key(DOWNTIME, after.downtime), after)


def add(table: Table, key: Key, character: Character) -> None:
    """Put on a card what this action did to a character, unless they are hidden."""
    if not character.hidden:
        _put(table, new_id(), key, character, table.report.parts[character.id].told(table.rules))


def touched(table: Table) -> set[str]:
    """Name the cards that this action may have opened again or changed while closed, and any offer that it changed."""
    keys = {line.card for _, *pair in table.subjects(CARD_LINE).changes() for line in pair if line}
    is_first_time = table.log.kind in UNDOABLE  # What an undo or a Redo brings back has been on cards before.
    for card, kind in ((OFFER, HARM_OFFER.name), (RACE, CHASE.name), (NAMED_SCENE, SCENE.name)):
        changes = table.subjects(KINDS[kind]).changes()
        keys |= {str(Key(card, id_)) for id_, before, _ in changes if before or not is_first_time}
    renamed = set()
    for id_, before, after in table.characters.changes():
        keys |= set(_cards_of(table, before)) ^ set(_cards_of(table, after))
        if is_first_time and not before:
            continue
        if _identity(before) != _identity(after):
            renamed.add(id_)
        if _public_portrait(before) != _public_portrait(after):
            owned = subjects.owned(table.db, table.id, id_)
            keys |= {str(Key(OFFER, offer)) for kind, offer in owned if kind == HARM_OFFER.name}
    return keys | _cards_naming(table, renamed) if renamed else keys


def _identity(character: Character | None) -> object:
    return character and (character.name, character.player, character.hidden)


def _public_portrait(character: Character | None) -> str | None:
    return character.portrait if character and not character.hidden else None


def _cards_naming(table: Table, ids: set[int]) -> set[str]:
    keys = {card for id_ in ids for card in subjects.tags_owned(table.db, table.id, CARD_LINE.name, id_)}
    keys |= {str(Key(RACE, each.id)) for each in table.subjects(CHASE).values() if not ids.isdisjoint(each.runners)}
    offers = table.subjects(HARM_OFFER).tagged(OPEN).values()
    return keys | {str(Key(OFFER, each.id)) for each in offers if each.roller in ids or each.target in ids}


def _cards_of(table: Table, character: Character | None) -> Iterator[str]:
    if character and not character.hidden and not character.retired:
        yield from (str(table.key_of(character, question)) for question in character.questions)
        if character.turn:
            yield str(Key(TURN, character.turn))
        if character.actions:
            yield str(Key(DOWNTIME, character.downtime))


def _turns(table: Table) -> None:
    ended: dict[int, list[Character]] = {}
    for _, before, after in table.characters.changes():
        if before and before.turn and before.turn != (after and after.turn) and not (after or before).hidden:
            ended.setdefault(before.turn, []).append(after or before)
    for turn, (first, *others) in ended.items():
        deed = deeds.GROUP_ENDS_TURN if others else deeds.ENDS_TURN
        headline = deed.told(first.name, f"{casts.group_name(first.name)} ×{len(others) + 1}")
        _put(table, turn, Key(TURN, turn), first, Told(headline, []))


def _questions(table: Table, before: Character, after: Character) -> None:
    now, lines = {question.id: question for question in after.questions}, table.subjects(CARD_LINE)
    for question in before.questions:
        key, answered = table.key_of(before, question), question.id in table.answered
        is_chased = question.ask is Ask.FLIGHT and now.get(question.id, question).step > question.step
        if not (answered or is_chased) and (question.id in now or (question.ask is Ask.FLIGHT and question.step)):
            continue
        apart = False
        if (answered or is_chased) and not table.report.private:
            told, result = table.report.parts[after.id].told(table.rules), table.report.result
            choice = result.choice if isinstance(result, Answered) else "Chase" if is_chased else "Roll"
            if question.ask is Ask.FREEZE and table.report.note:  # No summary will show what caused the harm.
                told = replace(told, lines=[Line(f"“{table.report.note}”"), *told.lines])
            apart = [offer.roller for offer in table.report.offers] == [after.id]
            if apart:  # The roll has a card of its own, with its dice.
                told = replace(told, lines=[line for line in told.lines if line.role is not Role.WORKING])
        else:
            what = wording.waiting(question, before.condition(question.condition))
            told, choice = Told(f"{after.name}: no longer waiting", [Line(wording.sentence(what))]), ""
        if earlier := lines.get(question.id):  # Stress is placed a point at a time.
            told = replace(told, lines=[*earlier.told.kept_lines, *told.lines])
        _put(table, question.id, key, after, told, choice)
        note = question.blow.note if question.blow else ""
        lines[question.id] = replace(lines[question.id], note=note, told_apart=apart)


def _put(table: Table, id_: int, key: Key, character: Character, told: Told, choice: str = "") -> None:
    line = CardLine(str(key), character.id, table.caller.action, told, choice, by_gm=not table.owns(character))
    table.subjects(CARD_LINE)[id_] = line
