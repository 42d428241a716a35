"""Draws live cards, and updates one channel's copies in rounds, retrying the edits that fail."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.engine.errors import RefusedError
from bot.keeper.editing import UNKNOWN_CHANNEL, BarredError, Barrier, Editor, digest, is_temporary, trouble_with
from bot.keeper.http import DiscordClock, NotNowError
from bot.play import chores
from bot.play.caller import nobody
from bot.play.errors import StaleError
from bot.play.game import Game
from bot.play.state.records import Key
from bot.play.state.table import Table
from bot.play.views import live
from bot.store import copies
from bot.store.copies import BOARD, OLD_BOARD, Copy, Due
from bot.store.database import Connection
from bot.ui import live as live_card
from bot.ui.cards import Card, Live
from bot.ui.posts import DELIVERY_FAULTS

MOST_DRAWN, MOST_EDITED = 20, 5
"""The most copies that one round may draw, and the most that it may edit."""

_MOST_LISTED = 50
_OLD = timedelta(minutes=59)  # Discord allows about three edits in six seconds of messages over an hour old.

log = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = 4.0, 300.0
_OUTAGE = 3  # When this many messages are failing, every edit in the channel backs off.


def draw_live_card(table: Table, key: Key, *, private: bool = False, number: int = 0) -> Card:
    shown = live.read(table, key, table.reader(private=private))
    card, is_open = live_card.draw(shown, number)
    if card.to and (outsiders := table.privacy.outsiders(table.caller.channel, card.to.players)):
        card = replace(card, to=card.to._replace(unpinged=outsiders))
    return replace(card, live=Live(key, is_open, not is_open and live_card.is_spent(shown)), private=private)


class PressLock(asyncio.Lock):
    """Lets one press on a message run at a time. A background edit watches `presses` to see if one overlapped it."""

    presses = 0

    async def __aenter__(self) -> None:
        self.presses += 1
        await self.acquire()

    async def wait_until_free(self) -> None:
        await self.acquire()
        self.release()


class PressLocks:
    """Locks by message id. A lock is dropped once nothing references it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, PressLock] = WeakValueDictionary()

    def at(self, message: int) -> PressLock:
        return self._locks.setdefault(message, PressLock())


@dataclass(frozen=True)
class Tools:
    game: Game
    editor: Editor
    locks: PressLocks
    clock: DiscordClock


@dataclass
class _Round:
    is_crowded: bool  # More copies are out of date than one round can edit.
    drawn: int = 0
    edited: int = 0
    edited_old: bool = False


class Follower:
    """Updates one channel's out-of-date copies in batches, called rounds. `next_round` is None when it is idle."""

    def __init__(self, tools: Tools, server: int, channel: int) -> None:
        self.server, self.channel = server, channel
        self.next_round: float | None = None
        self.access = Access()
        self._faults = Faults()
        self._tools = tools

    def come_back(self, at: float = 0) -> None:
        """Schedule a round for the monotonic time `at`, unless one is due sooner. 0 means as soon as possible."""
        self.next_round = at if self.next_round is None else min(at, self.next_round)

    async def do_round(self) -> None:
        """Edit out-of-date copies in priority order, and schedule another round if any are left."""
        self.next_round = None
        self.access.heed_sign()
        listing = partial(copies.due, server=self.server, channel=self.channel, most=_MOST_LISTED)
        behind = await self._tools.game.database.read(listing, self.server)
        self._faults.keep_to({due.message for due in behind})
        queue = sorted(behind, key=lambda due: self._faults.place_of(due.message))
        round_ = _Round(is_crowded=len(queue) > MOST_EDITED)
        for due in queue:
            if self._may_try(due, round_) and not await self._attempt(due, round_):
                queue.append(due)
        if len(behind) == _MOST_LISTED and round_.drawn and not self.access.barrier:
            self.come_back()
        if self.access.barrier and self.access.has_sign:
            self.come_back(self.access.wait.until)

    def _may_try(self, due: Due, round_: _Round) -> bool:
        has_token = self._tools.editor.token_for(due.message) is not None
        if not self.access.allows(has_token=has_token, is_board=due.card == BOARD):
            return False
        ready_at = self._faults.ready_at(due.message)
        is_spent = round_.drawn >= MOST_DRAWN or round_.edited >= MOST_EDITED
        is_paced = round_.edited_old and self._is_old(due)
        if ready_at > time.monotonic() or is_spent or is_paced or self._tools.locks.at(due.message).locked():
            self.come_back(ready_at)
            return False
        return True

    async def _attempt(self, due: Due, round_: _Round) -> bool:
        """Update one copy, handling any error. Return False if the edit was put off until the end of this round."""
        try:
            return await self._update(due, round_)
        except StaleError:  # The campaign was deleted.
            pass
        except BarredError as error:
            await self._barred(due, error)
        except discord.HTTPException as error:
            await (self._failed(due, error) if is_temporary(error) else self._refused(due, error))
        except (*DELIVERY_FAULTS, NotNowError, RefusedError) as error:
            await self._failed(due, error)
        except Exception:  # The copy stays out of date until the channel's next change.
            log.exception("The live card %s could not be drawn.", due.card)
        return True

    async def _update(self, due: Due, round_: _Round) -> bool:
        game, lock = self._tools.game, self._tools.locks.at(due.message)
        presses = lock.presses
        round_.drawn += 1
        copy, card = await game.view(
            nobody(self.server, due.campaign, self.channel), partial(_draw, message=due.message)
        )
        if copy is None:
            return True
        if lock.presses != presses:
            self.come_back()
            return True
        is_open = bool(card and card.live and card.live.is_open)
        shown = copy._replace(shows=digest(card) if card else None, is_open=is_open)
        if card is None or shown.shows != copy.shows:
            if round_.is_crowded and copy.is_open and not is_open:  # It just closed, so edit open cards first.
                await self._note(partial(copies.caught_up, copy=copy._replace(is_open=False, behind=0)))
                return False
            await self._show(due, card, round_)
        if lock.presses != presses:  # A press overlapped this edit, and either may have reached Discord last.
            await lock.wait_until_free()
            await self._note(partial(copies.doubt, message=due.message))
            self.come_back()
        elif card:  # A copy that only links to a newer one stays tracked, so that both are deleted together.
            await self._note(partial(copies.caught_up, copy=shown))
        else:
            await self._note(partial(copies.forget, message=due.message))
        return True

    async def _show(self, due: Due, card: Card | None, round_: _Round) -> None:
        editor = self._tools.editor
        round_.edited += 1
        round_.edited_old |= self._is_old(due)
        await editor.show(self.channel, due.message, card, may_reopen=due.card == BOARD)
        if not editor.token_for(due.message):  # An edit through the channel worked, so there is no barrier.
            self.access = Access()

    async def _failed(self, due: Due, error: Exception) -> None:
        # An aiohttp error's text can include the URL, which contains an interaction's token.
        cause = error if isinstance(error, discord.HTTPException | NotNowError | RefusedError) else type(error).__name__
        log.warning("A live card could not be edited, and will be tried again (%s).", cause)
        self._faults.failed(due.message, error.pause if isinstance(error, NotNowError) else 0)
        self.come_back(self._faults.ready_at(due.message))
        await self._tools.locks.at(due.message).wait_until_free()
        await self._note(partial(copies.doubt, message=due.message))  # Discord may have applied the edit anyway.

    async def _refused(self, due: Due, error: discord.HTTPException) -> None:
        if due.card == BOARD:
            await self._give_up_board(due, error)
        if error.code == UNKNOWN_CHANNEL:
            self.access.barrier = Barrier.NO_ACCESS
            await self._note(partial(copies.forget_channel, campaign=due.campaign, channel=self.channel))
        elif isinstance(error, discord.NotFound) or due.card != BOARD:  # A later press tracks it again.
            await self._note(partial(copies.forget, message=due.message))
        if not isinstance(error, discord.NotFound):
            log.warning("Discord refused an edit of the live card %s (%s).", due.card, error)

    async def _barred(self, due: Due, error: BarredError) -> None:
        self.access.barrier = barrier = error.barrier
        if barrier is Barrier.NO_ACCESS and due.card == BOARD and isinstance(error.__cause__, discord.HTTPException):
            await self._give_up_board(due, error.__cause__)
        elif (advice := _ADVICE.get(barrier)) and not self.access.gm_was_told:
            await self._tools.game.tend(lambda db: chores.record_card_trouble(db, self.server, due.campaign, advice))
            self.access.gm_was_told = True

    async def _give_up_board(self, due: Due, error: discord.HTTPException) -> None:
        await self._tools.game.tend(lambda db: chores.give_up_board(db, self.server, due.message, trouble_with(error)))

    def _is_old(self, due: Due) -> bool:
        return self._tools.clock.now() - discord.utils.snowflake_time(due.message) > _OLD

    async def _note(self, note: Callable[[Connection], None]) -> None:
        await self._tools.game.database.write_unsynced(note, self.server)


_ADVICE = {
    Barrier.LOCKED: "a thread is locked. Unlock it, and they will catch up",
    Barrier.NO_EMBEDS: "the bot lacks Embed Links in their channel. Allow that, and they will catch up",
}


def _draw(table: Table, message: int) -> tuple[Copy | None, Card | None]:
    """Return a message's stored copy, and the card that the message should now show."""
    copy = copies.find(table.db, message)
    if copy is None or not copy.behind:
        return None, None  # There is nothing to do.
    if copy.card == OLD_BOARD:  # Returning a copy without a card gets the message deleted.
        return copy, None
    card = draw_live_card(table, Key.parse(copy.card))
    if card.live and card.live.is_spent:
        return copy, None
    newest = copies.newest(table.db, table.id, copy.card, copy.channel_id)
    if newest and newest != copy:
        return copy, Card(f"Continued below: {newest.link(table.caller.server)}")
    return copy, card


class Backoff:
    def __init__(self) -> None:
        self.until = 0.0
        self._last = 0.0

    @property
    def is_over(self) -> bool:
        return time.monotonic() >= self.until

    def start(self) -> None:
        if self.is_over:
            self._last = min(max(2 * self._last, _FIRST_WAIT), _LONGEST_WAIT)
            self.until = time.monotonic() + self._last


class Faults:
    """Messages whose edits failed with a temporary error. They share one backoff, while other edits continue."""

    def __init__(self) -> None:
        self._failing: list[int] = []
        self._wait = Backoff()
        self._paused_until = 0.0

    def ready_at(self, message: int) -> float:
        """Return the `time.monotonic()` value from which the message may be edited."""
        waits = message in self._failing or len(self._failing) >= _OUTAGE
        return max(self._paused_until, self._wait.until if waits else 0)

    def place_of(self, message: int) -> int:
        """Return a sort key that puts failed messages after the others, with the latest failure last."""
        return self._failing.index(message) if message in self._failing else -1

    def failed(self, message: int, pause: float) -> None:
        """Record a failed edit. `pause` is the seconds that Discord asked the bot to wait, or 0."""
        self._failing = [*(each for each in self._failing if each != message), message]
        self._paused_until = time.monotonic() + pause
        self._wait.start()

    def keep_to(self, behind: set[int]) -> None:
        """Forget the failures of messages that no longer need an edit. `behind` has the ids of those that still do."""
        self._failing = [each for each in self._failing if each in behind]
        if not self._failing:
            self._wait = Backoff()


class Access:
    """Tracks what stops the bot editing in a channel, if anything. `Keeper.reached` signals that it may be gone."""

    def __init__(self) -> None:
        self.barrier: Barrier | None = None
        self.has_sign = False
        self.gm_was_told = False
        self.wait = Backoff()  # `has_sign` can be a false alarm: any command in a private thread sets it.

    def allows(self, *, has_token: bool, is_board: bool) -> bool:
        """Return True if an edit is worth trying. Some barriers still allow edits by token, or edits of the board."""
        match self.barrier:
            case None:
                return True
            case Barrier.NO_ACCESS:
                return has_token or is_board  # The board gets one try, and is given up if Discord refuses.
            case Barrier.NO_EMBEDS:
                return has_token
            case Barrier.ARCHIVED:
                return is_board
            case Barrier.LOCKED | Barrier.CLOSED:
                return False

    def heed_sign(self) -> None:
        """Clear the barrier if `Keeper.reached` has reported that it may be gone, and the backoff is over."""
        if not self.barrier:
            self.has_sign = False
        elif self.has_sign and self.wait.is_over:
            self.barrier, self.has_sign = None, False
            self.wait.start()
