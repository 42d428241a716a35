"""Draws the replies that carry a file."""

from bot.engine.names import listed
from bot.text.markdown import bold
from bot.ui.cards import Card, File

_IF_REFUSED = "Discord would not take the file. Whoever hosts the bot can save everything with `harmtrack backup`."


def character(name: str, file: File, needs: list[str]) -> Card:
    """Hand over a character. `needs` are the house rules without which a campaign would refuse them."""
    where = f"a campaign whose house rules have {listed(needs)}" if needs else "any campaign with the standard limits"
    return _card(
        f"Here is {bold(name)}, with all that waits for them. Their turn and their history stay behind. "
        f"/character import reads this file in {where}.",
        file,
    )


def campaign(name: str, file: File) -> Card:
    """Hand over a campaign."""
    return _card(
        f"Here is {bold(name)}, with its hidden NPCs, its house rules and all that waits. Its history, GMs, channels, "
        "turns, scenes and Chases stay behind. /campaign import reads this file in any server.",
        file,
    )


def house_rules(data: bytes) -> Card:
    """Hand over the rules in force."""
    message = "These are the rules in force. Edit the file, then run /campaign rules again and attach it."
    return _card(message, File("house-rules.toml", data))


def _card(message: str, file: File) -> Card:
    return Card(message, file=file._replace(if_refused=_IF_REFUSED), private=True)
