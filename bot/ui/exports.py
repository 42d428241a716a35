"""Draws the replies that carry a file."""

from bot.engine.names import listed
from bot.text.markdown import bold
from bot.ui.cards import Card, File

_IF_REFUSED = "Discord would not take the file. Whoever hosts the bot can save everything with `harmtrack backup`."


def character(name: str, file: File, needs: list[str]) -> Card:
    """Draw the reply to a character export. `needs` lists the house rules that a campaign needs to import it."""
    where = f"a campaign whose house rules have {listed(needs)}" if needs else "any campaign with the standard limits"
    return _card(
        f"Here is {bold(name)}, with their open questions. Their turn, their history, a private scene's calls "
        "and any harm that their rolls offer stay behind. "
        f"/character import reads this file in {where}.",
        file,
    )


def campaign(name: str, file: File, *, has_track: bool) -> Card:
    rest = ", scenes, Chases, a private scene's calls and any harm that a roll offers" if has_track else " and scenes"
    return _card(
        f"Here is {bold(name)}, with all its secrets, its bestiary, its house rules and its open questions. "
        f"Its history, GMs, channels, turns{rest} stay behind. /campaign import reads this file in any server.",
        file,
    )


def journal(name: str, file: File) -> Card:
    return _card(f"Here is the story of {bold(name)}, as far as you know it.", file)


def house_rules(data: bytes) -> Card:
    message = "These are the rules in force. Edit the file, then run /campaign rules again and attach it."
    return _card(message, File("house-rules.toml", data))


def _card(message: str, file: File) -> Card:
    return Card(message, file=file._replace(if_refused=_IF_REFUSED), private=True)
