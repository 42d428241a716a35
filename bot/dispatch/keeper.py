"""Keeps each campaign's board true, by editing it in the background."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands, tasks

from bot.dispatch.replier import DELIVERY_FAULTS
from bot.engine.errors import NotAllowedError, RefusedError
from bot.play import boards
from bot.play.errors import StaleError
from bot.play.game import Game
from bot.store.campaigns import Board
from bot.ui.boards import draw

GAP = 2.0
"""The least time between two edits of a board."""

_LONGEST_RETRY = 300.0
_MISSING_ACCESS, _ARCHIVED = 50001, 50083

log = logging.getLogger(__name__)


class _ShutError(Exception):
    """A board's thread is archived, and only someone else can open it."""


class BoardKeeper:
    """Edits a board at once, then at most once a gap until the last state is shown."""

    def __init__(self, client: commands.AutoShardedBot, game: Game, gap: float) -> None:
        self._client = client
        self._game = game
        self._gap = gap
        self._behind: dict[int, list[Board]] = {}  # Each with the boards that it no longer has.
        self._shut: dict[int, set[tuple[int, int]]] = {}
        self._followers: dict[int, asyncio.Task[None]] = {}
        client.add_listener(self._on_thread_update, "on_raw_thread_update")

    async def post(self, sight: boards.Sight, channel: int, *, is_private_thread: bool) -> Board:
        """Post a board in a channel."""
        try:
            message = await self._client.get_partial_messageable(channel).send(embeds=draw(sight))
        except discord.HTTPException as error:
            if is_private_thread and isinstance(error, discord.Forbidden):
                raise NotAllowedError(
                    "This thread is private. Add the bot to the thread by mentioning it here, then run /gm board again."
                ) from error
            raise RefusedError(f"The board could not be posted: {_trouble(error)}.") from error
        return Board(channel, message.id)

    async def take_down(self, board: Board) -> None:
        """Delete a board's message, if it is still there."""
        with suppress(*DELIVERY_FAULTS):
            await self._message(board).delete()

    def changed(self, server: int, campaign: int, old: Board | None = None) -> None:
        """Note that a campaign's board is out of date, and that an old one should go."""
        self._behind.setdefault(campaign, []).extend(filter(None, [old]))
        if campaign not in self._followers:
            self._follow(server, campaign)

    async def catch_up(self) -> None:
        """Redraw the boards that were behind when the bot last stopped."""
        for server, campaign in await boards.behind(self._game):
            self.changed(server, campaign)

    async def stop(self) -> None:
        """Drop the edits that are waiting. The next start catches up on them."""
        followers = list(self._followers.values())
        for follower in followers:
            follower.cancel()
        await asyncio.gather(*followers, return_exceptions=True)

    async def _on_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        if not update.data["thread_metadata"]["archived"]:
            for server, campaign in self._shut.pop(update.thread_id, ()):
                self.changed(server, campaign)

    def _follow(self, server: int, campaign: int, last_pause: float = 0) -> None:
        """Make one edit and pause, then start again if the board is still behind.

        A loop that ran on would keep to a timetable on the wall clock: it would skip its pauses after a slow edit, and
        stall if the clock were set back. A plain sleep would do, but simcord would sit through it.
        """

        @tasks.loop(seconds=self._gap)
        async def follower() -> None:
            nonlocal last_pause
            if follower.current_loop:
                follower.stop()
                del self._followers[campaign]
                if campaign in self._behind:
                    self._follow(server, campaign, last_pause)
            elif await self._update(server, campaign):
                last_pause = self._gap
            else:
                self._behind.setdefault(campaign, [])
                last_pause = min(2 * max(last_pause, GAP), _LONGEST_RETRY)
                follower.change_interval(seconds=last_pause)

        self._followers[campaign] = follower.start()

    async def _update(self, server: int, campaign: int) -> bool:
        """Bring a campaign's messages up to date, and tell whether that is the end of it."""
        try:
            for old in self._behind.pop(campaign):
                await self.take_down(old)
            await self._redraw(server, campaign)
        except StaleError:  # The campaign was deleted.
            pass
        except (*DELIVERY_FAULTS, RefusedError) as error:
            log.warning("A board could not be edited, and will be tried again (%s).", error)
            return False
        except Exception:
            log.exception("A board could not be drawn.")
        return True

    async def _redraw(self, server: int, campaign: int) -> None:
        sight = await boards.look(self._game, server, campaign)
        board = sight.campaign.board
        if board is None or board.trouble:
            return
        try:
            await self._edit(board, draw(sight))
        except _ShutError:
            self._shut.setdefault(board.channel, set()).add((server, campaign))
        except discord.HTTPException as error:
            if error.status >= 500 or error.status == 429:
                raise
            await boards.give_up(self._game, sight, _trouble(error))
        else:
            await boards.drawn(self._game, sight)

    async def _edit(self, board: Board, embeds: list[discord.Embed]) -> None:
        """Edit a board, and open its thread first if that was archived."""
        try:
            await self._message(board).edit(embeds=embeds)
        except discord.HTTPException as error:
            if error.code != _ARCHIVED:
                raise
            thread = await self._client.fetch_channel(board.channel)
            if not isinstance(thread, discord.Thread) or thread.locked:
                raise _ShutError from error
            try:
                await thread.edit(archived=False)
            except discord.Forbidden:
                raise _ShutError from error
            await self._message(board).edit(embeds=embeds)

    def _message(self, board: Board) -> discord.PartialMessage:
        return self._client.get_partial_messageable(board.channel).get_partial_message(board.message)


def _trouble(error: discord.HTTPException) -> str:
    if isinstance(error, discord.NotFound):
        return "its message or its channel was deleted"
    if error.code == _MISSING_ACCESS:
        return "the bot is shut out. Add the bot to the thread if that is private, or else let it view the channel"
    if isinstance(error, discord.Forbidden):
        return "the bot needs View Channel, Send Messages and Embed Links in its channel"
    return f"Discord refused it ({error.text})"
