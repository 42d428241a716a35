"""One campaign as a use case sees it, and changes it."""

import secrets
from collections.abc import Container
from dataclasses import replace
from itertools import chain

from bot.engine.dice import Die
from bot.engine.errors import NotAllowedError
from bot.engine.events import Outcome
from bot.engine.names import fold, numbered
from bot.engine.rules import HouseRules, Rules
from bot.engine.sheet import Character, Question
from bot.engine.terms import Ask
from bot.play import narration
from bot.play.caller import Caller
from bot.play.report import Part, Prompt, Report, Who
from bot.store.campaigns import Campaign, Snapshot, to_json
from bot.store.database import Connection
from bot.store.history import Audience, Row

DEFAULT_NAME = "Main"
# Several ids share a button's 100 characters. A character's and a question's need only differ within a campaign.
CAMPAIGN_ID_BITS = 52
_ID_BITS = 40


def new_id(taken: Container[int] = (), bits: int = _ID_BITS) -> int:
    """Make a random id, so that an old button never meets a new thing of the same number."""
    while True:
        if (number := secrets.randbits(bits)) and number not in taken:
            return number


class Table:
    """A campaign in memory. `Game` saves whatever differs from the snapshot once the use case returns."""

    def __init__(
        self,
        db: Connection | None,
        caller: Caller,
        snapshot: Snapshot,
        standard: Rules,
        house: HouseRules,
        rules: Rules,
        die: Die,
    ) -> None:
        self._db = db
        self.caller = caller
        self.snapshot = snapshot
        self.standard = standard
        self.house = self.house_was = house
        self.rules = rules
        self.die = die
        self.campaigns = {campaign.id: campaign for campaign in snapshot.campaigns}
        self.id = snapshot.here or new_id(bits=CAMPAIGN_ID_BITS)
        if snapshot.here is None:
            taken = {fold(campaign.name) for campaign in snapshot.campaigns}
            name = next(name for name in chain([DEFAULT_NAME], numbered(DEFAULT_NAME)) if fold(name) not in taken)
            self.campaign = Campaign(self.id, caller.server, name, is_default=True)
        self.characters = dict(snapshot.characters)
        self.is_gm = caller.runs(self.campaign)
        self.acted_as_gm = False
        self.report = Report(self.id, caller.action, caller.user, rules, self.is_gm)

    @property
    def db(self) -> Connection:
        """The connection, for a use case or a view that makes queries of its own."""
        if self._db is None:
            raise RuntimeError("A table from Game.look makes no queries. Use Game.read.")
        return self._db

    @property
    def campaign(self) -> Campaign:
        """This campaign's settings."""
        return self.campaigns[self.id]

    @campaign.setter
    def campaign(self, campaign: Campaign) -> None:
        self.campaigns[self.id] = campaign

    def as_saved(self) -> Snapshot:
        """Give the snapshot that would be loaded once this is saved."""
        house_rules = self.snapshot.house_rules if self.house == self.house_was else to_json(self.house)
        return Snapshot(list(self.campaigns.values()), self.id, house_rules, self.characters)

    def require_gm(self, what: str = "do that") -> None:
        """Refuse anyone but one of this campaign's GMs."""
        if not self.is_gm:
            deleted = any(map(self.caller.is_deleted, self.campaign.gm_roles))
            raise NotAllowedError(
                f"Only a GM of this campaign can {what}. {'Its GM role was deleted. ' if deleted else ''}"
                "Someone with Manage Server can make you one with /campaign gm add."
            )
        self.acted_as_gm = True

    def require_control(self, character: Character) -> None:
        """Refuse anyone but the character's player or a GM."""
        if self.owns(character):
            return
        if not self.is_gm:
            whose = "another player's character" if character.player else "an NPC"
            who = "their player or the GM" if character.player else "the GM"
            raise NotAllowedError(f"{character.name} is {whose}. Only {who} can act for them.")
        self.acted_as_gm = True

    def owns(self, character: Character) -> bool:
        """Tell whether the caller plays this character."""
        return character.player == self.caller.user

    def can_see(self, character: Character) -> bool:
        """Tell whether this character exists for the caller."""
        return self.is_gm or not character.hidden

    def can_read(self, row: Row) -> bool:
        """Tell whether the caller may be told what a history row says."""
        character = self.characters.get(row.character_id or 0)
        return self.is_gm or (row.audience is Audience.ALL and (character is None or not character.hidden))

    def apply(self, outcome: Outcome, headline: str = "") -> Part:
        """Take a character's new state, and add what happened to the report."""
        character = outcome.character
        if not all(question.id for question in character.questions):
            questions = (q if q.id else replace(q, id=new_id(), cause=self.caller.action) for q in character.questions)
            character = replace(character, questions=tuple(questions))
        self.characters[character.id] = character
        part = self.report.parts.setdefault(character.id, Part(character))
        part.character = character
        part.headline = headline or part.headline
        part.events += outcome.events
        part.lines += [line for line in narration.tell(outcome, self.rules) if line not in part.lines]
        return part

    def is_for_gm(self, character: Character, question: Question) -> bool:
        """Tell whether only a GM may answer a question."""
        if question.ask is Ask.DESCRIBE and question.box and character.player:
            return not self.rules.boxes[question.box].player_describes
        return character.player is None or question.ask in (Ask.FREEZE, Ask.REMINDER)

    def prompt(self, character: Character, question: Question) -> Prompt:
        """Address a question to whoever has to answer it."""
        who = self._gm() if character.player is None or self.is_for_gm(character, question) else Who(character.player)
        return Prompt(self.id, character, question, who, self.rules)

    def _gm(self) -> Who | None:
        campaign = self.campaign
        users = [campaign.last_gm] if campaign.last_gm else campaign.gm_users
        roles = (Who(role, is_role=True) for role in self.caller.existing(campaign.gm_roles))
        return Who(users[0]) if users else next(roles, None)
