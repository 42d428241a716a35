"""The `Table`: one campaign, as a use case reads and changes it."""

import secrets
from collections.abc import Container, Iterable
from dataclasses import replace
from itertools import chain, count
from typing import Any, TypeVar

from bot.engine import panic, secrecy, veils
from bot.engine.audience import PUBLIC, Audience
from bot.engine.dice import Die
from bot.engine.errors import NotAllowedError, RuleError
from bot.engine.events import Event, Looks, Outcome
from bot.engine.names import fold, numbered
from bot.engine.rules import TRACK_IS_OFF, HouseRules, Rules
from bot.engine.sheet import Character, Clock, Question
from bot.engine.terms import Ask
from bot.play.caller import Caller
from bot.play.state.listing import Listing, Someone
from bot.play.state.log import Log, Permit
from bot.play.state.records import NO_ONE, OPEN, CardKind, CardLine, Key, Scene
from bot.play.state.report import EventTypes, Part, Prompt, Report, Who, Whole
from bot.play.state.subjects import (
    CAMPAIGN_NAME,
    CARD_LINE,
    CHARACTER,
    HARM_OFFER,
    HOUSE_RULES,
    ONLY,
    SCENE,
    WITNESS,
    CampaignName,
    SubjectKind,
    Subjects,
)
from bot.play.state.viewer import Privacy, Viewer
from bot.store import subjects
from bot.store.campaigns import Campaign, Snapshot
from bot.store.database import Connection
from bot.text import deeds, questions
from bot.text.deeds import Deed
from bot.text.narration import Line, Told

T = TypeVar("T")

DEFAULT_NAME = "Main"
# Several ids must fit in a 100-character `custom_id`. Character and question ids need only be unique per campaign.
CAMPAIGN_ID_BITS = 52
_ID_BITS = 40


def new_id(taken: Container[int] = (), bits: int = _ID_BITS) -> int:
    """Return a random nonzero id, so that an old button never matches a new object that reused its id."""
    while True:
        if (number := secrets.randbits(bits)) and number not in taken:
            return number


def new_default(server: int, others: Iterable[Campaign]) -> Campaign:
    """Create a default campaign, which is used in every channel that no other campaign has."""
    taken = {fold(campaign.name) for campaign in others}
    name = next(name for name in chain([DEFAULT_NAME], numbered(DEFAULT_NAME)) if fold(name) not in taken)
    return Campaign(new_id(bits=CAMPAIGN_ID_BITS), server, name, is_default=True)


class Table:
    """A campaign, open for one transaction. `Game` saves whatever changed once the use case returns."""

    def __init__(
        self,
        db: Connection,
        caller: Caller,
        snapshot: Snapshot,
        standard: Rules,
        house: HouseRules | None,
        rules: Rules,
        die: Die,
        *,
        is_view: bool = True,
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
            if is_view:  # A view saves nothing. A control with id 0 uses the channel's campaign when it is pressed.
                fresh = replace(fresh, id=0)
            self.campaigns[fresh.id], self.id = fresh, fresh.id
        else:
            self.id = snapshot.here
        self.log, self.permit = Log(), Permit()
        self._serial = count()
        self.answered: set[int] = set()  # The questions that this action answers.
        self.aside: Scene | None  # The scene of unnamed play here, if this is a private place.
        self._open(snapshot.listings, snapshot.open_scenes, house)

    def move_to(self, campaign: Campaign) -> None:
        """Switch this table to a new, empty campaign. Call it before making any change."""
        self.campaigns[campaign.id], self.id, self.rules = campaign, campaign.id, self.standard
        self._open("{}", "{}", None)

    def _open(self, listings: str, open_scenes: str, house: HouseRules | None) -> None:
        self.opened: dict[str, Subjects[Any]] = {}
        self.characters = self.subjects(CHARACTER)
        self.characters.know_index(listings)
        self.subjects(SCENE).read_tagged(OPEN, open_scenes)
        self.subjects(HOUSE_RULES).know(ONLY, house)
        self.subjects(CAMPAIGN_NAME).know(ONLY, CampaignName(self.campaign.name))
        self.is_gm = self.caller.runs(self.campaign)
        self.privacy = Privacy(self.subjects(SCENE), self.subjects(WITNESS), self.campaign.undone_scenes)
        caller, self.aside, self.aside_is_new = self.caller, None, False
        if self.is_secluded and not self.scene:
            stored = max(self.asides(), key=lambda each: each.cause, default=None)
            self.aside, self.aside_is_new = stored or self.new_scene("", private=True), stored is None
            self.subjects(SCENE).know(self.aside.id, self.aside)
        self.viewer = Viewer(
            self.characters,
            self.privacy,
            self.rules,
            caller.channel,
            caller.user,
            self.is_gm,
            self.campaign.told,
        )
        self.public, self.everyone = self.viewer.public, self.viewer.everyone
        self.report = Report(self.id, self.caller.action, self.viewer, self.rules)

    def as_player(self, user: int) -> "Table":
        """Open the same campaign as another user with no roles, to preview what they would see."""
        caller = replace(self.caller, user=user, roles=frozenset(), manages_server=False, has_gm_role=False)
        return Table(self.db, caller, self.snapshot, self.standard, self.house, self.rules, self.die)

    def subjects(self, kind: SubjectKind[T]) -> Subjects[T]:
        if kind.name not in self.opened:
            self.opened[kind.name] = Subjects(kind, self.db, self.id)
        return self.opened[kind.name]

    @property
    def index(self) -> dict[int, Listing]:
        """Every character's listing by id. Searching it loads no sheets."""
        return self.characters.index

    def scene_in(self, channel: int) -> Scene | None:
        """Return the named scene that is open in a channel, or None. A thread does not inherit its parent's."""
        known = self.subjects(SCENE).tagged(OPEN).values()
        return next((each for each in known if each.name and each.channel == channel), None)

    @property
    def scene(self) -> Scene | None:
        return self.scene_in(self.caller.channel)

    @property
    def scene_id(self) -> int:
        """The id of this channel's named scene, or else of its open unnamed scene, or else 0."""
        return scene.id if (scene := self.scene or self.aside) else 0

    @property
    def in_private(self) -> bool:
        return bool((scene := self.scene or self.aside) and scene.private)

    @property
    def is_secluded(self) -> bool:
        """Whether this is a private place: a private thread or restricted channel that no GM has marked as public."""
        caller, opened = self.caller, self.campaign.open_places
        return not (caller.place in opened or caller.channel in opened) and (
            caller.in_private_thread or caller.is_restricted()
        )

    def asides(self) -> list[Scene]:
        """List this channel's open scenes that have no name. An undo can leave more than one."""
        known = self.subjects(SCENE).tagged(OPEN).values()
        return [each for each in known if not each.name and each.channel == self.caller.channel]

    def new_scene(self, name: str, *, private: bool) -> Scene:
        caller, secluded = self.caller, self.is_secluded
        scene = Scene(new_id(), name, caller.channel, caller.at, private=private, cause=caller.action)
        return replace(scene, secluded=secluded, in_private_thread=secluded and caller.in_private_thread)

    @property
    def house(self) -> HouseRules:
        """The house rules. Setting them does not update `rules`, so use `rules_now` afterwards."""
        return self.subjects(HOUSE_RULES).get(ONLY, HouseRules())

    @house.setter
    def house(self, house: HouseRules) -> None:
        self.subjects(HOUSE_RULES)[ONLY] = house

    @property
    def house_changed(self) -> bool:
        return bool(self.subjects(HOUSE_RULES).changes())

    @property
    def rules_now(self) -> Rules:
        """The rules, including this action's changes to the house rules."""
        return self.standard.under(self.house) if self.house_changed else self.rules

    @property
    def name(self) -> str:
        """The campaign's name. Rename through this property, so that the change can be undone."""
        return self.subjects(CAMPAIGN_NAME)[ONLY].name

    @name.setter
    def name(self, name: str) -> None:
        self.subjects(CAMPAIGN_NAME)[ONLY] = CampaignName(name)

    @property
    def other_campaigns(self) -> list[Campaign]:
        return [campaign for campaign in self.campaigns.values() if campaign.id != self.id]

    @property
    def campaign(self) -> Campaign:
        return self.campaigns[self.id]

    @campaign.setter
    def campaign(self, campaign: Campaign) -> None:
        self.campaigns[self.id] = campaign

    def require_gm(self, what: str = "do that") -> None:
        """Raise NotAllowedError unless the caller is a GM of this campaign, and log the action as a GM's."""
        if not self.is_gm:
            deleted = any(map(self.caller.is_deleted, self.campaign.gm_roles))
            raise NotAllowedError(
                f"Only a GM of this campaign can {what}. {'Its GM role was deleted. ' if deleted else ''}"
                "Someone with Manage Server can make you one with /campaign gm add."
            )
        self.log.as_gm()

    def require_track(self, what: str, instead: str = "") -> None:
        """Raise RuleError if the Harm track is off. The message says that `what` needs it, and ends with `instead`."""
        if not self.rules.has_track:
            raise RuleError(
                f"{what} needs the Harm track, which this campaign has off. {TRACK_IS_OFF} {instead}".strip()
            )

    def require_unknown(self, thing: Character | Clock) -> None:
        """Raise RuleError if this channel's scene is private but `thing` is public: everyone would see it change."""
        if self.in_private and self.everyone.sees(thing):
            raise RuleError(f"Everyone would see that change to {thing.name}. Make it in a channel that they all read.")

    def require_control(self, character: Someone) -> None:
        """Raise NotAllowedError unless the caller is the character's player or a GM."""
        if self.owns(character):
            return
        if not self.is_gm:
            whose = "another player's character" if character.player else "an NPC"
            who = "their player or the GM" if character.player else "the GM"
            raise NotAllowedError(f"{character.name} is {whose}. Only {who} can act for them.")
        self.log.as_gm()

    def owns(self, character: Someone) -> bool:
        return character.player == self.caller.user

    def reader(self, *, private: bool) -> Viewer:
        """Return the viewer for a reply. A public reply uses the channel's viewer, even when a GM asked for it."""
        return self.viewer if private else self.public

    def apply(self, outcome: Outcome, deed: Deed | None = None, about: str = "", *, to: Audience = PUBLIC) -> Part:
        """Store a character's new state, add the events to the report, and return the character's `Part` of it.

        `about` fills the deed's `{about}` placeholder. Each event is reported only to those in `to` who may know of it.
        """
        character = outcome.character
        if not all(question.id for question in character.questions):
            questions = (q if q.id else self._raised(character, q) for q in character.questions)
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
        sheets = [character, self.characters.stored(character.id) or character]
        for event in events:
            part = self.part_for(character, to & secrecy.of_event(character, event))
            part.events.append(self.public.without_words(event, *sheets))

    def part_for(self, character: Character, audience: Audience) -> Part:
        """Return the character's report part for an audience, creating it if needed. Secrets get their own parts."""
        report, before = self.report, self.characters.stored(character.id)
        main = report.parts.get(character.id) or report.parts.setdefault(character.id, Part(character, before))
        if audience is PUBLIC or character.hidden or self.public.knows(audience):
            return main
        secret = Part(character, before, deed=deeds.IN_SECRET, known_to=audience)
        return report.secret_parts.setdefault((character.id, audience), secret)

    def _raised(self, character: Character, question: Question) -> Question:
        """Fill in a new question's id, scene and `cause` (the asking action), which groups questions on cards."""
        is_the_gms, is_imported = question.ask in (Ask.CALL, Ask.RESIST), character.id not in self.index
        # An imported character's calls and resistible harms each get their own cause, and so their own card.
        cause = self.caller.action + (next(self._serial) if is_the_gms and is_imported else 0)
        # If the player character is not in this scene, a Harm track question gets no scene: they answer it anywhere.
        belongs = character.scene == self.scene_id or not character.player or (is_the_gms and self.in_private)
        return replace(
            question,
            id=new_id(),
            cause=cause,
            scene=self.scene_id if belongs and not (is_imported and self.aside) else 0,
        )

    def impose(self, outcome: Outcome, deed: Deed, about: str = "") -> None:
        """Like `apply`, for a GM's change. By the rules, a new mark or a new or worse condition can end a Freeze."""
        self.apply(panic.after_gm_change(self.characters[outcome.character.id], outcome, self.rules), deed, about)

    def ask(self, outcome: Outcome, deed: Deed, about: str = "", shows: EventTypes = ()) -> None:
        """Apply an outcome that adds a question. The question's card shows the deed and the event types in `shows`."""
        audience = secrecy.of_question(outcome.character, outcome.character.questions[-1])
        part = self.apply(outcome, deed, about, to=PUBLIC if shows else audience)
        if self.public.knows(audience):
            part.cards[self.key_of(part.character, part.character.questions[-1])] = shows

    def announce(self, deed: Deed, about: str = "", events: Iterable[Event] = (), *, on: Key | None = None) -> None:
        """Report a deed that belongs to no single character. `on` is a live card that already shows all of it."""
        whole = self.report.whole
        whole.deed, whole.about, whole.cards = deed, about, {on: (Event,)} if on else {}
        whole.events += events

    def confide(
        self, to: Audience, deed: Deed | None, about: str = "", events: Iterable[Event] = (), *, on: Key | None = None
    ) -> None:
        """Like `announce`, but if this channel may not know it, report it only to the audience `to`."""
        if not self.public.knows(to):
            self.report.secret_wholes.append(Whole(to, deed=deed, about=about, events=list(events)))
        elif deed:
            self.announce(deed, about, events, on=on)
        else:
            self.report.whole.events += events

    def tell_on(self, key: Key) -> None:
        """Show this action's public results by updating the live card `key`, and leave them out of the summary."""
        self.report.cards.updates = key
        for part in self.public.only(self.report.parts.values()):
            part.cards[key] = (Event,)

    def looked_up(self, audience: Audience) -> None:
        """Make the first reply private if the command named something that not everyone in this channel may know."""
        self.report.names_a_secret |= not self.public.knows(audience)

    def say(self, remark: str, audience: Audience = PUBLIC) -> None:
        """Add a sentence to the reply. The history does not keep it."""
        self.report.remarks[remark] = audience

    def whisper(self, remark: str) -> None:
        """Add a sentence that only the caller sees."""
        self.say(remark, Audience.of(self.caller.user))

    def keep_private(self, private: bool = True) -> None:
        """Show the reply only to the caller, and the history rows only to the caller and the GMs."""
        self.report.audience = Audience.of(self.caller.user) if private else PUBLIC

    def is_for_gm(self, character: Character, question: Question) -> bool:
        """Return True if only a GM may answer the question."""
        return character.player is None or questions.kind_of(question.ask).for_gm(question, self.rules)

    def key_of(self, character: Character, question: Question) -> Key:
        """Return the key of a question's card. When a GM calls for a roll, all visible characters share one card."""
        apart = question.ask is not Ask.CALL and self.is_for_gm(character, question)
        return Key(question.ask, question.cause, for_gm=apart or character.hidden)

    def prompt(self, character: Character, question: Question) -> Prompt:
        return Prompt(character, question, self.rules, self.key_of(character, question))

    def prompts_on(self, key: Key, character: Character) -> list[Prompt]:
        """List a character's unanswered questions on a public card."""
        asked = (q for q in character.questions if q.cause == key.id and q.needs_answer and not character.retired)
        on_it = (q for q in asked if self.key_of(character, q) == key and secrecy.of_question(character, q).is_public)
        return [Prompt(self.public.without_words(character, character), each, self.rules, key) for each in on_it]

    def gm_to_ping(self) -> Who | None:
        """Return the user who last acted as GM, or else the first GM user or role, or None."""
        campaign = self.campaign
        users = [campaign.last_gm] if campaign.last_gm else campaign.gm_users
        roles = (Who(role, is_role=True) for role in self.caller.existing(campaign.gm_roles))
        return Who(users[0]) if users else next(roles, None)


def add_card_line(table: Table, key: Key, character: Character, note: str = "") -> None:
    """Record on the card `key` what this action did to a character. Skip a character who is secret in this channel."""
    if table.public.sees(character):
        told = table.report.parts[character.id].told(table.rules)
        if note:
            told = replace(told, lines=[Line(f"“{note}”"), *told.lines])
        table.subjects(CARD_LINE)[new_id()] = card_line(table, key, character, told)


def card_line(table: Table, key: Key, character: Character, told: Told) -> CardLine:
    line = CardLine(str(key), character.id, table.caller.action, told, by_gm=not table.owns(character))
    return replace(line, name=character.name, only_in=table.caller.channel if table.in_private else 0)


def offer_cards(table: Table, roller: int) -> set[str]:
    """Return the card keys of a character's stored harm offers, open or closed."""
    owned = subjects.owned(table.db, table.id, roller)
    return {str(Key(CardKind.OFFER, id_)) for kind, id_ in owned if kind == HARM_OFFER.name}


def mark_erasure(table: Table, character: Character) -> None:
    """Record that the character was deleted, by adding an empty `CardLine` to each of their harm offers' cards."""
    for card in offer_cards(table, character.id):
        table.subjects(CARD_LINE)[new_id()] = CardLine(card, NO_ONE, table.caller.action, Told("", []))


def has_erasure(table: Table, key: Key) -> bool:
    return any(line.character == NO_ONE for line in table.subjects(CARD_LINE).tagged(str(key)).values())
