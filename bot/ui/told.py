"""Turns something that was told into markdown, outcome first."""

from bot.text.narration import Role, Told
from bot.ui.markdown import bold, escape


def title(told: Told) -> str:
    """Give the plain words that lead: a roll's verdict, or else the headline."""
    return told.verdict or told.headline


def body(told: Told) -> list[str]:
    """Give the lines under the title. Whose roll it was comes first, and the dice are in small print."""
    lines = [escape(told.headline)] if told.verdict and told.headline else []
    for text, role in told.lines:
        if role is not Role.VERDICT:
            lines.append(f"-# {escape(text)}" if role is Role.WORKING else escape(text))
    return lines


def block(told: Told, name: str = "") -> str:
    """Give the title in bold, with the lines under it. `name` stands in where there is no headline."""
    return "\n".join([bold(title(told) or name), *body(told)])
