"""Draws the replies that carry a file."""

import re
import unicodedata
import zlib

from bot.engine.names import listed
from bot.store.formats import packing
from bot.ui.cards import Card
from bot.ui.markdown import bold

_IF_REFUSED = "Discord would not take the file. Whoever hosts the bot can save everything with `harmtrack backup`."


def character(name: str, data: bytes, needs: list[str]) -> Card:
    """Hand over a character. `needs` are the house rules without which a campaign would refuse them."""
    where = f"a campaign whose house rules have {listed(needs)}" if needs else "any campaign with the standard limits"
    return _card(
        f"Here is {bold(name)}, with all that waits for them. Their turn and their history stay behind. "
        f"/character import reads this file in {where}.",
        attachment(name, "json", data),
    )


def campaign(name: str, data: bytes) -> Card:
    """Hand over a campaign."""
    return _card(
        f"Here is {bold(name)}, with its hidden NPCs, its house rules and all that waits. Its history, GMs, channels, "
        "turns, scenes and Chases stay behind. /campaign import reads this file in any server.",
        attachment(name, "campaign.json", data),
    )


def house_rules(data: bytes) -> Card:
    """Hand over the rules in force."""
    message = "These are the rules in force. Edit the file, then run /campaign rules again and attach it."
    return _card(message, ("house-rules.toml", data))


def attachment(name: str, extension: str, data: bytes) -> tuple[str, bytes]:
    """Name a file safely. Discord may drop letters that are not ASCII, so a name with any also gets a checksum."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    if not (words and name.isascii()):
        words.append(f"{zlib.crc32(name.encode()) >> 16:04x}")
    return f"{'-'.join(words)}.{extension}{'.gz' if packing.is_packed(data) else ''}", data


def _card(message: str, file: tuple[str, bytes]) -> Card:
    return Card(message, file=file, private=True, if_refused=_IF_REFUSED)
