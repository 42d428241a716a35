"""The GM's notes: some lines of text, on a character or on the campaign."""

from bot.engine import limits
from bot.engine.errors import LimitError
from bot.engine.events import NotesChanged
from bot.engine.names import tidy, units


def valid(text: str) -> str:
    """Return the notes with each line tidied, or raise `LimitError` if they are too long for a Discord form."""
    notes = "\n".join(map(tidy, text.splitlines())).strip()
    if units(notes) > limits.NOTES:
        raise LimitError(f"Notes can have {limits.NOTES:,} characters, and these would have {units(notes):,}.")
    return notes


def change(before: str, after: str) -> NotesChanged:
    """Return an event that lists the added and removed lines."""
    old, new = (dict.fromkeys(filter(None, each.split("\n"))) for each in (before, after))
    return NotesChanged(tuple(line for line in new if line not in old), tuple(line for line in old if line not in new))
