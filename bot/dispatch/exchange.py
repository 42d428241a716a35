"""The Exchange class, which runs one interaction's reads and writes and sends its reply."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from bot.dispatch import presses, replies
from bot.dispatch.callers import caller_of, has_bot
from bot.dispatch.client import Interaction
from bot.dispatch.forms import Declaration, Draft, Form
from bot.dispatch.presses import Press, RedrawError
from bot.dispatch.replier import Replier
from bot.dispatch.replies import Followed, Reply
from bot.engine.audience import PUBLIC
from bot.engine.errors import RefusedError
from bot.play.answers import WhichError
from bot.play.caller import Caller
from bot.play.errors import StaleError
from bot.play.finish import remarks
from bot.play.game import UseCase
from bot.play.lookup import reach
from bot.play.state.records import CardKind
from bot.play.state.report import Report
from bot.play.state.table import Table
from bot.store import upkeep
from bot.ui import boards, controls, pickers, waiting
from bot.ui.cards import Buttons, Card, button

T = TypeVar("T")
Draw = Callable[[Table], Card]
Redraw = Callable[[Table], Card | None]

_CARDS_MISSING = "Its cards could not be drawn just now. /pending has whatever waits."


class SavedButNotShownError(Exception):
    """The reply failed after the action was committed, so the user must not be told that nothing changed."""


@dataclass(frozen=True)
class Exchange:
    """The context of one command, press or form. Most handlers end with one call to `act`, `show` or `form`."""

    interaction: Interaction
    replier: Replier
    press: Press | None = None
    redraw: Redraw | None = None  # Redraws the pressed message, so that any reply also updates it.
    draft: Draft | None = None  # The refused form that Try again is opening.
    place: tuple[int, int, bool] | None = None  # (channel, parent, is private thread), to act somewhere else.

    @cached_property
    def caller(self) -> Caller:
        caller = caller_of(self.interaction, (self.press.control.campaign or None) if self.press else None)
        if self.place:
            caller = replace(caller, channel=self.place[0], parent=self.place[1], in_private_thread=self.place[2])
        return caller

    async def view(self, view: Callable[[Table], T]) -> T:
        """Run `view` on the database's read-only thread and return its result. Send no reply."""
        return await self.interaction.client.game.view(self.caller, view)

    async def act(self, use_case: UseCase, edit: Card | Buttons | None = None) -> Report:
        """Run a use case, commit it, and reply with its summaries and cards. Apply `edit` to the pressed message."""
        client, caller = self.interaction.client, self.caller
        if self.press:
            if self.press.message in client.cancelled:
                raise StaleError("That was cancelled first, so nothing changed.")
            use_case = self.press.counted(use_case)
            edit = edit or presses.edit_after_press(self.interaction, self.press.control)
        await self.replier.require_awaited()
        report = await client.game.act(caller, use_case)
        try:
            if self.interaction.app_permissions.view_channel:
                client.keeper.reached(caller.channel)
            if report.cards.behind:
                client.keeper.changed(caller.server, report.campaign)
            await self._deliver(await self._reply_to(report, edit))
        except Exception as error:
            raise SavedButNotShownError from error
        return report

    async def confirm(self, use_case: UseCase) -> Report:
        """Run a use case for a confirmation button, and replace the prompt with "Confirmed." and no buttons."""
        return await self.act(use_case, Buttons(content="Confirmed."))

    async def use_up(self, control: controls.SingleUse, use_case: UseCase) -> None:
        """Run a use case for a single-use button, record the button as used, and remove it from its message."""

        def spending(table: Table) -> None:
            reach.spend(table, control.origin, control.token)
            use_case(table)

        await self.act(spending)

    async def act_for_whom(self, use_case: UseCase, control: controls.Paged) -> None:
        """Run a use case for a button that anyone may press. If several characters could act, ask the user which."""
        try:
            await self.act(use_case, Card("Done.") if presses.is_private(self.interaction) else None)
        except WhichError as which:
            await self.ask_which(which, control)

    async def ask_which(self, which: WhichError, control: controls.Paged) -> None:
        await self.ask(pickers.ask(str(which), control, list(map(pickers.option_for, which.among))), control)

    async def ask(self, picker: Card, control: controls.Paged) -> None:
        """Show a menu card privately. When turning its pages, or coming from /pending, replace the pressed message."""
        on_list = controls.list_of(control)
        if on_list:
            back = button("Back", controls.WaitingPage(control.campaign, on_list, 0, turning=True))
            picker = replace(picker, items=[*picker.items, back])
        await (self._deliver(Reply(edit=picker)) if control.turning or on_list else self.send([picker]))

    async def form(self, declaration: Declaration, control: controls.Control) -> None:
        """Open the form that `declaration` defines. If this interaction is that form's submission, run its use case."""

        def submit(table: Table) -> None:
            form = Form(table, presses.filled_in(self.interaction))
            form.submit(declaration(form), presses.custom_id(self.interaction))

        if presses.is_form(self.interaction):
            await self.act(submit, Buttons() if presses.is_retry(self.interaction) else None)
        else:
            await self.open_form(declaration, control, presses.picked_value(self.interaction))

    async def open_form(self, declaration: Declaration, control: controls.Control, picked: str | None = None) -> None:
        """Open a form. If a menu has more choices than a form allows, first ask for that choice in a message."""
        draft = self.draft if self.draft and self.draft.typed else None  # With no text to keep, it opens afresh.

        def declared(table: Table) -> tuple[Form, str]:
            declaration(form := Form(table, picked=picked, draft=draft))
            if self.press:
                self.press.require_meaning(table)
            return form, form.checksums()

        form, checksums = await self.view(declared)
        if form.pick_first and isinstance(control, controls.Paged):
            await self.ask(pickers.ask(form.pick_first.question, control, form.pick_first.options), control)
        else:
            await self.replier.open_form(form.modal(control, checksums, is_retry=bool(self.draft)))
            if presses.is_pick(self.interaction):  # Clear the pick, or picking it again would send nothing.
                await self.replier.edit_later(presses.renewed(self.interaction))

    async def show(self, draw: Draw, *, in_place: bool = False, lists_waiting: bool = False) -> None:
        """Reply with a card, without running an action. If `in_place` is True, the card replaces the pressed message.

        Also deliver the caller's unread secrets, and warn of campaign problems such as a deleted GM role.
        Pass `lists_waiting` if the card already lists the waiting questions, so that no second list is sent.
        """

        def look(table: Table) -> tuple[Reply, int, remarks.Delivered]:
            remarks.repair_campaigns(table)
            card, new = draw(table), remarks.deliver_unseen(table)
            asked = [replies.for_gm(table, new.prompts)] if new.prompts and not lists_waiting else []
            asked += [waiting.draw_news(table.id, new.news)] if new.news else []
            reply = Reply(asked, card, table.report) if in_place else Reply([card, *asked], report=table.report)
            return self._completed(table, reply), table.id, new

        reply, campaign, new = await self.view(look)
        await self._deliver(reply)
        if new:
            await self.interaction.client.game.tend(
                lambda db: remarks.mark_delivered(db, self.caller.server, campaign, new)
            )

    async def post(self, draw: Callable[[Table], Sequence[Card]]) -> None:
        """Reply with cards without running an action, as when reposting a live card. Reject a repeated press."""
        reposted = self.interaction.client.reposted
        if self.press and self.press.key in reposted:
            raise RedrawError(self.press.control.if_repeated)
        edit = presses.renewed(self.interaction) if self.press else None

        def look(table: Table) -> Reply:
            reply = self._completed(table, Reply(draw(table), None, table.report))
            return replace(reply, edit=reply.edit or edit)

        reply = await self.view(look)
        if self.press:
            reposted.append(self.press.key)
        await self._deliver(reply)

    async def send(self, cards: Sequence[Card], edit: Card | Buttons | None = None, *, invite: bool = False) -> None:
        reply = Reply([*cards, *self._invitation()] if invite else cards, edit)
        if self.redraw:
            with suppress(RefusedError):
                reply = await self.view(lambda table: self._completed(table, reply))
        await self._deliver(reply)

    async def _reply_to(self, report: Report, edit: Card | Buttons | None) -> Reply:
        interaction, actor = self.interaction, self.interaction.user.display_name
        on_it = self.press and isinstance(self.press.control, controls.ChasePress)
        # A Chase's card also takes rolls that are made from other cards, which must not be overwritten with it.
        is_chase = report.cards.updates and report.cards.updates.kind is CardKind.CHASE
        pressed = bool(on_it or not is_chase) and not presses.is_private(interaction)
        in_reach = interaction.app_permissions.view_channel

        def draw(table: Table) -> Reply:
            cards = replies.with_cards(table, report, actor, pressed=pressed, in_reach=in_reach)
            return self._completed(table, Reply(cards, edit, report, committed=True))

        if self.redraw or replies.has_cards(report):
            with suppress(RefusedError):  # The campaign cannot be read just now, and the summaries need no query.
                return await interaction.client.game.view(replace(self.caller, campaign=report.campaign), draw)
            report.remarks[_CARDS_MISSING] = PUBLIC
        return Reply(replies.summarise(report, actor), edit, report, committed=True)

    def _completed(self, table: Table, reply: Reply) -> Reply:
        """Return `reply` with an edit that redraws the pressed message, and with its `followed` field filled in."""
        if fresh := self._redrawn(table):
            may_stay = reply.cards and not (reply.committed or presses.is_pick(self.interaction))
            reply = replace(reply, edit=None if may_stay and presses.shows(self.interaction, fresh) else fresh)
        drawn = [*reply.cards, *filter(None, [fresh])]
        drawn_after = upkeep.newest_action(table.db, table.id) if any(c.live and not c.private for c in drawn) else None
        return replace(reply, followed=Followed(table.id, table.gm_to_ping(), drawn_after))

    def _redrawn(self, table: Table) -> Card | None:
        """Redraw the pressed message. Return None if what it showed has since been deleted or hidden."""
        with suppress(RefusedError):
            card = self.redraw(table) if self.redraw else None
            if card and (presses.is_private(self.interaction) or not card.private):
                return card
        return None

    async def _deliver(self, reply: Reply) -> None:
        interaction, report, followed = self.interaction, reply.report, reply.followed
        is_gm, wake_gm = bool(report and report.viewer.is_gm), bool(report and report.cards.wake_gm)
        cards = replies.with_notices([*reply.cards, *(self._invitation() if is_gm else ())], report)
        if report and report.names_a_secret and interaction.message is None:
            cards = replies.private_first(cards)
        gm = followed.gm if followed else None
        addressed = replies.addressed(cards, interaction, gm, is_gm=is_gm, acted=reply.committed, wake_gm=wake_gm)
        edit = presses.renewed(interaction) if reply.edit is None and presses.is_pick(interaction) else reply.edit
        sent = await self.replier.send(addressed, edit, committed=reply.committed)
        if followed and sent:
            await interaction.client.keeper.record(self.caller.server, followed.campaign, followed.drawn_after, sent)

    def _invitation(self) -> list[Card]:
        """Return a card with the invite link if the bot is not in the server. Each user gets it once per server."""
        interaction = self.interaction
        told = (interaction.guild_id or 0, interaction.user.id)
        if has_bot(interaction) or told in interaction.client.invited:
            return []
        interaction.client.invited.add(told)
        return [boards.invitation(interaction.application_id)]
