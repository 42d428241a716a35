"""Delivers secrets on a user's next command, since a private reply can only go to the user who acted.

A GM gets the secret questions that a player's action raised. A player gets the secrets that are shared with them.
"""

from dataclasses import dataclass, replace

from bot.engine.terms import Secret
from bot.play.state.listing import ordered, shared_key
from bot.play.state.report import Prompt
from bot.play.state.table import Table
from bot.store import campaigns
from bot.store.campaigns import Campaign
from bot.store.database import Connection
from bot.text import wording


@dataclass(frozen=True)
class Delivered:
    """The questions, and the `shared_key`s of the secrets, that were just shown to the caller."""

    prompts: list[Prompt]
    shared: list[int]

    def __bool__(self) -> bool:
        return bool(self.prompts or self.shared)

    def noted_in(self, campaign: Campaign) -> Campaign:
        """Return the campaign's settings with these items marked as delivered."""
        shown = {prompt.question.id for prompt in self.prompts}
        untold = tuple(each for each in campaign.untold if each not in shown)
        return replace(campaign, untold=untold, told=(*campaign.told, *self.shared))


def deliver(table: Table) -> Delivered:
    """Whisper newly shared secrets to the caller, and collect the questions to show if the caller is a GM."""
    return Delivered(_prompts(table), _tell_shared(table))


def forget(db: Connection, server: int, campaign_id: int, delivered: Delivered) -> None:
    """Mark the items as delivered after a read-only command, which saves nothing itself."""
    campaigns.update(db, server, campaign_id, delivered.noted_in)


def _prompts(table: Table) -> list[Prompt]:
    untold = set(table.campaign.untold)
    if not (untold and table.is_gm):
        return []
    asked = table.viewer.sheets(each for each in table.index.values() if not untold.isdisjoint(each.questions))
    return [table.prompt(each, question) for each in asked for question in each.questions if question.id in untold]


def _tell_shared(table: Table) -> list[int]:
    told, keys = set(table.campaign.told), []
    own = (each for each in table.index.values() if each.shared and table.owns(each) and set(each.shared) - told)
    for character in table.characters.many(each.id for each in ordered(own)):
        for held in character.conditions:
            if held.secret is Secret.PLAYER and (key := shared_key(character, held)) not in told:
                keys.append(key)
                if not table.is_gm:
                    table.whisper(wording.shared_secret(character, held, table.rules))
    return keys
