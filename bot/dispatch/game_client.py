"""The Discord client class that the Cogs use."""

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
    """Which notices the host has had, so that a new client created after an outage does not repeat them."""

    invite: bool = False
    ready: bool = False
    failure_at: datetime | None = None


class GameClient(commands.AutoShardedBot):
    """A Discord client that also holds the Game, the keeper, the rate limiters and the upload queues."""

    def __init__(self, game: Game, board_gap: float, **options: Any) -> None:  # noqa: ANN401
        self.clock = DiscordClock()
        super().__init__(
            command_prefix=(), help_command=None, http_trace=one_try.watching(self.clock.trace()), **options
        )
        self.game = game
        self.keeper = Keeper(self, game, self.clock, board_gap)
        self.flood = flood.Flood(flood.MOST)
        self.suggestion_flood = flood.Flood(flood.MOST_SUGGESTIONS)
        self.small_files, self.campaign_files = uploads.Line(), uploads.Line()  # A campaign import can take seconds.
        self.serving: set[asyncio.Task[Any]] = set()
        self.reposted: deque[Hashable] = deque(maxlen=1000)  # Recent presses that only reposted a card.
        self.cancelled: deque[int] = deque(maxlen=1000)  # Message ids of recently cancelled confirmations.
        self.command_ids: dict[str, int] = {}
        self.told = Told()
        self.stopping = False
        self.invited: set[tuple[int, int]] = set()  # (server id, user id) of those already sent the invite link.


Interaction = discord.Interaction[GameClient]
