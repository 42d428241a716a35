"""Draws the private questions that come before a step that is large, or cannot be undone."""

from discord import ButtonStyle

from bot.engine.names import counted
from bot.engine.sheet import Character
from bot.play.report import Report
from bot.store.campaigns import Campaign
from bot.ui import cards, controls
from bot.ui.cards import Card, Item, button
from bot.ui.markdown import escape


def erase_character(campaign: int, character: Character) -> Card:
    """Ask before erasing a character."""
    return cards.notice(
        f"Erase {character.name} and their history? /undo cannot bring them back. /character retire keeps the record.",
        _yes_or_no("Delete for good", controls.EraseCharacter(campaign, character.id), ButtonStyle.danger),
    )


def erase_campaign(campaign: Campaign, characters: int) -> Card:
    """Ask before erasing a campaign."""
    return cards.notice(
        f"Erase {campaign.name}, with {counted(characters, 'character')} and all its history? "
        "/undo cannot bring it back. /campaign export saves a copy.",
        _yes_or_no("Delete for good", controls.EraseCampaign(campaign.id), ButtonStyle.danger),
    )


def house_rules(report: Report) -> list[Card]:
    """Show what proposed house rules would change."""
    items = _yes_or_no("Apply", controls.ApplyRules(report.campaign, report.action), ButtonStyle.primary)
    return cards.spread(
        "This is what would change",
        [f"- {escape(line.text)}" for line in report.told().lines],
        items=items,
        private=True,
    )


def _yes_or_no(label: str, control: controls.Control, style: ButtonStyle) -> list[Item]:
    return [button(label, control, style), button("Cancel", controls.Cancel(control.campaign))]
