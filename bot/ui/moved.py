"""Draws what is left in a live card's place once it has been posted again."""

from bot.ui.cards import Card


def draw(link: str) -> Card:
    """Point to the newer copy."""
    return Card(f"Continued below: {link}")
