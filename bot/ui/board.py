"""The live board: one channel message that follows a campaign."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands

from bot.engine.errors import NotAllowedError, RefusedError
from bot.engine.names import listed
from bot.play import boards, views
from bot.play.errors import StaleError
from bot.play.game import Game
from bot.play.table import Table
from bot.store.campaigns import Board
from bot.ui import cards, text, tracks
from bot.ui.cards import Card
from bot.ui.replier import DELIVERY_FAULTS

GAP = 2.0
"""The least time between two edits of a board."""

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True
)
"""All that the bot asks for. A reply to a command takes none: they are for the board, and for a reply that fails."""

_EMBED = 2850  # Two of them, with a title and a footer, stay inside a message's 6,000 characters.
_LONGEST_RETRY = 300.0
_MISSING_ACCESS, _ARCHIVED = 50001, 50083

log = logging.getLogger(__name__)


def draw(table: Table) -> list[discord.Embed]:
    """Draw the party as a player would see it."""
    pages = text.pages(tracks.all_in_brief(views.party(table), table.rules), _EMBED)
    embeds = [cards.embed("" if n else table.campaign.name, page) for n, page in enumerate(pages[:2])]
    embeds[-1].set_footer(
        text="Not everyone fits here: /party has the rest." if pages[2:] else "This board keeps itself up to date."
    )
    return embeds


def invite_link(application_id: int) -> str:
    """Give the link that adds the bot to a server, with only the permissions that it uses."""
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def invitation(interaction: discord.Interaction) -> Card:
    """Say that a server has the commands but not the bot, and give the link that adds it."""
    link = invite_link(interaction.application_id)
    return Card(
        "This server has the bot's commands, but the bot is not a member. Until it is, there can be no board, and a "
        f"role counts as GM only if /campaign gm add lists it. Someone with Manage Server can add it: <{link}>",
        private=True,
    )


def missing_permissions(has: discord.Permissions, *, in_thread: bool) -> list[str]:
    """Name what the bot lacks to keep a board in a channel, or in a thread."""
    needed = {
        "View Channel": has.view_channel,
        "Send Messages in Threads" if in_thread else "Send Messages": has.send_messages_in_threads
        if in_thread
        else has.send_messages,
        "Embed Links": has.embed_links,
    }
    return [name for name, granted in needed.items() if not granted]


def require_permissions(interaction: discord.Interaction) -> None:
    """Refuse a channel where the bot cannot keep a board, and name what it lacks."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    if missing := missing_permissions(interaction.app_permissions, in_thread=in_thread):
        raise NotAllowedError(
            f"The board needs the bot to have {listed(missing)} here. All other commands work without."
        )


class _ShutError(Exception):
    """A board's thread is archived, and only someone else can open it."""


class BoardKeeper:
    """Edits boards in the background: at once, then at most once a gap until the last state is shown."""

    def __init__(self, client: commands.AutoShardedBot, game: Game, gap: float) -> None:
        self._client = client
        self._game = game
        self._gap = gap
        self._behind: set[int] = set()
        self._shut: dict[int, set[tuple[int, int]]] = {}
        self._followers: dict[int, asyncio.Task[None]] = {}
        client.add_listener(self._on_thread_update, "on_raw_thread_update")

    async def post(self, table: Table, *, in_private_thread: bool) -> Board:
        """Post a board in the caller's channel."""
        try:
            message = await self._client.get_partial_messageable(table.caller.channel).send(embeds=draw(table))
        except discord.HTTPException as error:
            if in_private_thread and isinstance(error, discord.Forbidden):
                raise NotAllowedError(
                    "This thread is private. Add the bot to the thread by mentioning it here, then run /gm board again."
                ) from error
            raise RefusedError(f"The board could not be posted: {_trouble(error)}.") from error
        return Board(table.caller.channel, message.id)

    async def take_down(self, board: Board) -> None:
        """Delete a board's message, if it is still there."""
        with suppress(*DELIVERY_FAULTS):
            await self._message(board).delete()

    def changed(self, server: int, campaign: int) -> None:
        """Note that a campaign's board is out of date."""
        self._behind.add(campaign)
        if campaign not in self._followers:
            self._followers[campaign] = asyncio.create_task(self._follow(server, campaign))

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

    async def _follow(self, server: int, campaign: int) -> None:
        pause = self._gap
        try:
            while campaign in self._behind:
                self._behind.remove(campaign)
                try:
                    await self._redraw(server, campaign)
                    pause = self._gap
                except StaleError:  # The campaign was deleted.
                    return
                except (*DELIVERY_FAULTS, RefusedError) as error:
                    log.warning("A board could not be edited, and will be tried again (%s).", error)
                    self._behind.add(campaign)
                    pause = min(2 * max(pause, GAP), _LONGEST_RETRY)
                await self._idle(pause)
        finally:
            del self._followers[campaign]

    async def _idle(self, seconds: float) -> None:
        """Wait for an event that never comes. simcord counts that as idle, but would sit through a sleep."""
        if seconds:
            with suppress(TimeoutError):
                await self._client.wait_for("board_gap", timeout=seconds)

    async def _redraw(self, server: int, campaign: int) -> None:
        sight = await boards.look(self._game, server, campaign)
        board = sight.table.campaign.board
        if board is None or board.trouble:
            return
        try:
            await self._edit(board, draw(sight.table))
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
