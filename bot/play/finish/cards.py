"""Records an action's results on the live cards that it affects, and marks their copies as out of date."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bot.engine import secrecy
from bot.engine.sheet import Character
from bot.engine.terms import Ask
from bot.play.state.listing import group_label, name_order
from bot.play.state.records import APPLIED, OPEN, CardKind, CardLine, Key
from bot.play.state.subjects import CARD_LINE, CHASE, HARM_OFFER, KINDS, SCENE
from bot.play.state.table import Table, add_card_line, card_line, new_id, offer_cards
from bot.store import copies, subjects
from bot.store.history import UNDOABLE
from bot.text import deeds
from bot.text.narration import Line, Role, Told
from bot.text.wording import join_names

# Question and offer cards pile up, so they are marked by key. Other kinds have few open cards, so all are marked.
_FEW = [kind for kind in CardKind if kind is not CardKind.OFFER]


def write_lines(table: Table) -> None:
    """Store the result lines that live cards show when a question closes, a turn ends or a Downtime action is spent."""
    if table.log.kind not in UNDOABLE:
        return
    _turns(table)
    _mobs(table)
    for _, before, after in table.characters.changes():
        if before and not after and table.public.sees(before):  # Cleared away.
            _questions(table, before, replace(before, questions=()))
        elif before and after and table.public.sees(after):
            _questions(table, before, after)
            part = table.report.parts.get(after.id)
            if (
                part
                and part.deed in (deeds.RESTS, deeds.RECOVERS, deeds.SPENDS_AN_ACTION, deeds.IS_DONE)
                and after.downtime
            ):
                add_card_line(table, Key(CardKind.DOWNTIME, after.downtime), after)


def touched(table: Table) -> set[str]:
    """Return the keys of cards that this action may have changed. `mark_behind` adds whole kinds of card to these."""
    keys = {line.card for _, *pair in table.subjects(CARD_LINE).changes() for line in pair if line}
    is_first_time = table.log.kind in UNDOABLE  # Anything that Undo or Redo restores may already be on cards.
    for card, kind in ((CardKind.OFFER, HARM_OFFER.name), (CardKind.CHASE, CHASE.name), (CardKind.SCENE, SCENE.name)):
        changes = table.subjects(KINDS[kind]).changes()
        keys |= {str(Key(card, id_)) for id_, before, _ in changes if before or not is_first_time}
    offers = (offer for _, *pair in table.subjects(HARM_OFFER).changes() for offer in pair)
    keys |= {str(Key(Ask.CALL, offer.call)) for offer in offers if offer and offer.call}
    renamed = _made_in_switched_scenes(table)
    for id_, before, after in table.characters.changes():
        if is_first_time and not before:
            continue
        keys |= set(_cards_of(table, before)) ^ set(_cards_of(table, after))
        if _identity(before) != _identity(after):
            renamed.add(id_)
        if _on_an_offer(before) != _on_an_offer(after):
            open_ = table.subjects(HARM_OFFER).tagged(OPEN).values()
            keys |= {str(Key(CardKind.OFFER, each.id)) for each in open_ if id_ in (each.roller, each.target)}
        if not (before and after and before.audience == after.audience):  # Closed offers also show a missing roller.
            keys |= offer_cards(table, id_)
    return keys | _cards_naming(table, renamed) if renamed else keys


def _made_in_switched_scenes(table: Table) -> set[int]:
    """Return the ids of the NPCs created in a scene that this action made private or public."""
    switched = {id_ for id_, old, new in table.subjects(SCENE).changes() if old and new and old.private != new.private}
    return {each.id for each in table.index.values() if each.made_in in switched} if switched else set()


def _identity(character: Character | None) -> object:
    return character and (character.name, character.player, character.audience, character.veiled, character.offstage)


def _on_an_offer(character: Character | None) -> object:
    return character and (character.portrait, character.down, character.retired)


def _cards_naming(table: Table, ids: set[int]) -> set[str]:
    keys = {card for id_ in ids for card in subjects.tags_owned(table.db, table.id, CARD_LINE.name, id_)}
    for id_ in ids:
        who = table.index.get(id_) or table.characters.stored(id_)
        is_in_casts = who and (who.player or who.former_player)
        for card in [CardKind.CHASE, CardKind.SCENE] if is_in_casts else [CardKind.CHASE]:
            keys |= {str(Key(card, found)) for found in subjects.mentioning(table.db, table.id, card, id_)}
    offers = table.subjects(HARM_OFFER).tagged(OPEN).values()
    return keys | {str(Key(CardKind.OFFER, each.id)) for each in offers if each.roller in ids or each.target in ids}


def _cards_of(table: Table, character: Character | None) -> Iterator[str]:
    if character and not (character.hidden or character.retired):
        yield from (str(table.key_of(character, question)) for question in character.questions)
        if character.turn:
            yield str(Key(CardKind.TURN, character.turn))
        if character.actions:
            yield str(Key(CardKind.DOWNTIME, character.downtime))


def _turns(table: Table) -> None:
    ended: dict[int, list[Character]] = {}
    for _, before, after in table.characters.changes():
        if before and before.turn and before.turn != (after and after.turn) and not before.hidden:
            ended.setdefault(before.turn, []).append(before)
    for turn, (first, *others) in ended.items():
        deed = deeds.GROUP_ENDS_TURN if others else deeds.ENDS_TURN
        headline = deed.told(first.name, group_label(first.name, len(others) + 1))
        table.subjects(CARD_LINE)[turn] = card_line(table, Key(CardKind.TURN, turn), first, Told(headline, []))


def _mobs(table: Table) -> None:
    """When the harm offers of NPCs who answered a call together close, show the outcome on the call's card."""
    offers = table.subjects(HARM_OFFER).changes()
    closed = [new for _, old, new in offers if old and new and new.call and new.ended and not old.ended]
    for call, group in groupby(
        sorted(closed, key=lambda each: (each.call, name_order(each.name))), lambda each: each.call
    ):
        key, together = Key(Ask.CALL, call), list(group)
        offer = together[-1]
        if offer.ended == APPLIED:
            for part in table.report.parts.values():
                if part.deed is deeds.TAKES:
                    add_card_line(table, key, part.character)
        else:
            told = Told(f"The harm rolled by {join_names(each.name for each in together)} is not given", [])
            table.subjects(CARD_LINE)[new_id()] = CardLine(
                str(key), offer.roller, table.caller.action, told, name=offer.name
            )


def _questions(table: Table, before: Character, after: Character) -> None:
    now, stored, report = {each.id: each for each in after.questions}, table.subjects(CARD_LINE), table.report
    for question in before.questions:
        answered = question.id in table.answered
        is_chased = question.needs_answer and not now.get(question.id, question).needs_answer
        if not (answered or is_chased) and (question.id in now or not question.needs_answer):
            continue
        if not secrecy.of_question(before, question).is_public:
            continue
        apart = False
        if (answered or is_chased) and not report.is_private:
            told = report.parts[after.id].told(table.rules)
            choice = table.log.choice or ("Chase" if is_chased else "Resist" if question.ask is Ask.RESIST else "Roll")
            if question.ask is Ask.FREEZE and report.note:  # No summary will show what caused the harm.
                told = replace(told, lines=[Line(f"“{report.note}”"), *told.lines])
            apart = is_chased or [offer.roller for offer in report.cards.offers] == [after.id]
            if apart:  # The roll or the Chase has a card of its own.
                told = replace(told, lines=[line for line in told.lines if line.role is not Role.WORKING])
        elif question.ask is Ask.FREEZE:
            told, choice = _how_freeze_ended(table, after), ""
        else:
            told, choice = Told("", []), ""  # Dropped unanswered, so the card has nothing to show.
        if (earlier := stored.get(question.id)) and earlier.only_in in (
            0,
            table.caller.channel,
        ):  # Stress is placed a point at a time.
            told = Told(told.headline or earlier.told.headline, [*earlier.told.kept_lines, *told.lines])
        line = card_line(table, table.key_of(before, question), after, told)
        note = question.blow.note if question.blow else question.note
        stored[question.id] = replace(line, choice=choice, note=note, told_apart=apart)


def _how_freeze_ended(table: Table, character: Character) -> Told:
    """Return the card text for a Freeze that ended without a public answer. The cause is given only if it is public."""
    report, part = table.report, table.report.parts.get(character.id)
    cause = (part if part and part.deed else report.whole).told(table.rules)
    if not (cause.headline and table.public.knows(report.audience & report.whole.audience)):
        return Told(deeds.UNFREEZES.told(character.name, ""), [])
    details = [cause.headline, cause.verdict, report.note and f"“{report.note}”"]
    return Told(deeds.UNFREEZES.told(character.name, ""), [Line(text) for text in details if text])


def mark_behind(table: Table) -> bool:
    """Flag the posted copies that the keeper must edit after this action. Return True if there are any."""
    kinds = [*CardKind, *Ask] if table.house_changed else _FEW
    named = touched(table) | _questions_of_those_changed(table)
    return copies.mark_open(table.db, table.id, kinds) | copies.mark(table.db, table.id, named)


def _questions_of_those_changed(table: Table) -> set[str]:
    """Return the keys of changed characters' question cards. Their previews of each answer depend on the sheet."""
    asked = {(q.ask, q.cause) for _, was, now in table.characters.changes() if was and now for q in now.questions}
    return {str(Key(ask, cause, for_gm)) for ask, cause in asked for for_gm in (False, True)}
