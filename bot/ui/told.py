"""Turns a `Told` (a headline and its lines) into markdown, outcome first."""

from bot.text.markdown import bold, escape
from bot.text.narration import Role, Told


def title(told: Told) -> str:
    """Return a roll's verdict, or else the headline, as plain text."""
    return told.verdict or told.headline


def body(told: Told) -> list[str]:
    """Return the markdown lines under the title. For a roll, the headline comes first and the dice come last."""
    lines = [escape(told.headline)] if told.verdict and told.headline else []
    lines += [escape(text) for text, role in told.lines if role not in (Role.VERDICT, Role.WORKING)]
    return [*lines, *(aside(text) for text, role in told.lines if role is Role.WORKING)]


def aside(text: str) -> str:
    """Format plain text as a side detail. It uses italics because the demo shows `-#` small print raw in an embed."""
    return f"*{escape(text)}*"


def block(told: Told, name: str = "") -> str:
    """Return the title in bold, followed by the body. `name` is used if the title is empty."""
    return "\n".join([bold(title(told) or name), *body(told)])
