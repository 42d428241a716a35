"""Remembers who has been reminded, so that nobody is reminded twice."""

from dataclasses import replace

from bot.store import campaigns
from bot.store.campaigns import Campaign
from bot.store.database import Connection


def note(db: Connection, server: int, campaign_id: int, add: set[int], keep: set[int], unsent_in: int = 0) -> None:
    """Record the question and turn ids in `add`, and drop ids not in `keep`. `unsent_in` is a channel that failed."""

    def noted(campaign: Campaign) -> Campaign:
        reminded = tuple(sorted({*campaign.reminded, *add} & keep))
        return replace(campaign, reminded=reminded, unreminded=tuple({*campaign.unreminded, unsent_in} - {0}))

    campaigns.update(db, server, campaign_id, noted)
