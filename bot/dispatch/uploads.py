"""Files that people attach to a command."""

import discord

from bot.dispatch.replier import DELIVERY_FAULTS
from bot.engine.errors import InputError
from bot.play.transfer import Upload


def upload_of(attachment: discord.Attachment) -> Upload:
    """Describe an attachment, so that its size can be checked before it is downloaded."""

    async def download() -> bytes:
        try:
            return await attachment.read()
        except DELIVERY_FAULTS as error:
            raise InputError("The file could not be downloaded from Discord. Attach it again.") from error

    return Upload(attachment.size, download)
