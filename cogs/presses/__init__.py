"""Buttons, menus and forms. Each calls the same use case as the command that does the same thing."""

from cogs.presses import confirmations, offers, questions, sheets
from cogs.presses.router import route

__all__ = [
    "confirmations",
    "offers",
    "questions",
    "route",
    "sheets",
]  # Importing each registers its controls.
