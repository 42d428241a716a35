"""Builds the data for each kind of live card, from stored state alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.engine import chases as engine_chases
from bot.engine.chases import Chase
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Ask
from bot.play import chases, harm_offers, turns
from bot.play.state.listing import Listing, ordered
from bot.play.state.records import NO_ONE, CardKind, CardLine, HarmOffer, Key, Scene
from bot.play.state.report import Prompt, UpNext
from bot.play.state.subjects import CARD_LINE, CHASE, HARM_OFFER, SCENE
from bot.play.state.table import Table, has_erasure
from bot.play.state.viewer import Viewer
from bot.play.views import sheets
from bot.play.views.sheets import Lineup

MOST_ON_THE_BOARD = 150


@dataclass(frozen=True)
class Member:
    """A character on a `GatheredCard`, with their open questions and their results so far."""

    character: Character
    prompts: list[Prompt]
    lines: list[CardLine]


@dataclass(frozen=True)
class GatheredCard:
    """One card for all the questions of the same kind that an action asked, such as a call to the whole party."""

    campaign: int
    key: Key
    members: list[Member]
    rules: Rules
    offers: Sequence[HarmOffer] = ()  # The open offers of a mob that answered this call together.


class DowntimeCard(GatheredCard):
    """The card for the characters who were given Downtime actions together."""

    @property
    def rested(self) -> list[Character]:
        """The characters who have rested in this Downtime, so the GM may clear their Majors."""
        return [each.character for each in self.members if each.character.rested and self._is_in(each.character)]

    def has_actions(self, member: Member) -> bool:
        character = member.character
        return self._is_in(character) and character.actions > 0 and not (character.retired or character.down)

    def _is_in(self, character: Character) -> bool:
        return character.downtime == self.key.id


@dataclass(frozen=True)
class TurnCard:
    """The card for a turn. `vacant` is True if the character was deleted before the turn ended."""

    campaign: int
    id: int
    character: Character | None
    vacant: bool
    up_next: list[UpNext]
    sharing: list[Character]  # Everyone who has the turn: more than one for a group of extras.
    lines: list[CardLine]
    rules: Rules


@dataclass(frozen=True)
class OfferCard:
    """The card for a roll that offers harm. `offer` is None if the roll was undone or the roller deleted or hidden."""

    campaign: int
    offer: HarmOffer | None
    roller: Character | None
    terms: str
    lines: list[CardLine]
    erased: bool = False  # The roller was deleted.


@dataclass(frozen=True)
class ChaseCard:
    """The card for a Chase. `chase` is None if its start was undone. `due` has the ids of the runners who may roll."""

    campaign: int
    chase: Chase | None
    runners: list[Character]
    due: list[int]
    lines: list[CardLine]


@dataclass(frozen=True)
class SceneCard:
    """The card for a named scene. `scene` is None if its start was undone. `others` lists who could join the cast."""

    campaign: int
    scene: Scene | None
    cast: list[Listing]
    others: list[Listing]


LiveCard = Lineup | GatheredCard | TurnCard | OfferCard | ChaseCard | SceneCard


def read(table: Table, key: Key, viewer: Viewer) -> LiveCard:
    """Return the data for any live card. Only turns and offers use `viewer`, since the other kinds are public."""
    match key.kind:
        case CardKind.BOARD:
            return sheets.lineup(table, table.everyone, MOST_ON_THE_BOARD)
        case CardKind.TURN:
            return turn(table, key.id, viewer)
        case CardKind.OFFER:
            return offer(table, key.id, viewer)
        case CardKind.CHASE:
            return chase(table, key)
        case CardKind.SCENE:
            return scene(table, key.id)
        case CardKind.DOWNTIME:
            return DowntimeCard(table.id, key, _members(table, key), table.rules)
        case Ask():
            mob = [each for each in harm_offers.waiting(table) if each.call == key.id] if key.kind is Ask.CALL else []
            return GatheredCard(table.id, key, _members(table, key), table.rules, mob)


def turn(table: Table, id_: int, viewer: Viewer) -> TurnCard:
    taking = viewer.sheets(each for each in viewer.in_play() if each.turn == id_)
    vacant = {turn: channel for channel, turn in table.campaign.vacant_turns}
    channel = taking[0].turn_in if taking else vacant.get(id_)
    up_next = turns.round_in(table, channel, viewer).up_next if channel else []
    whose, key = taking[0] if taking else None, Key(CardKind.TURN, id_)
    return TurnCard(table.id, id_, whose, id_ in vacant, up_next, taking, _lines(table, key), table.rules)


def scene(table: Table, id_: int) -> SceneCard:
    if (found := table.subjects(SCENE).get(id_)) and not found.is_open:
        return SceneCard(table.id, found, ordered(filter(None, map(table.public.listing, found.cast))), [])
    known = table.public.in_play()
    others = sorted((each for each in known if each.scene != id_), key=lambda each: bool(each.player))
    return SceneCard(table.id, found, [each for each in known if each.scene == id_], others)


def offer(table: Table, id_: int, viewer: Viewer) -> OfferCard:
    """Return the card for a harm offer. The card is still shown after the extra who rolled is cleared away."""
    found, key = table.subjects(HARM_OFFER).get(id_), Key(CardKind.OFFER, id_)
    if found is None:
        return OfferCard(table.id, None, None, "", _lines(table, key), has_erasure(table, key))
    viewer = viewer.inside(found.scene)
    roller = viewer.listing(found.roller)
    is_known = viewer.sees(found) or (roller and roller.player == viewer.user)
    if not (is_known and (viewer.hears_of(found.roller) or found.ended)):
        return OfferCard(table.id, None, None, "", [])
    sheet = viewer.sheet(table.characters[roller.id]) if roller else None
    return OfferCard(table.id, found, sheet, harm_offers.describe(table, found, viewer), _lines(table, key))


def key_of_question(table: Table, question_id: int) -> Key | None:
    """Return the key of the card that a question is on, or was on before it closed."""
    if asked := next((each for each in table.index.values() if question_id in each.questions), None):
        character = table.characters[asked.id]
        return next(table.key_of(character, question) for question in character.questions if question.id == question_id)
    line = table.subjects(CARD_LINE).get(question_id)
    return Key.parse(line.card) if line else None


def _stand_in(line: CardLine) -> Character:
    """Return a placeholder sheet for a character who has been cleared away or hidden."""
    return Character(line.character, line.name or "an extra", {}, retired=True)  # Release 2 saved no name.


def _members(table: Table, key: Key) -> list[Member]:
    lines = defaultdict(list)
    for line in _lines(table, key):
        lines[line.character].append(line)
    asked = (
        each for each in table.public.in_play() if key.id in (each.downtime, *each.causes) and each.id not in lines
    )
    on_it = [*asked, *filter(None, map(table.public.listing, lines))]
    gone = [_stand_in(theirs[-1]) for id_, theirs in lines.items() if not table.public.listing(id_)]
    members = (
        Member(table.public.sheet(each), table.prompts_on(key, each), lines[each.id])
        for each in ordered([*table.characters.many(each.id for each in on_it), *gone])
    )
    return [each for each in members if each.prompts or each.lines or each.character.downtime == key.id]


def chase(table: Table, key: Key) -> ChaseCard:
    chase = table.subjects(CHASE).get(key.id)
    viewer = table.public.inside(chase.scene if chase else 0)
    runners = viewer.sheets(ordered(filter(None, map(viewer.listing, chase.runners if chase else ()))))
    due = engine_chases.due(chase, chases.able(table, chase)) if chase else []
    return ChaseCard(table.id, chase, runners, due, _lines(table, key))


def _lines(table: Table, key: Key) -> list[CardLine]:
    lines = table.subjects(CARD_LINE).tagged(str(key)).values()
    shown = (line for line in lines if line.character != NO_ONE and line.only_in in (0, table.caller.channel))
    return sorted(shown, key=lambda line: (line.action, line.told.headline, [each.text for each in line.told.lines]))
