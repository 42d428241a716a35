"""Play-by-post reminders: pings whoever the game has waited on for too long, once for each overdue item."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from http import HTTPStatus

import discord
from discord.ext import commands

from bot.dispatch import callers
from bot.dispatch.game_client import GameClient
from bot.dispatch.posts import Post
from bot.dispatch.replier import DELIVERY_FAULTS
from bot.engine.errors import RefusedError
from bot.play import reminders
from bot.play.caller import nobody
from bot.play.state.table import Table
from bot.play.views import reminders as overdue
from bot.play.views.reminders import Reminder
from bot.store import upkeep
from bot.ui import reminders as reminder_card

ROUND = timedelta(minutes=5)

log = logging.getLogger(__name__)


@contextmanager
def _put_off_by_a_fault() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        log.warning("Reminders are put off for a few minutes: %s", error)
    except Exception:
        log.exception("Reminders are put off for a few minutes.")


class Reminders(commands.Cog):
    """Checks every few minutes for overdue items in each campaign that has reminders on."""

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
            await asyncio.sleep(ROUND.total_seconds())

    async def _remind(self, server: int, campaign: int) -> None:
        game, now = self._bot.game, self._bot.clock.now()

        def look(table: Table) -> tuple[list[Reminder], set[int]]:
            before = discord.utils.time_snowflake(now - timedelta(hours=table.campaign.remind_after))
            return overdue.due(table, before), overdue.waiting(table)

        due, waiting = await game.view(nobody(server, campaign), look)
        note = partial(reminders.note, server=server, campaign_id=campaign)
        for reminder in due:
            ids = {each.id for each in reminder.overdue}
            await game.tend(partial(note, add=ids, keep=waiting))  # Save first, so a restart cannot resend it.
            try:
                await self._post(server, reminder)
            except DELIVERY_FAULTS as error:
                is_refused = isinstance(error, discord.HTTPException) and error.status < HTTPStatus.TOO_MANY_REQUESTS
                if is_refused:
                    await game.tend(partial(note, add=set(), keep=waiting, unsent_in=reminder.channel))
                else:
                    await game.tend(partial(note, add=set(), keep=waiting - ids))
                # An aiohttp error's text can include a URL, so only its type is logged.
                log.warning("A reminder could not be posted (%s).", error if is_refused else type(error).__name__)

    async def _post(self, server: int, reminder: Reminder) -> None:
        card, guild = reminder_card.draw(reminder), self._bot.get_guild(server)
        wants_gm, players = (card.to.pings_gm, card.to.pinged) if card.to else (False, ())
        gm = callers.reachable(reminder.gm, guild, may_ping_any_role=False) if wants_gm else None
        post = Post(card, players, gm if gm and gm.id not in players else None)
        await self._bot.get_partial_messageable(reminder.channel).send(**post.as_message())
