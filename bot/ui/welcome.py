"""Draws the way in: the welcome that a new server gets, and the question for someone who joins twice."""

from discord import ButtonStyle

from bot.play.state.listing import Listing
from bot.ui import cards, controls
from bot.ui.cards import Card, Item, button


def draw() -> Card:
    """Draw the one message that the bot posts unasked."""
    return Card(
        "Harmtrack keeps your characters' harm and conditions, and rolls their dice. "
        "Whoever runs the game, press **Start here**. That takes Manage Server, or a role named GM.",
        items=[start_here()],
    )


def start_here() -> Item:
    """Make the button that sets a table up."""
    return button("Start here", controls.StartHere(controls.ANY_CAMPAIGN), ButtonStyle.primary)


def join(campaign: int) -> Item:
    """Make the button that makes a character."""
    return button("Join", controls.Join(campaign), ButtonStyle.primary)


def joined_already(campaign: int, playing: Listing) -> Card:
    """Ask whether someone who has a character meant to mend that one."""
    items = [
        button(f"Edit {playing.name}", controls.EditSheet(campaign, playing.id), ButtonStyle.primary),
        button("Join with another", controls.Join(campaign, another=True)),
    ]
    return cards.notice(f"You already play {playing.name}. Did you mean to change them?", items)
