"""Keeps the public copies of every live card true, by editing them in the background."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

import discord
from discord.ext import commands, tasks

from bot.dispatch import pages
from bot.dispatch.editing import Editor, ShutError, is_passing, trouble_with
from bot.dispatch.posts import digest
from bot.dispatch.replier import DELIVERY_FAULTS, Sent
from bot.engine.errors import RefusedError
from bot.play import boards
from bot.play.caller import nobody
from bot.play.errors import StaleError
from bot.play.game import Game
from bot.play.state.records import CardKind, Key
from bot.play.state.table import Table
from bot.store import copies, upkeep
from bot.store.copies import OLD_BOARD, Copy
from bot.store.database import Connection, DatabaseError
from bot.ui.cards import Card

GAP = 2.0
"""The least time between two rounds of edits in a campaign."""

_LONGEST_RETRY = 300.0
_CLOSED_IN_A_ROUND = 5  # A rename can touch years of closed cards, and the open ones must not wait for them all.

log = logging.getLogger(__name__)


class Keeper:
    """Edits what changed at once, then at most once a gap until the last state is shown."""

    def __init__(self, client: commands.AutoShardedBot, game: Game, gap: float) -> None:
        self.editor = Editor(client)
        self._game = game
        self._gap = gap
        self._behind: set[int] = set()
        self._shut: dict[int, dict[int, set[int]]] = {}  # By server and campaign, the messages that cannot be reached.
        self._followers: dict[int, asyncio.Task[None]] = {}
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        for event in ("raw_thread_update", "guild_channel_update", "guild_role_update", "thread_join"):
            client.add_listener(self._on_access_change, f"on_{event}")

    def turn_at(self, message: int) -> asyncio.Lock:
        """Give the lock that whoever redraws a message holds, so that its last edit is its newest state."""
        return self._locks.setdefault(message, asyncio.Lock())

    def changed(self, server: int, campaign: int) -> None:
        """Note that some of a campaign's copies may be out of date."""
        self._behind.add(campaign)
        if campaign not in self._followers:
            self._follow(server, campaign, self._gap)

    def reached(self, server: int, campaign: int) -> None:
        """Try again the copies that could not be edited, since something suggests that they now can."""
        if self._shut.get(server, {}).pop(campaign, None):
            self.changed(server, campaign)

    async def record(self, server: int, campaign: int, drawn_after: int | None, sent: Sequence[Sent]) -> None:
        """Follow the live cards of a reply. `drawn_after` is the campaign's newest action when they were drawn."""

        def save(db: Connection) -> bool:
            late = upkeep.newest_action(db, campaign) != drawn_after
            copies.record(db, campaign, [each.copy._replace(behind=int(late)) for each in sent])
            return late

        for each in sent:
            self.editor.remember(each)
            self._shut.get(server, {}).get(campaign, set()).discard(each.copy.message_id)  # A press brings a new token.
        with suppress(RefusedError):  # They still correct themselves when they are pressed.
            if await self._game.database.write_unsynced(save, server):
                self.changed(server, campaign)

    async def catch_up(self) -> None:
        """Redraw the copies that were behind when the bot last stopped."""
        self._shut.clear()
        for server, campaign in await self._game.database.read(copies.campaigns_behind):
            self.changed(server, campaign)

    async def stop(self) -> None:
        """Drop the edits that are waiting. The next start catches up on them."""
        followers = list(self._followers.values())
        for follower in followers:
            follower.cancel()
        await asyncio.gather(*followers, return_exceptions=True)

    async def _on_access_change(self, *event: discord.RawThreadUpdateEvent | discord.abc.GuildChannel) -> None:
        what = event[-1]
        server = what.guild_id if isinstance(what, discord.RawThreadUpdateEvent) else what.guild.id
        for campaign in list(self._shut.get(server, ())):
            self.reached(server, campaign)

    def _follow(self, server: int, campaign: int, last_pause: float) -> None:
        """Do one round and one pause, as a loop of two turns.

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
            elif await self._round(server, campaign):
                last_pause = self._gap
            else:
                self._behind.add(campaign)
                last_pause = min(2 * max(last_pause, GAP), _LONGEST_RETRY)
                follower.change_interval(seconds=last_pause)

        self._followers[campaign] = follower.start()

    async def _round(self, server: int, campaign: int) -> bool:
        """Bring a campaign's copies up to date, and tell whether that is the end of it."""
        self._behind.discard(campaign)
        try:
            drawn = await self._game.view(nobody(server, campaign), _draw_behind)
            same = [copy for copy, card in drawn if card and digest(card) == copy.shows]
            if same:
                await self._game.database.write_unsynced(lambda db: copies.caught_up(db, same), server)
            shut = self._shut.get(server, {}).get(campaign, ())
            due = [(copy, card) for copy, card in drawn if copy not in same and copy.message_id not in shut]
            closed = [copy for copy, card in due if card and not (copy.is_open or _is_open(card))]
            for copy, _ in due:
                if copy in closed[_CLOSED_IN_A_ROUND:]:
                    self._behind.add(campaign)
                else:
                    await self._update(server, campaign, copy)
        except StaleError:  # The campaign was deleted.
            pass
        except (*DELIVERY_FAULTS, RefusedError) as error:
            # A client error's text can hold the address, and with it an interaction's token.
            cause = error if isinstance(error, discord.HTTPException | RefusedError) else type(error).__name__
            log.warning("A live card could not be edited, and will be tried again (%s).", cause)
            return False
        except Exception:
            log.exception("A live card could not be drawn.")
        return True

    async def _update(self, server: int, campaign: int, copy: Copy) -> None:
        try:
            if copy.card == OLD_BOARD:
                await self.editor.delete(copy.channel_id, copy.message_id)
                await self._game.database.write_unsynced(lambda db: copies.forget(db, copy.message_id), server)
            else:
                await self._redraw(server, campaign, copy.message_id)
        except (ShutError, discord.HTTPException) as error:
            if isinstance(error, discord.HTTPException) and is_passing(error):
                raise
            if not isinstance(error, discord.NotFound):  # Before any wait, or a `reached` during it would be lost.
                self._shut.setdefault(server, {}).setdefault(campaign, set()).add(copy.message_id)
            if isinstance(error, discord.HTTPException) and copy.card == str(Key(CardKind.BOARD)):
                trouble = trouble_with(error)
                await self._game.tend(lambda db: boards.give_up(db, server, copy.message_id, trouble))
            if isinstance(error, discord.NotFound):
                await self._game.database.write_unsynced(lambda db: copies.forget(db, copy.message_id), server)

    async def _redraw(self, server: int, campaign: int, message: int) -> None:
        async with self.turn_at(message):  # A press may have redrawn it meanwhile, so look again.
            drawn = await self._game.view(nobody(server, campaign), lambda table: _draw_behind(table, message))
            for copy, card in drawn:
                if card is None:
                    continue
                if digest(card) != copy.shows:
                    await self.editor.edit(copy, card, may_reopen=copy.card == str(Key(CardKind.BOARD)))
                shown = copy._replace(shows=digest(card), is_open=_is_open(card))
                await self._game.database.write_unsynced(lambda db, shown=shown: copies.caught_up(db, [shown]), server)  # type: ignore[misc]


def _is_open(card: Card) -> bool:
    return bool(card.live and card.live.is_open)


def _draw_behind(table: Table, only: int | None = None) -> list[tuple[Copy, Card | None]]:
    """Draw each card that has a copy behind, once. An old board has no card, and one that fails stays behind."""
    behind = [copy for copy in copies.behind(table.db, table.id) if only in (None, copy.message_id)]
    drawn: dict[str, Card | None] = {OLD_BOARD: None}
    for card in {copy.card for copy in behind} - {OLD_BOARD}:
        try:
            drawn[card] = pages.live_card_of(table, Key.parse(card))
        except DatabaseError:  # No fault of this card's, so the round fails.
            raise
        except Exception:
            log.exception("The live card %s could not be drawn.", card)
    return [(copy, drawn[copy.card]) for copy in behind if copy.card in drawn]
