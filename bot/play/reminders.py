"""Remembers who has been reminded, so that nobody is reminded twice."""

from dataclasses import replace

from bot.store import campaigns
from bot.store.database import Connection


def note(db: Connection, server: int, campaign_id: int, add: set[int], keep: set[int], unsent_in: int = 0) -> None:
    """Add some questions and turns, and forget all but those to `keep`. Tell the GM of a channel it was `unsent_in`."""
    for campaign in campaigns.load(db, server).campaigns:
        if campaign.id == campaign_id:
            reminded = tuple(sorted({*campaign.reminded, *add} & keep))
            unsent = tuple({*campaign.unreminded, unsent_in} - {0})
            campaigns.save_campaign(db, replace(campaign, reminded=reminded, unreminded=unsent))
