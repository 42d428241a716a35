"""Validates the free-text notes on a character or a campaign, and finds the lines that an edit changed."""

from bot.engine import limits
from bot.engine.audience import GMS, Audience
from bot.engine.errors import LimitError
from bot.engine.events import NotesChanged
from bot.engine.names import tidy, units


def valid(text: str) -> str:
    """Clean up whitespace but keep lines and indents. Raise `LimitError` if the text would not fit a Discord form."""
    lines = (line[: len(line) - len(line.lstrip(" \t"))] + tidy(line) for line in text.splitlines())
    notes = "\n".join(line.rstrip() for line in lines).strip("\n")
    if units(notes) > limits.NOTES:
        raise LimitError(f"Notes can have {limits.NOTES:,} characters, and these would have {units(notes):,}.")
    return notes


def change(before: str, after: str, readers: Audience = GMS) -> NotesChanged:
    old, new = (dict.fromkeys(filter(None, map(str.strip, each.split("\n")))) for each in (before, after))
    added, removed = (tuple(line for line in ours if line not in theirs) for ours, theirs in ((new, old), (old, new)))
    return NotesChanged(added, removed, readers)
