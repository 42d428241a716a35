"""What each live card has to show, from stored state alone and as any player may see it."""

from dataclasses import dataclass

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Question
from bot.play import roster
from bot.play.card_keys import DOWNTIME, TURN, CardLine, HarmOffer, Key
from bot.play.kinds import CARD_LINE, HARM_OFFER
from bot.play.listing import Listing
from bot.play.table import Table


@dataclass(frozen=True)
class Member:
    """A character on a card, with what is still asked of them and how it has gone so far."""

    character: Character
    questions: list[Question]
    lines: list[CardLine]


@dataclass(frozen=True)
class Gathered:
    """A card of questions, or of Downtime."""

    campaign: int
    key: Key
    members: list[Member]
    rules: Rules


@dataclass(frozen=True)
class Turn:
    """A turn. It is `vacant` if its character was deleted before it ended."""

    campaign: int
    key: Key
    character: Character | None
    vacant: bool
    up_next: list[Listing]
    lines: list[CardLine]
    rules: Rules


@dataclass(frozen=True)
class Offered:
    """A roll that offers harm. `offer` is None once the roll is undone, or its roller erased or hidden."""

    campaign: int
    key: Key
    offer: HarmOffer | None
    roller: Listing | None
    target: Listing | None
    lines: list[CardLine]


def gathered(table: Table, key: Key) -> Gathered:
    """Find who is on a card of questions, or of Downtime."""
    lines = _lines(table, key)
    on_it = {line.character for line in lines}
    on_it |= {each.id for each in table.index.values() if key.id in (each.downtime, *each.causes) and not each.retired}
    members = []
    for character in roster.sheets(table, (each for each in roster.seen_by_all(table) if each.id in on_it)):
        asked = [q for q in character.questions if table.key_of(character, q) == key and not character.retired]
        own = [line for line in lines if line.character == character.id]
        if asked or own or (key.kind == DOWNTIME and character.downtime == key.id):
            members.append(Member(character, asked, own))
    return Gathered(table.id, key, members, table.rules)


def turn(table: Table, id_: int, *, for_gm: bool = False) -> Turn:
    """Find whose turn this is, and who could go next. Only a private card is `for_gm`."""
    key, known = Key(TURN, id_), roster.in_order(table) if for_gm else roster.seen_by_all(table)
    whose = next((table.characters[each.id] for each in known if each.turn == id_), None)
    up_next = sorted((each for each in known if not each.retired), key=lambda each: each.turn == id_)
    vacant = id_ in dict(table.campaign.vacant_turns).values()
    return Turn(table.id, key, whose, vacant, up_next, _lines(table, key), table.rules)


def offered(table: Table, key: Key, *, for_gm: bool = False) -> Offered:
    """Find a roll's offer of harm. Only a private card is `for_gm`."""

    def shown(id_: int | None) -> Listing | None:
        listing = table.index.get(id_ or 0)
        return listing if listing and (for_gm or not listing.hidden) else None

    offer = table.subjects(HARM_OFFER).get(key.id)
    if offer is None or (roller := shown(offer.roller)) is None:
        return Offered(table.id, key, None, None, None, [])
    return Offered(table.id, key, offer, roller, shown(offer.target), _lines(table, key))


def key_of_question(table: Table, question_id: int) -> Key | None:
    """Find the card that a question is on, or was."""
    if asked := next((each for each in table.index.values() if question_id in each.questions), None):
        character = table.characters[asked.id]
        return next(table.key_of(character, question) for question in character.questions if question.id == question_id)
    line = table.subjects(CARD_LINE).get(question_id)
    return Key.parse(line.card) if line else None


def _lines(table: Table, key: Key) -> list[CardLine]:
    lines = table.subjects(CARD_LINE).tagged(str(key)).values()
    shown = [line for line in lines if line.character in table.index and not table.index[line.character].hidden]
    return sorted(shown, key=lambda line: (line.action, line.told.headline))
