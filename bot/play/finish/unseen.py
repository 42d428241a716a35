"""Questions about hidden NPCs that a player's action raised. A GM gets them with their next command."""

from dataclasses import replace

from bot.play.state.report import Prompt
from bot.play.state.table import Table
from bot.store import campaigns
from bot.store.database import Connection


def prompts(table: Table) -> list[Prompt]:
    """List those that still wait, if the caller is a GM."""
    untold = set(table.campaign.untold)
    if not (untold and table.is_gm):
        return []
    asked = table.viewer.sheets(each for each in table.index.values() if not untold.isdisjoint(each.questions))
    return [table.prompt(each, question) for each in asked for question in each.questions if question.id in untold]


def forget(db: Connection, server: int, shown: list[Prompt]) -> None:
    """Note that a GM was shown some by a command that only looks."""
    ids = {prompt.question.id for prompt in shown}
    for campaign in campaigns.load(db, server).campaigns:
        if ids.intersection(campaign.untold):
            campaigns.save_campaign(db, replace(campaign, untold=tuple(set(campaign.untold) - ids)))
