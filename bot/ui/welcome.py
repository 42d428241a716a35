"""Draws the welcome message for a new server, the Start here and Join buttons, and the reply to a second Join."""

from discord import ButtonStyle

from bot.play.state.listing import Listing
from bot.ui import cards, controls
from bot.ui.cards import Card, Item, button


def draw() -> Card:
    return Card(
        "Harmtrack keeps your characters' harm and conditions, and rolls their dice. "
        "Whoever runs the game, press **Start here**. That takes Manage Server, or a role named GM.",
        items=[start_here()],
    )


def start_here() -> Item:
    return button("Start here", controls.StartHere(controls.ANY_CAMPAIGN), ButtonStyle.primary)


def join(campaign: int) -> Item:
    return button("Join", controls.Join(campaign), ButtonStyle.primary)


def joined_already(campaign: int, playing: Listing) -> Card:
    """Ask a player who already has a character whether to edit that character or create another."""
    items = [
        button(f"Edit {playing.name}", controls.EditSheet(campaign, playing.id), ButtonStyle.primary),
        button("Join with another", controls.Join(campaign, another=True)),
    ]
    return cards.notice(f"You already play {playing.name}. Did you mean to change them?", items)
