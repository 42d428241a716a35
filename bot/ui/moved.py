"""Draws the link that replaces the old copy of a live card when the card is posted again."""

from bot.ui.cards import Card


def draw(link: str) -> Card:
    return Card(f"Continued below: {link}")
