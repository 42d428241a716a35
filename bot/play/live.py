"""What each live card has to show, from stored state alone and as any player may see it."""

from collections import defaultdict
from dataclasses import dataclass

from bot.engine import chases as engine_chases
from bot.engine.chases import Chase
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Question
from bot.engine.terms import Ask
from bot.play import chases, roster, turns
from bot.play.card_keys import DOWNTIME, TURN, CardLine, HarmOffer, Key, Scene
from bot.play.kinds import CARD_LINE, CHASE, HARM_OFFER, SCENE
from bot.play.listing import Listing
from bot.play.report import UpNext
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
    up_next: list[UpNext]
    sharing: int  # How many extras take it together.
    lines: list[CardLine]
    rules: Rules


@dataclass(frozen=True)
class Offered:
    """A roll that offers harm. `offer` is None once the roll is undone, or its roller erased or hidden."""

    campaign: int
    key: Key
    offer: HarmOffer | None
    roller: Character | None
    target: Listing | None
    lines: list[CardLine]


@dataclass(frozen=True)
class Race:
    """A Chase, which is None once its start is undone."""

    campaign: int
    chase: Chase | None
    runners: list[Character]
    due: list[int]
    lines: list[CardLine]


@dataclass(frozen=True)
class Staged:
    """A named scene, which is None once its start is undone."""

    campaign: int
    scene: Scene | None
    cast: list[Listing]
    others: list[Listing]


def gathered(table: Table, key: Key) -> Gathered:
    """Find who is on a card of questions, or of Downtime."""
    lines_of = defaultdict(list)
    for line in _lines(table, key):
        lines_of[line.character].append(line)
    on_it = {each.id for each in table.index.values() if key.id in (each.downtime, *each.causes) and not each.retired}
    on_it.update(lines_of)
    members = []
    for character in roster.sheets(table, (each for each in roster.seen_by_all(table) if each.id in on_it)):
        asked = [q for q in character.questions if table.key_of(character, q) == key and not character.retired]
        asked = [q for q in asked if not (q.ask is Ask.FLIGHT and q.step)]  # Its Chase is on.
        own = lines_of[character.id]
        if asked or own or (key.kind == DOWNTIME and character.downtime == key.id):
            members.append(Member(character, asked, own))
    return Gathered(table.id, key, members, table.rules)


def turn(table: Table, id_: int, *, for_gm: bool = False) -> Turn:
    """Find whose turn this is, and who could go next. Only a private card is `for_gm`."""
    key, known = Key(TURN, id_), roster.in_order(table) if for_gm else roster.seen_by_all(table)
    taking = roster.sheets(table, (each for each in known if each.turn == id_))
    vacant = {turn: channel for channel, turn in table.campaign.vacant_turns}
    channel = taking[0].turn_in if taking else vacant.get(id_)
    up_next = turns.round_in(table, channel, with_hidden=for_gm).up_next if channel else []
    whose = taking[0] if taking else None
    return Turn(table.id, key, whose, id_ in vacant, up_next, len(taking), _lines(table, key), table.rules)


def race(table: Table, key: Key) -> Race:
    """Find a Chase, with its runners and their rolls."""
    chase = table.subjects(CHASE).get(key.id)
    runners = roster.sheets(table, (each for each in roster.seen_by_all(table) if chase and each.id in chase.runners))
    due = engine_chases.due(chase, chases.able(table, chase)) if chase else []
    return Race(table.id, chase, runners, due, _lines(table, key))


def staged(table: Table, key: Key) -> Staged:
    """Find a named scene, with its cast and those who could join it."""
    known = [each for each in roster.seen_by_all(table) if not each.retired]
    cast, others = ([each for each in known if (each.scene == key.id) == inside] for inside in (True, False))
    return Staged(table.id, table.subjects(SCENE).get(key.id), cast, sorted(others, key=lambda each: bool(each.player)))


def offered(table: Table, key: Key, *, for_gm: bool = False) -> Offered:
    """Find a roll's offer of harm. Only a private card is `for_gm`."""

    def shown(id_: int | None) -> Listing | None:
        listing = table.index.get(id_ or 0)
        return listing if listing and (for_gm or not listing.hidden) else None

    offer = table.subjects(HARM_OFFER).get(key.id)
    if offer and offer.ended and offer.roller not in table.index:  # An extra who was cleared away.
        return Offered(table.id, key, offer, None, shown(offer.target), _lines(table, key))
    if offer is None or (roller := shown(offer.roller)) is None:
        return Offered(table.id, key, None, None, None, [])
    return Offered(table.id, key, offer, table.characters[roller.id], shown(offer.target), _lines(table, key))


def key_of_question(table: Table, question_id: int) -> Key | None:
    """Find the card that a question is on, or was."""
    if asked := next((each for each in table.index.values() if question_id in each.questions), None):
        character = table.characters[asked.id]
        return next(table.key_of(character, question) for question in character.questions if question.id == question_id)
    line = table.subjects(CARD_LINE).get(question_id)
    return Key.parse(line.card) if line else None


def _lines(table: Table, key: Key) -> list[CardLine]:
    lines = table.subjects(CARD_LINE).tagged(str(key)).values()
    # A deleted character's lines are erased, so one who is not in the index is an extra who was cleared away.
    shown = [line for line in lines if line.character not in table.index or not table.index[line.character].hidden]
    return sorted(shown, key=lambda line: (line.action, line.told.headline))
