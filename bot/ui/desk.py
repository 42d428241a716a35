"""Where every command, press and form comes in: admission, the trip to `play`, and the one error handler."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import discord
from discord.ext import commands

from bot.engine.errors import RefusedError
from bot.play import mending
from bot.play.errors import AlreadyAppliedError, StaleError, UndoRefusedError
from bot.play.flood import Flood
from bot.play.game import Game, UseCase
from bot.play.report import Prompt, Report
from bot.play.table import Table
from bot.ui import controls, presses, prompts, summaries
from bot.ui.board import BoardKeeper, invitation
from bot.ui.callers import caller_of, has_bot, reachable
from bot.ui.cards import Card, button, notice
from bot.ui.clock import DiscordClock
from bot.ui.replier import Replier, TooLateError

T = TypeVar("T")
log = logging.getLogger(__name__)


class GameClient(commands.AutoShardedBot):
    """A Discord client with a game behind it."""

    def __init__(self, game: Game, board_gap: float, **options: Any) -> None:  # noqa: ANN401
        self.clock = DiscordClock()
        super().__init__(command_prefix=(), help_command=None, http_trace=self.clock.trace(), **options)
        self.game = game
        self.boards = BoardKeeper(self, game, board_gap)
        self.flood = Flood()
        self.serving: set[asyncio.Task[Any]] = set()
        self.stopping = False
        self.invited: set[tuple[int, int]] = set()  # Each server and GM that has been given the invite link.


Interaction = discord.Interaction[GameClient]


class Exchange:
    """One interaction being served."""

    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.replier = Replier(interaction, interaction.client.clock.age(interaction))
        self.campaign: int | None = None
        self.committed = False
        self._notices: list[str] = []
        self._for_gm = False

    @property
    def on_private_message(self) -> bool:
        """Whether the message that was pressed is one that only the presser sees."""
        return self.interaction.message is not None and self.interaction.message.flags.ephemeral

    async def look(self) -> Table:
        """Load the caller's campaign to read from."""
        table = await self.interaction.client.game.look(caller_of(self.interaction, self.campaign))
        self._notices, self._for_gm = mending.mend(table), table.is_gm
        return table

    async def read(self, view: Callable[[Table], T]) -> T:
        """Run a view that makes queries of its own."""
        return await self.interaction.client.game.read(caller_of(self.interaction, self.campaign), view)

    async def act(self, use_case: UseCase) -> Report:
        """Run a use case, and return once it is committed."""
        client, caller = self.interaction.client, caller_of(self.interaction, self.campaign)
        await self.replier.require_awaited()
        report = await client.game.act(caller, use_case)
        self.committed, self._notices, self._for_gm = True, report.notices, report.for_gm
        if report.moves_board:
            client.boards.changed(caller.server, report.campaign)
        return report

    async def report(self, use_case: UseCase) -> None:
        """Run a use case, and reply with its summary."""
        await self.send(self.summary(await self.act(use_case)))

    def summary(self, report: Report) -> list[Card]:
        """Draw a report, and the prompts that it raised."""
        return summaries.draw(report, self.interaction.user.display_name) + [
            self.prompt(prompt) for prompt in report.prompts
        ]

    def prompt(self, prompt: Prompt, *, dismissible: bool = False) -> Card:
        """Draw a prompt, with a ping for whoever has to answer."""
        return prompts.draw(prompt, reachable(prompt.who, self.interaction), dismissible=dismissible)

    async def send(self, cards: Sequence[Card], edit: Card | None = None) -> None:
        """Reply, and add anything that the caller alone should be told."""
        notices, self._notices = self._notices, []
        await self.replier.send([*cards, *map(notice, notices), *self._invite()], edit, committed=self.committed)

    def _invite(self) -> list[Card]:
        """Tell a GM, once in each run, if their server has the commands but not the bot."""
        client, told = self.interaction.client, (self.interaction.guild_id or 0, self.interaction.user.id)
        if not self._for_gm or has_bot(self.interaction) or told in client.invited:
            return []
        client.invited.add(told)
        return [invitation(self.interaction)]


async def serve(interaction: Interaction, work: Callable[[Exchange], Awaitable[None]]) -> None:
    """Do an interaction's work, and turn whatever goes wrong into a private reply."""
    client, exchange, task = interaction.client, Exchange(interaction), asyncio.current_task()
    try:
        if client.stopping:
            raise RefusedError("The bot is stopping, so nothing changed. Try again when it is back.")
        if task:
            client.serving.add(task)
            task.add_done_callback(client.serving.discard)
        client.flood.admit(interaction.user.id)
        await work(exchange)
    except AlreadyAppliedError:
        log.info("Interaction %d was delivered again, and was not applied again.", interaction.id)
    except TooLateError:
        log.info("Interaction %d arrived after Discord had given up on it, and was not applied.", interaction.id)
    except Exception as error:  # noqa: BLE001
        card, edit = _explain(exchange, error)
        if not client.is_closed():
            await exchange.send([card], edit)
    finally:
        exchange.replier.close()


async def act(interaction: Interaction, use_case: UseCase) -> None:
    """Serve a command that changes something, and show its summary."""
    await serve(interaction, lambda exchange: exchange.report(use_case))


async def show(interaction: Interaction, draw: Callable[[Table], Card]) -> None:
    """Serve a command that only looks."""

    async def work(exchange: Exchange) -> None:
        await exchange.send([draw(await exchange.look())])

    await serve(interaction, work)


def _explain(exchange: Exchange, error: Exception) -> tuple[Card, Card | None]:
    """Give the private reply for an error, and any edit that the pressed message needs."""
    if isinstance(error, StaleError):
        current = error.current and exchange.prompt(error.current)
        edit = Card(current.content, items=current.items) if current else presses.retired(exchange.interaction)
        return notice(str(error)), edit
    if isinstance(error, UndoRefusedError) and (offer := error.offer):
        control = controls.UndoThrough(offer.campaign, offer.action, offer.through)
        return notice(str(error), [button(offer.label, control, discord.ButtonStyle.danger)]), None
    if isinstance(error, RefusedError):
        return notice(str(error)), None
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s.", reference, exc_info=error)
    state = (
        "That was saved and is in /history, but showing it failed"
        if exchange.committed
        else "Something went wrong, and nothing changed"
    )
    return notice(f"{state}. Whoever hosts the bot can find the cause in its log, under {reference}."), None
