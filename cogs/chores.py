"""Background jobs: backups, pruning, erasing the data of servers that removed the bot, and reminders."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from functools import partial
from http import HTTPStatus

import discord
from discord.ext import commands

from bot.dispatch import callers
from bot.dispatch.client import GameClient
from bot.engine.errors import RefusedError
from bot.engine.names import fit
from bot.play import chores
from bot.play.caller import nobody
from bot.play.state.table import Table
from bot.play.views import waiting as waiting_view
from bot.play.views.waiting import Reminder
from bot.store import backups, upkeep
from bot.store.files import DatabaseFileError
from bot.ui import waiting
from bot.ui.posts import DELIVERY_FAULTS, Post

ROUND = timedelta(minutes=50)
"""How often the bot checks for daily chores that have not yet succeeded today."""
QUIET = timedelta(days=1)
"""The minimum time between two failure messages to the bot's owner."""
_ERASING = "Erasing deleted campaigns"

log = logging.getLogger(__name__)

_DESCRIPTION_LIMIT = 4096

REMINDER_ROUND = timedelta(minutes=5)


class _OfflineError(Exception):
    """A chore could not reach Discord. It is retried, and not reported as a failure."""


class Chores(commands.Cog):
    """Runs the daily backup and clean-up jobs, and records when a server adds or removes the bot."""

    def __init__(self, bot: GameClient) -> None:
        self._bot = bot
        self._rounds: asyncio.Task[None] | None = None
        self._erasing: set[asyncio.Task[str | None]] = set()
        self._done_on: dict[str, date] = {}

    async def cog_unload(self) -> None:
        for task in filter(None, [self._rounds, *self._erasing]):
            task.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Start the chores, once the list of servers is known."""
        if self._rounds is None:
            self._rounds = asyncio.create_task(self._keep_going())

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Cancel the pending erasure of a server's data when it adds the bot again."""
        await chores.server_joined(self._bot.game, guild.id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Start the 30 days until the server's data is erased. Discord does not send this event for an outage."""
        await chores.server_left(self._bot.game, guild.id, self._bot.clock.now())

    @commands.Cog.listener()
    async def on_campaign_deleted(self) -> None:
        """Erase the deleted campaign's remaining rows now. If that fails, the next round retries."""
        self._done_on.pop(_ERASING, None)
        task = asyncio.create_task(self._attempt(_ERASING, self._erase, discord.utils.utcnow()))
        self._erasing.add(task)
        task.add_done_callback(self._erasing.discard)

    async def _keep_going(self) -> None:
        # `tasks.loop` sleeps until a time on the wall clock, so a clock that is set back would stall it.
        while True:
            await self._round(discord.utils.utcnow())  # Use the host's clock, as doctor's backup check does.
            await asyncio.sleep(ROUND.total_seconds())

    async def _round(self, now: datetime) -> None:
        todo: dict[str, Callable[[], Awaitable[None]]] = {
            "Erasing the data of servers that removed the bot": self._sweep,
            _ERASING: self._erase,
            "Forgetting long-closed cards": lambda: chores.prune(self._bot.game, self._bot.clock.now()),
            "Clearing away unfinished backups": lambda: asyncio.to_thread(backups.tidy, self._bot.game.database.path),
            "The daily backup": lambda: self._back_up(now.date()),
        }
        failures = [failure for name, chore in todo.items() if (failure := await self._attempt(name, chore, now))]
        told_at = self._bot.told.failure_at
        if failures and (told_at is None or abs(now - told_at) >= QUIET):
            await self._tell_owner(failures, now)

    async def _attempt(self, name: str, chore: Callable[[], Awaitable[None]], now: datetime) -> str | None:
        """Run a chore unless it already succeeded today. If it fails, return a message for the bot's owner."""
        if self._done_on.get(name) == now.date():
            return None
        try:
            await chore()
        except _OfflineError:
            return None
        except (RefusedError, DatabaseFileError) as error:
            log.warning("%s failed, and will be tried again within the hour: %s", name, error)
            return f"{name} failed: {error}"
        except Exception:
            log.exception("%s failed, and will be tried again within the hour.", name)
            return f"{name} failed, for a reason that the log gives."
        self._done_on[name] = now.date()
        return None

    async def _sweep(self) -> None:
        present = await self._servers_present()
        # That request has just synced our clock with Discord's, so a host's wrong date cannot erase data early.
        if erased := await chores.sweep(self._bot.game, present, self._bot.clock.now()):
            log.info("Erased %d campaign(s) of servers that removed the bot %d days ago.", erased, chores.GRACE.days)

    async def _erase(self) -> None:
        await chores.finish_erasing(self._bot.game)

    async def _servers_present(self) -> set[int]:
        """Fetch the ids of the bot's servers. Join events miss a server that added the bot while it was offline."""
        try:
            listed = {guild.id async for guild in self._bot.fetch_guilds(limit=None, with_counts=False)}
        except DELIVERY_FAULTS as error:
            if isinstance(error, discord.HTTPException) and error.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            raise _OfflineError from error
        # A server in an outage is still in the gateway's list, as unavailable.
        return listed | {guild.id for guild in self._bot.guilds}

    async def _back_up(self, today: date) -> None:
        database = self._bot.game.database
        try:
            if made := await asyncio.to_thread(backups.make_daily, database.path, today):
                log.info("Backed up to %s", made)
        except DatabaseFileError:
            with suppress(RefusedError):  # Whatever broke the backup may also break this write.
                await database.write(lambda db: backups.note_failure(db, today))
            raise

    async def _tell_owner(self, failures: list[str], now: datetime) -> None:
        advice = "The bot keeps trying, and says this once a day at most. Run the doctor command where it is hosted."
        try:
            await _message_owner(self._bot, "Harmtrack needs its host", [*failures, advice])
        except DELIVERY_FAULTS as error:
            log.warning("Could not send the bot's owner a direct message about that: %s", error)
        except Exception:
            log.exception("Could not send the bot's owner a direct message about that.")
        else:
            self._bot.told.failure_at = now


async def _message_owner(client: discord.Client, title: str, paragraphs: Iterable[str]) -> None:
    """DM plain text to the application's owner, or to the team's owner if a team owns the application."""
    application = await client.application_info()
    # For a team's application, `owner` is a placeholder user, not a real account.
    owner = (application.team and application.team.owner_id) or application.owner.id
    text = discord.utils.escape_markdown("\n\n".join(paragraphs))
    channel = await client.create_dm(discord.Object(owner))
    await channel.send(embed=discord.Embed(title=title, description=fit(text, _DESCRIPTION_LIMIT)))


@contextmanager
def _put_off_by_a_fault() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        log.warning("Reminders are put off for a few minutes: %s", error)
    except Exception:
        log.exception("Reminders are put off for a few minutes.")


class Reminders(commands.Cog):
    """Checks every few minutes for items that have waited too long, and posts reminders if the campaign wants them."""

    def __init__(self, bot: GameClient) -> None:
        self._bot = bot
        self._rounds: asyncio.Task[None] | None = None

    async def cog_unload(self) -> None:
        if self._rounds:
            self._rounds.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if self._rounds is None:
            self._rounds = asyncio.create_task(self._keep_going())

    async def _keep_going(self) -> None:
        while True:
            with _put_off_by_a_fault():
                for server, campaign in await self._bot.game.database.read(upkeep.with_reminders):
                    with _put_off_by_a_fault():  # One campaign's error must not block the others.
                        await self._remind(server, campaign)
            await asyncio.sleep(REMINDER_ROUND.total_seconds())

    async def _remind(self, server: int, campaign: int) -> None:
        game, now = self._bot.game, self._bot.clock.now()

        def look(table: Table) -> tuple[list[Reminder], set[int]]:
            before = discord.utils.time_snowflake(now - timedelta(hours=table.campaign.remind_after))
            return waiting_view.reminders_due(table, before)

        due, waiting = await game.view(nobody(server, campaign), look)
        note = partial(chores.record_reminders, server=server, campaign_id=campaign)
        for reminder in due:
            ids = {each.item.id for each in reminder.entries}
            await game.tend(partial(note, add=ids, keep=waiting))  # Save first, so a restart cannot resend it.
            try:
                await self._post(server, reminder)
            except DELIVERY_FAULTS as error:
                is_refused = isinstance(error, discord.HTTPException) and error.status < HTTPStatus.TOO_MANY_REQUESTS
                if is_refused:
                    await game.tend(partial(note, add=set(), keep=waiting, unsent_in=reminder.channel or 0))
                else:
                    await game.tend(partial(note, add=set(), keep=waiting - ids))
                # An aiohttp error's text can include a URL, so only its type is logged.
                log.warning("A reminder could not be posted (%s).", error if is_refused else type(error).__name__)

    async def _post(self, server: int, reminder: Reminder) -> None:
        card, guild = waiting.draw_reminder(reminder), self._bot.get_guild(server)
        wants_gm, players = (card.to.pings_gm, card.to.pinged) if card.to else (False, ())
        gm = callers.reachable(reminder.gm, guild, may_ping_any_role=False) if wants_gm else None
        post = Post(card, players, gm if gm and gm.id not in players else None)
        if reminder.channel:
            await self._bot.get_partial_messageable(reminder.channel).send(**post.as_message())
        elif reminder.gm and not reminder.gm.is_role:  # A ping in the channel would show that there is a secret.
            await (await self._bot.create_dm(discord.Object(reminder.gm.id))).send(**post.as_message())
