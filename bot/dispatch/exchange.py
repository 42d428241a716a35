"""One interaction being served: its trips to `play`, and its reply."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.dispatch import presses
from bot.dispatch.callers import caller_of, has_bot, reachable
from bot.dispatch.game_client import Interaction
from bot.dispatch.replier import Replier
from bot.play import buttons, campaign_repairs, untold
from bot.play.game import UseCase
from bot.play.report import Prompt, Report
from bot.play.table import Table
from bot.ui import boards, controls, prompts, summaries
from bot.ui.cards import Card, notice

T = TypeVar("T")
_DISCREET = "Done. This reply is private because the command's options give away a hidden NPC."


class Exchange:
    """Made for each command, press and form. `campaign` is the one that a control names."""

    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.client = interaction.client
        self.replier = Replier(interaction, self.client.clock.age(interaction))
        self.campaign: int | None = None
        self.committed = False
        self.may_be_gm = False  # Without the bot as a member, a role named GM cannot be seen.
        self._notices: list[str] = []
        self._untold: list[Prompt] = []
        self._discreet = False

    @property
    def on_private_message(self) -> bool:
        """Whether the message that was pressed is one that only the presser sees."""
        return self.interaction.message is not None and self.interaction.message.flags.ephemeral

    async def view(self, view: Callable[[Table], T]) -> T:
        """Run something that only looks, off the event loop."""

        def look(table: Table) -> T:
            self._notices, self.may_be_gm = campaign_repairs.repair(table), table.is_gm
            seen = view(table)
            self._untold, self._discreet = untold.prompts(table), table.report.discreet
            return seen

        return await self.client.game.view(caller_of(self.interaction, self.campaign), look)

    async def act(self, use_case: UseCase) -> Report:
        """Run a use case, and return once it is committed."""
        caller = caller_of(self.interaction, self.campaign)
        await self.replier.require_awaited()
        report = await self.client.game.act(caller, use_case)
        self.committed, self._notices, self.may_be_gm = True, report.notices, report.for_gm
        self._untold, self._discreet = [], report.discreet
        if report.board:
            self.client.boards.changed(caller.server, report.campaign, report.board.old)
        return report

    async def show(self, draw: Callable[[Table], Card]) -> None:
        """Reply with something that only looks."""
        await self.send([await self.view(draw)])

    async def report(self, use_case: UseCase, edit: Card | None = None) -> None:
        """Run a use case, and reply with its summary."""
        await self.send(self.summary(await self.act(use_case)), edit)

    async def confirm(self, use_case: UseCase) -> None:
        """Do what a confirmation asked about, and close it."""
        await self.report(use_case, Card("Confirmed.", items=[]))

    async def use_up(self, offer: controls.Offer, use_case: UseCase) -> None:
        """Do what a one-time button is for, and take it off its message."""

        def spending(table: Table) -> None:
            buttons.spend(table, offer.origin, offer.token)
            use_case(table)

        await self.report(spending, presses.retired(self.interaction))

    def summary(self, report: Report) -> list[Card]:
        """Draw a report, and the prompts that it raised."""
        drawn = summaries.draw(report, self.interaction.user.display_name)
        return drawn + [self.prompt(prompt) for prompt in report.prompts]

    def prompt(self, prompt: Prompt, *, dismissible: bool = False) -> Card:
        """Draw a prompt, with a ping for whoever has to answer."""
        return prompts.draw(prompt, reachable(prompt.who, self.interaction), dismissible=dismissible)

    async def send(self, cards: Sequence[Card], edit: Card | None = None) -> None:
        """Reply, and add anything that the caller alone should be told."""
        notices, self._notices = self._notices, []
        cards = [*cards, *self._invite()]
        if notices:
            cards.append(notice("\n".join(notices)))
        if unseen := self._untold:
            self._untold = []
            cards += [
                card for card in map(self.prompt, unseen) if all(card.content != other.content for other in cards)
            ]
        if self._discreet and self.interaction.message is None:
            # Anyone can read the options behind a first reply that is public.
            first = next((card for card in cards if card.private), None) or notice(_DISCREET)
            cards = [first, *(card for card in cards if card is not first)]
        await self.replier.send(cards, edit, committed=self.committed)
        if unseen:
            await self.client.game.tend(lambda db: untold.forget(db, self.interaction.guild_id or 0, unseen))

    def _invite(self) -> list[Card]:
        """Tell a GM, once in each run, if their server has the commands but not the bot."""
        told = (self.interaction.guild_id or 0, self.interaction.user.id)
        if not self.may_be_gm or has_bot(self.interaction) or told in self.client.invited:
            return []
        self.client.invited.add(told)
        return [boards.invitation(self.interaction.application_id)]
