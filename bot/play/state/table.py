"""One campaign as a use case sees it, and changes it."""

import secrets
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, TypeVar

from bot.engine import panic, secrecy, veils
from bot.engine.audience import PUBLIC, Audience
from bot.engine.dice import Die
from bot.engine.errors import NotAllowedError, RuleError
from bot.engine.events import Event, Looks, Outcome
from bot.engine.names import fold, numbered
from bot.engine.rules import TRACK_IS_OFF, HouseRules, Rules
from bot.engine.sheet import Character, Question
from bot.engine.terms import Ask
from bot.play.caller import Caller
from bot.play.errors import OtherUndo
from bot.play.state.kinds import CAMPAIGN_NAME, CHARACTER, HOUSE_RULES, ONLY, SCENE, WITNESS, CampaignName
from bot.play.state.listing import Listing, Someone
from bot.play.state.privacy import Privacy
from bot.play.state.records import OPEN, Key, Scene
from bot.play.state.report import EventTypes, Part, Prompt, Report, Who, Whole
from bot.play.state.subjects import SubjectKind, Subjects
from bot.play.state.viewer import Viewer
from bot.store.campaigns import Campaign, Snapshot
from bot.store.database import Connection
from bot.store.history import Kind
from bot.text import deeds, questions
from bot.text.deeds import Deed

T = TypeVar("T")

DEFAULT_NAME = "Main"
# Several ids share a button's 100 characters. A character's and a question's need only differ within a campaign.
CAMPAIGN_ID_BITS = 52
_ID_BITS = 40


def new_id(taken: Container[int] = (), bits: int = _ID_BITS) -> int:
    """Make a random id, so that an old button never meets a new thing of the same number."""
    while True:
        if (number := secrets.randbits(bits)) and number not in taken:
            return number


def new_default(server: int, others: Iterable[Campaign]) -> Campaign:
    """Make the campaign that takes every channel which no other has."""
    taken = {fold(campaign.name) for campaign in others}
    name = next(name for name in chain([DEFAULT_NAME], numbered(DEFAULT_NAME)) if fold(name) not in taken)
    return Campaign(new_id(bits=CAMPAIGN_ID_BITS), server, name, is_default=True)


@dataclass
class Log:
    """What the history keeps about an action, apart from its words."""

    kind: Kind = Kind.PLAY
    by_gm: bool = False
    cause: int | None = None  # The action whose question this answers.
    spends: str | None = None  # The one-time button that this uses.
    press: int | None = None  # A fingerprint of the press, if it is one.
    whom: Who | None = None  # The user or role that it is about.
    choice: str = ""  # The label of the answer, if this is one.
    scene: int = 0  # The named scene whose privacy it shares, if not this channel's.
    dice: str | None = None  # A roll of typed dice, so that it can be made again.
    kept: bool = True  # False for something that only looks or asks.
    reaches_across: bool = False  # A GM has let it touch other scenes.
    as_player: bool = False  # It is for the caller's active character, so even a GM has named nobody.
    asks_first: OtherUndo | None = None  # What a GM is offered in its place, if it would touch another scene.
    follows: int | None = None  # The action that it undoes, or whose button it uses. It may reach as far as that did.
    ends_scene_of: set[int] = field(default_factory=set)


class Table:
    """A campaign for the length of one transaction. `Game` saves whatever differs once the use case returns."""

    def __init__(
        self,
        db: Connection,
        caller: Caller,
        snapshot: Snapshot,
        standard: Rules,
        house: HouseRules | None,
        rules: Rules,
        die: Die,
    ) -> None:
        self.db = db
        self.caller = caller
        self.snapshot = snapshot
        self.standard = standard
        self.rules = rules
        self.die = die
        self.campaigns = {campaign.id: campaign for campaign in snapshot.campaigns}
        if snapshot.here is None:
            fresh = new_default(caller.server, snapshot.campaigns)
            self.campaigns[fresh.id], self.id = fresh, fresh.id
        else:
            self.id = snapshot.here
        self.log = Log()
        self._serial = count()
        self.answered: set[int] = set()  # The questions that this action answers.
        self._open(snapshot.listings, house)

    def move_to(self, campaign: Campaign) -> None:
        """Go on in a new and empty campaign, before anything has been done in this one."""
        self.campaigns[campaign.id], self.id, self.rules = campaign, campaign.id, self.standard
        self._open("{}", None)

    def _open(self, listings: str, house: HouseRules | None) -> None:
        self.opened: dict[str, Subjects[Any]] = {}
        self.characters = self.subjects(CHARACTER)
        self.characters.know_index(listings)
        self.subjects(HOUSE_RULES).know(ONLY, house)
        self.subjects(CAMPAIGN_NAME).know(ONLY, CampaignName(self.campaign.name))
        self.is_gm = self.caller.runs(self.campaign)
        self.privacy = Privacy(self.subjects(SCENE), self.subjects(WITNESS), self.campaign.undone_scenes)
        caller = self.caller
        self.viewer = Viewer(
            self.characters,
            self.privacy,
            caller.channel,
            caller.user,
            self.is_gm,
            self.campaign.told,
            has_track=self.rules.has_track,
        )
        self.public, self.everyone = self.viewer.public, self.viewer.everyone
        self.report = Report(self.id, self.caller.action, self.viewer, self.rules)

    def as_player(self, user: int) -> "Table":
        """Open the same campaign for someone else, to see what they would be shown."""
        caller = replace(self.caller, user=user, roles=frozenset(), manages_server=False, has_gm_role=False)
        return Table(self.db, caller, self.snapshot, self.standard, self.house, self.rules, self.die)

    def subjects(self, kind: SubjectKind[T]) -> Subjects[T]:
        """Give the campaign's subjects of a kind, to read and to change."""
        if kind.name not in self.opened:
            self.opened[kind.name] = Subjects(kind, self.db, self.id)
        return self.opened[kind.name]

    @property
    def index(self) -> dict[int, Listing]:
        """Every character's name, player and flags. Searching this reads no sheet."""
        return self.characters.index

    def scene_in(self, channel: int) -> Scene | None:
        """Find a channel's named scene. A thread does not share its parent's."""
        known = self.subjects(SCENE).tagged(OPEN).values()
        return next((each for each in known if each.is_open and each.channel == channel), None)

    @property
    def scene(self) -> Scene | None:
        """This channel's named scene."""
        return self.scene_in(self.caller.channel)

    @property
    def scene_id(self) -> int:
        """The id of that scene, or 0."""
        return scene.id if (scene := self.scene) else 0

    @property
    def in_private_thread(self) -> bool:
        """Whether this is a private thread with no named scene and no board, where a roll is kept as a private one."""
        board = self.campaign.board
        return self.caller.in_private_thread and not (self.scene or (board and board.channel == self.caller.channel))

    @property
    def house(self) -> HouseRules:
        """The house rules. `rules` stays as it was when the action began."""
        return self.subjects(HOUSE_RULES).get(ONLY, HouseRules())

    @house.setter
    def house(self, house: HouseRules) -> None:
        self.subjects(HOUSE_RULES)[ONLY] = house

    @property
    def house_changed(self) -> bool:
        """Whether this action has changed the house rules."""
        return bool(self.subjects(HOUSE_RULES).changes())

    @property
    def rules_now(self) -> Rules:
        """The rules with any change that this action has made to them."""
        return self.standard.under(self.house) if self.house_changed else self.rules

    @property
    def name(self) -> str:
        """The campaign's name. Set it here, so that undo can take it back."""
        return self.subjects(CAMPAIGN_NAME)[ONLY].name

    @name.setter
    def name(self, name: str) -> None:
        self.subjects(CAMPAIGN_NAME)[ONLY] = CampaignName(name)

    @property
    def other_campaigns(self) -> list[Campaign]:
        """The server's other campaigns."""
        return [campaign for campaign in self.campaigns.values() if campaign.id != self.id]

    @property
    def campaign(self) -> Campaign:
        """This campaign's settings."""
        return self.campaigns[self.id]

    @campaign.setter
    def campaign(self, campaign: Campaign) -> None:
        self.campaigns[self.id] = campaign

    def require_gm(self, what: str = "do that") -> None:
        """Refuse anyone but one of this campaign's GMs."""
        if not self.is_gm:
            deleted = any(map(self.caller.is_deleted, self.campaign.gm_roles))
            raise NotAllowedError(
                f"Only a GM of this campaign can {what}. {'Its GM role was deleted. ' if deleted else ''}"
                "Someone with Manage Server can make you one with /campaign gm add."
            )
        self.log.by_gm = True

    def require_track(self, what: str, instead: str = "") -> None:
        """Refuse something that belongs to the Harm track, at a table that plays only the conditions."""
        if not self.rules.has_track:
            raise RuleError(
                f"{what} needs the Harm track, which this campaign has off. {TRACK_IS_OFF} {instead}".strip()
            )

    def require_control(self, character: Someone) -> None:
        """Refuse anyone but the character's player or a GM."""
        if self.owns(character):
            return
        if not self.is_gm:
            whose = "another player's character" if character.player else "an NPC"
            who = "their player or the GM" if character.player else "the GM"
            raise NotAllowedError(f"{character.name} is {whose}. Only {who} can act for them.")
        self.log.by_gm = True

    def owns(self, character: Someone) -> bool:
        """Tell whether the caller plays this character."""
        return character.player == self.caller.user

    def reader(self, *, private: bool) -> Viewer:
        """Give the reader of a reply. A public one shows what everyone may see, even when a GM asked for it."""
        return self.viewer if private else self.public

    def apply(self, outcome: Outcome, deed: Deed | None = None, about: str = "", *, to: Audience = PUBLIC) -> Part:
        """Take a character's new state, and add what happened to the report. Give the part that the channel may know.

        Each event goes to those who may know of it, and with `to`, to no more than those.
        """
        character = outcome.character
        if not all(question.id for question in character.questions):
            scene = self.scene_id if character.scene == self.scene_id or not character.player else 0
            questions = (q if q.id else self._raised(character, q, scene) for q in character.questions)
            character = replace(character, questions=tuple(questions))
        self.characters[character.id] = character
        self.report.parts.setdefault(character.id, Part(character, self.characters.stored(character.id)))
        for each in self.report.parts_of(character.id):
            each.character = character
        self.add_events(character, veils.with_result_apart(outcome).events, to)
        if deed:
            is_narrower = deed.may_be_secret and outcome.events
            part = self.part_for(character, to & secrecy.of_event(character, outcome.events[0]) if is_narrower else to)
            part.head(deed, about)
        if deed in (deeds.TAKES, deeds.HEALS) and character.veiled and not character.hidden:
            self.add_events(character, [Looks(veils.look_of(character))])
        return self.report.parts[character.id]

    def add_events(self, character: Character, events: Iterable[Event], to: Audience = PUBLIC) -> None:
        """Report more of what happened to a character."""
        for event in events:
            self.part_for(character, to & secrecy.of_event(character, event)).events.append(event)

    def part_for(self, character: Character, audience: Audience) -> Part:
        """Give the part of the report that has what an audience is told of a character."""
        report, before = self.report, self.characters.stored(character.id)
        main = report.parts.get(character.id) or report.parts.setdefault(character.id, Part(character, before))
        if audience is PUBLIC or character.hidden or self.public.knows(audience):
            return main
        secret = Part(character, before, deed=deeds.IN_SECRET, known_to=audience)
        return report.secret_parts.setdefault((character.id, audience), secret)

    def _raised(self, character: Character, question: Question, scene: int) -> Question:
        """Give a new question its id and cause. Imported calls and harms differ in their terms, so share no card."""
        apart = question.ask in (Ask.CALL, Ask.RESIST) and character.id not in self.index
        cause = self.caller.action + (next(self._serial) if apart else 0)
        return replace(question, id=new_id(), cause=cause, scene=scene)

    def impose(self, outcome: Outcome, deed: Deed, about: str = "") -> None:
        """Apply a GM's change to a character's track or conditions, which may be the GM Action that ends a Freeze."""
        self.apply(panic.after_gm_change(self.characters[outcome.character.id], outcome, self.rules), deed, about)

    def ask(self, outcome: Outcome, deed: Deed, about: str = "", shows: EventTypes = ()) -> None:
        """Apply an outcome that ends in a question, whose card tells of the deed and `shows` some kinds of event."""
        audience = secrecy.of_question(outcome.character, outcome.character.questions[-1])
        part = self.apply(outcome, deed, about, to=PUBLIC if shows else audience)
        if self.public.knows(audience):
            part.cards[self.key_of(part.character, part.character.questions[-1])] = shows

    def announce(self, deed: Deed, about: str = "", events: Iterable[Event] = (), *, on: Key | None = None) -> None:
        """Report what the action did at the table as a whole, and any live card that says all of it."""
        whole = self.report.whole
        whole.deed, whole.about, whole.cards = deed, about, {on: (Event,)} if on else {}
        whole.events += events

    def confide(self, to: Audience, deed: Deed | None, about: str = "", events: Iterable[Event] = ()) -> None:
        """Do as `announce`, for something that may be a secret."""
        if not self.public.knows(to):
            self.report.secret_wholes.append(Whole(to, deed=deed, about=about, events=list(events)))
        elif deed:
            self.announce(deed, about, events)
        else:
            self.report.whole.events += events

    def tell_on(self, key: Key) -> None:
        """Say that the action answers a live card, which shows all that it has done to those whom the table sees."""
        self.report.cards.updates = key
        for part in self.public.only(self.report.parts.values()):
            part.cards[key] = (Event,)

    def say(self, remark: str, audience: Audience = PUBLIC) -> None:
        """Add a sentence to the reply. The history does not keep it."""
        self.report.remarks[remark] = audience

    def whisper(self, remark: str) -> None:
        """Add a sentence for the caller alone."""
        self.say(remark, Audience.of(self.caller.user))

    def keep_private(self, private: bool = True) -> None:
        """Have the reply shown only to the caller, and the history only to them and the GMs."""
        self.report.audience = Audience.of(self.caller.user) if private else PUBLIC

    def is_for_gm(self, character: Character, question: Question) -> bool:
        """Tell whether only a GM may answer a question."""
        return character.player is None or questions.kind_of(question.ask).for_gm(question, self.rules)

    def key_of(self, character: Character, question: Question) -> Key:
        """Name the card that a question is on. A call has one card for everyone in it whom the table sees."""
        apart = question.ask is not Ask.CALL and self.is_for_gm(character, question)
        return Key(question.ask, question.cause, for_gm=apart or character.hidden)

    def prompt(self, character: Character, question: Question) -> Prompt:
        """Give a question with the card that it is on."""
        return Prompt(character, question, self.rules, self.key_of(character, question))

    def prompts_on(self, key: Key, character: Character) -> list[Prompt]:
        """List what a public card still asks of a character."""
        asked = (q for q in character.questions if q.cause == key.id and q.needs_answer and not character.retired)
        on_it = (q for q in asked if self.key_of(character, q) == key and secrecy.of_question(character, q).is_public)
        return [Prompt(character, each, self.rules, key) for each in on_it]

    def gm_to_ping(self) -> Who | None:
        """Give whoever last acted as GM, or else someone who is listed."""
        campaign = self.campaign
        users = [campaign.last_gm] if campaign.last_gm else campaign.gm_users
        roles = (Who(role, is_role=True) for role in self.caller.existing(campaign.gm_roles))
        return Who(users[0]) if users else next(roles, None)
