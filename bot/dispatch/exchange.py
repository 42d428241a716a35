"""One interaction being served: its trips to `play`, and its reply."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.dispatch import presses
from bot.dispatch.callers import caller_of, has_bot, reachable
from bot.dispatch.game_client import Interaction
from bot.dispatch.replier import Replier
from bot.engine.errors import RefusedError
from bot.play import buttons, campaign_repairs, untold, waiting
from bot.play.card_keys import Key
from bot.play.game import UseCase
from bot.play.report import Prompt, Report, Who
from bot.play.table import Table
from bot.store import upkeep
from bot.ui import boards, controls, live, replies, sheets, summaries
from bot.ui import waiting as waiting_card
from bot.ui.cards import Card, notice

T = TypeVar("T")
Redraw = Callable[[Table], Card | None]
_DISCREET = "Done. This reply is private because the command's options give away a hidden NPC."


class Exchange:
    """Made for each command, press and form."""

    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.client = interaction.client
        self.replier = Replier(interaction, self.client.clock.age(interaction))
        self.campaign: int | None = None  # The one that a control names, or that was found for the channel.
        self.redraw: Redraw | None = None  # Draws the pressed message afresh. Any reply then corrects it.
        self.committed = False
        self.may_be_gm = False  # Without the bot as a member, a role named GM cannot be seen.
        self._notices: list[str] = []
        self._untold: list[Prompt] = []
        self._discreet = False
        self._gm: Who | None = None
        self._drawn_after: int | None = None

    @property
    def on_private_message(self) -> bool:
        """Whether the message that was pressed is one that only the presser sees."""
        return self.interaction.message is not None and self.interaction.message.flags.ephemeral

    def is_on(self, key: Key) -> None:
        """Say which live card was pressed."""
        private = self.on_private_message
        self.redraw = lambda table: live.draw(table, key, private=private)

    def is_on_sheet(self, character: int, *, own: bool) -> None:
        """Say whose sheet was pressed."""
        self.redraw = lambda table: sheets.sheet(table, character, private=self.on_private_message, own=own)

    def is_on_list(self, scope: int, *, chosen: int = 0, number: int = 0) -> None:
        """Say that a private list of what waits was pressed, and which of its items or pages to show next."""
        self.redraw = lambda table: waiting_card.draw(
            waiting.page(table, waiting.items(table, scope), scope, chosen, number)
        )

    async def ask(self, picker: Card, control: controls.Paged) -> None:
        """Show a private picker, or turn the page of the one that was pressed."""
        if control.turning:
            self.redraw = None
            await self.send([], picker)
        else:
            await self.send([picker])

    async def view(self, view: Callable[[Table], T]) -> T:
        """Run something that only looks, off the event loop."""

        def look(table: Table) -> T:
            self._notices, self.may_be_gm = campaign_repairs.repair(table), table.is_gm
            seen = view(table)
            self._untold, self._discreet = untold.prompts(table), table.report.discreet
            return seen

        return await self.client.game.view(caller_of(self.interaction, self.campaign), look)

    async def draw(self, draw: Callable[[Table], T]) -> T:
        """Run a view that draws live cards, and note what is needed to send and to follow them."""

        def look(table: Table) -> T:
            self.may_be_gm |= table.is_gm
            self.campaign = table.id if table.snapshot.here else None
            self._note_drawing(table)
            return draw(table)

        return await self.client.game.view(caller_of(self.interaction, self.campaign), look)

    async def act(self, use_case: UseCase, *, then: Callable[[Table], None] | None = None) -> Report:
        """Run a use case, and return once it is committed."""
        caller = caller_of(self.interaction, self.campaign)
        await self.replier.require_awaited()
        report = await self.client.game.act(caller, use_case, then=then)
        self.committed, self._notices, self.may_be_gm = True, report.notices, report.for_gm
        self._untold, self._discreet, self.campaign = [], report.discreet, report.campaign
        if self.interaction.app_permissions.view_channel:
            self.client.keeper.reached(caller.server, report.campaign)
        if report.cards_behind:
            self.client.keeper.changed(caller.server, report.campaign)
        return report

    async def show(self, draw: Callable[[Table], Card]) -> None:
        """Reply with something that only looks."""
        await self.send([await self.view(draw)])

    async def report(self, use_case: UseCase, edit: Card | None = None, *, shown_on: Key | None = None) -> Report:
        """Run a use case, and reply with its summary and the cards that it opens.

        What went onto the live card `shown_on` as a line is not told again.
        """
        actor, pressed = self.interaction.user.display_name, not self.on_private_message
        if self.on_private_message and not self.interaction.app_permissions.view_channel:
            shown_on = None  # That card may be out of reach, and the table would never hear.
        with_live_cards: list[Card] | None = None

        def draw(table: Table) -> None:
            nonlocal with_live_cards
            done = table.report
            if done.prompts or done.opens or done.offers or done.wakes_gm or shown_on:
                self._note_drawing(table)
                with_live_cards = replies.draw(table, done, actor, shown_on, pressed=pressed)

        report = await self.act(use_case, then=draw)
        await self.send(summaries.draw(report, actor) if with_live_cards is None else with_live_cards, edit)
        return report

    async def confirm(self, use_case: UseCase) -> Report:
        """Do what a confirmation asked about, and close it."""
        return await self.report(use_case, Card("Confirmed.", items=[]))

    async def use_up(self, offer: controls.Offer, use_case: UseCase) -> None:
        """Do what a one-time button is for, and take it off its message."""

        def spending(table: Table) -> None:
            buttons.spend(table, offer.origin, offer.token)
            use_case(table)

        await self.report(spending, presses.retired(self.interaction))

    async def send(self, cards: Sequence[Card], edit: Card | None = None) -> None:
        """Reply, correct the pressed message, and add anything that the caller alone should be told."""
        redraw, self.redraw = self.redraw, None
        if redraw and (fresh := await self._fresh(redraw)):
            edit = None if cards and not self.committed and presses.shows(self.interaction, fresh) else fresh
        unseen, self._untold = self._untold, []
        cards = [*cards, *self._invite()]
        if unseen and not any(card.lists_waiting for card in cards):
            cards.append(await self.draw(lambda table: replies.for_gm(table, unseen)))
        notices, self._notices = self._notices, []
        cards = [self._addressed(card) for card in replies.with_notices(cards, notices)]
        if self._discreet and self.interaction.message is None:
            # Anyone can read the options behind a first reply that is public.
            first = next((card for card in cards if card.private), None) or notice(_DISCREET)
            cards = [first, *(card for card in cards if card is not first)]
        sent, server = await self.replier.send(cards, edit, committed=self.committed), self.interaction.guild_id or 0
        if self.campaign and (followed := [each for each in sent if each.card.live and not each.card.private]):
            await self.client.keeper.record(server, self.campaign, self._drawn_after, followed)
        if unseen:
            await self.client.game.tend(lambda db: untold.forget(db, server, unseen))

    def _note_drawing(self, table: Table) -> None:
        self._gm = table.gm_to_ping()
        self._drawn_after = self._drawn_after or upkeep.newest_action(table.db, table.id)

    async def _fresh(self, redraw: Redraw) -> Card | None:
        """Draw the pressed message again, unless what it showed is gone or has been hidden since."""
        try:
            card = await self.draw(redraw)
        except RefusedError:
            return None
        return card if card and (self.on_private_message or not card.private) else None

    def _addressed(self, card: Card) -> Card:
        """Put the GM's ping on a card that is for them. A GM is never pinged by their own action."""
        if self.may_be_gm or card.private:
            return replace(card, pings=[who for who in card.pings if who.id != self.interaction.user.id])
        if card.wants_gm and (gm := reachable(self._gm, self.interaction)):
            return replace(card, pings=[*card.pings, gm], greeting=gm.mention)
        return card

    def _invite(self) -> list[Card]:
        """Tell a GM, once in each run, if their server has the commands but not the bot."""
        told = (self.interaction.guild_id or 0, self.interaction.user.id)
        if not self.may_be_gm or has_bot(self.interaction) or told in self.client.invited:
            return []
        self.client.invited.add(told)
        return [boards.invitation(self.interaction.application_id)]
