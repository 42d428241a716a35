"""The client that every Cog works with."""

import asyncio
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import discord
from discord.ext import commands

from bot.dispatch import flood, one_try, uploads
from bot.dispatch.clock import DiscordClock
from bot.dispatch.keeper import Keeper
from bot.play.game import Game


@dataclass
class Told:
    """What the host has been told, which the client that follows an outage must not repeat."""

    invite: bool = False
    ready: bool = False
    failure_at: datetime | None = None


class GameClient(commands.AutoShardedBot):
    """A Discord client with a game behind it."""

    def __init__(self, game: Game, board_gap: float, **options: Any) -> None:  # noqa: ANN401
        self.clock = DiscordClock()
        super().__init__(
            command_prefix=(), help_command=None, http_trace=one_try.watching(self.clock.trace()), **options
        )
        self.game = game
        self.keeper = Keeper(self, game, self.clock, board_gap)
        self.flood = flood.Flood(flood.MOST)
        self.suggestion_flood = flood.Flood(flood.MOST_SUGGESTIONS)
        self.small_files, self.campaign_files = uploads.Line(), uploads.Line()  # A campaign can take seconds.
        self.serving: set[asyncio.Task[Any]] = set()
        self.reposted: deque[Hashable] = deque(maxlen=1000)  # The last presses that posted a card with no action.
        self.cancelled: deque[int] = deque(maxlen=1000)  # The messages of the last confirmations that were declined.
        self.command_ids: dict[str, int] = {}
        self.told = Told()
        self.stopping = False
        self.invited: set[tuple[int, int]] = set()  # Each server and GM that has been given the invite link.


Interaction = discord.Interaction[GameClient]
