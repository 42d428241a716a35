"""Turns a `Told` (a headline and its lines) into markdown, outcome first."""

from bot.text.markdown import bold, escape
from bot.text.narration import Role, Told


def title(told: Told) -> str:
    """Give the plain words that lead: a roll's verdict, or else the headline."""
    return told.verdict or told.headline


def body(told: Told) -> list[str]:
    """Give the lines under the title. Whose roll it was comes first, and how the dice fell comes last."""
    lines = [escape(told.headline)] if told.verdict and told.headline else []
    lines += [escape(text) for text, role in told.lines if role not in (Role.VERDICT, Role.WORKING)]
    return [*lines, *(aside(text) for text, role in told.lines if role is Role.WORKING)]


def aside(text: str) -> str:
    """Set plain text apart as a detail. It is in italics, since the demo shows an embed's small print as a raw `-#`."""
    return f"*{escape(text)}*"


def block(told: Told, name: str = "") -> str:
    """Give the title in bold, with the lines under it. `name` stands in where there is no headline."""
    return "\n".join([bold(title(told) or name), *body(told)])
