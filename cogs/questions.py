"""/pending, and the buttons that answer a question."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.dispatch import presses, replies, serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange, Redraw
from bot.dispatch.forms import Declaration, Form, numbers, parse_int, terms
from bot.dispatch.serving import on_press
from bot.engine import downtime
from bot.engine.errors import RefusedError
from bot.engine.terms import Approach
from bot.keeper import follower
from bot.play import answers, scenes, transfer
from bot.play.answers import WhichError
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.lookup import roster
from bot.play.state.records import CardKind, Key, Shortlist
from bot.play.state.table import Table
from bot.play.views import live, waiting
from bot.text import questions, wording
from bot.ui import controls
from bot.ui import waiting as waiting_card
from bot.ui.cards import Buttons, Card
from cogs import fields, pages
from cogs.options import OwnList, described
from cogs.screen_forms import SCREEN_FORMS

_NO_PENALTY = "none"


def _question_card(
    control: controls.Answer | controls.Describe | controls.GmAction, interaction: Interaction
) -> Redraw:
    """Redraw a question's card or, if the question was answered from a /pending list, that list."""

    def card(table: Table) -> Card | None:
        key = live.key_of_question(table, control.question)
        return key and follower.draw_live_card(table, key)

    return pages.waiting_list(control.shortlist, control.question) if presses.is_private(interaction) else card


def _downtime_card(control: controls.SomethingElse, interaction: Interaction) -> Redraw | None:
    return pages.redraw_if_public(Key(CardKind.DOWNTIME, control.downtime), interaction)


def _card_holds(control: controls.CardPress, interaction: Interaction, table: Table) -> bool:
    return not answers.has_answered_since(table, Key.parse(control.card), control.shown, presses.picked(interaction))


class Questions(commands.Cog):
    @app_commands.command()
    @described(character="Who, if not everyone that you can answer for")
    async def pending(self, interaction: Interaction, character: OwnList | None = None) -> None:
        """See privately what is waiting for you. A GM sees everything."""

        def draw(shortlist: Shortlist, table: Table) -> Card:
            whose = {each.id for each in roster.all_controlled(table, character)} if character else None
            found = [each for each in waiting.items(table, Shortlist()) if not whose or whose & set(each.about)]
            return waiting_card.draw(waiting.page(table, found, shortlist))

        async def work(exchange: Exchange) -> None:
            shortlist = await _shortlist(exchange, character) if character else Shortlist()
            await exchange.show(partial(draw, shortlist), lists_waiting=True)

        await serving.serve(interaction, work)

    @on_press(_question_card)
    async def _answer(self, control: controls.Answer, exchange: Exchange) -> None:
        await exchange.act(lambda table: answers.answer(table, control.question, control.step, control.choice))

    @on_press(_question_card)
    async def _describe(self, control: controls.Describe, exchange: Exchange) -> None:
        await exchange.form(partial(_describe_form, control), control)

    @on_press(_question_card)
    async def _gm_action(self, control: controls.GmAction, exchange: Exchange) -> None:
        await exchange.form(partial(_gm_action_form, control), control)

    @on_press(pages.redraw_shared_card, _card_holds)
    async def _on_a_shared_card(self, control: controls.CardPress, exchange: Exchange) -> None:
        key, picked = Key.parse(control.card), presses.picked(exchange.interaction)
        if control.choice not in (downtime.ELSE, questions.DESCRIBE, *questions.GM_ACTIONS):
            await exchange.act_for_whom(lambda table: answers.press_shared(table, key, control.choice, picked), control)
            return

        def form_for(table: Table) -> tuple[Declaration, controls.Control]:
            if control.choice == downtime.ELSE:
                other = controls.SomethingElse(control.campaign, answers.resting(table, key, picked).id, key.id)
                return partial(_something_else_form, other), other
            question = answers.prompt_for(table, key, picked).question
            if control.choice == questions.DESCRIBE:
                describe = controls.Describe(control.campaign, question.id, question.step)
                return partial(_describe_form, describe), describe
            act = controls.GmAction(control.campaign, question.id, control.choice)
            return partial(_gm_action_form, act), act

        try:
            await exchange.open_form(*await exchange.view(form_for))
        except WhichError as which:
            await exchange.ask_which(which, control)

    @on_press(_downtime_card)
    async def _something_else(self, control: controls.SomethingElse, exchange: Exchange) -> None:
        await exchange.form(partial(_something_else_form, control), control)

    @on_press()
    async def _more_of_a_card(self, control: controls.CardPage, exchange: Exchange) -> None:
        key = Key.parse(control.card)
        await exchange.show(lambda table: follower.draw_live_card(table, key, private=True, number=control.number))

    @on_press()
    async def _waiting_for(self, control: controls.WaitingFor, exchange: Exchange) -> None:
        def draw(table: Table) -> Card:
            return replies.what_waits(table, Shortlist("character", roster.controlled(table, control.character).id))

        await exchange.show(draw, lists_waiting=True)

    @on_press()
    async def _turn_the_list(self, control: controls.WaitingPage, exchange: Exchange) -> None:
        draw = pages.waiting_list(control.shortlist, presses.picked(exchange.interaction) or 0, control.number)
        await exchange.send([], await exchange.view(draw))

    @on_press(lambda control, _: pages.waiting_list(control.shortlist, control.item))
    async def _nudge(self, control: controls.Nudge, exchange: Exchange) -> None:
        await exchange.post(lambda table: [follower.draw_live_card(table, waiting.to_nudge(table, control.item))])

    @on_press()
    async def _cancel(self, control: controls.Cancel, exchange: Exchange) -> None:
        if message := exchange.interaction.message:
            beside = presses.custom_ids(exchange.interaction)
            await exchange.view(lambda table: presses.require_unconfirmed(table, message.id, beside))
            exchange.interaction.client.cancelled.append(message.id)
        if control.upload:
            await exchange.interaction.client.game.tend(
                lambda db: transfer.discard_upload(db, control.campaign, control.upload)
            )
        await exchange.send([], Buttons(content="Cancelled. Nothing changed."))


async def _shortlist(exchange: Exchange, named: str) -> Shortlist:
    """Return a /pending filter for the `named` characters, or for everyone if the filter cannot be saved.

    A filter on several characters has to be saved, because its buttons carry only one id.
    """
    campaign, (shortlist, selection) = await exchange.view(lambda table: (table.id, waiting.shortlist_of(table, named)))
    try:
        if selection:
            await exchange.interaction.client.game.tend(lambda db: waiting.keep(db, campaign, selection))
    except RefusedError:
        return Shortlist()
    return shortlist


def _describe_form(control: controls.Describe, form: Form) -> UseCase:
    """Ask for a description of a Wound, Scar or Instability. If the question is a call, ask which dice to roll."""
    table = form.table
    prompt = answers.open_question(table, control.question, control.step)
    if prompt.question.own_dice:
        form.title, rolled = f"Roll: {prompt.character.name}", fields.own_dice(form, prompt.character)
        return lambda table: answers.roll_own_dice(table, control.question, *rolled)
    if (lasting := prompt.held) is None:
        raise StaleError
    form.title, has = f"{lasting.name}: {prompt.character.name}", lasting.penalty or ()
    form.acts_on(has, lasting.note)
    note = (
        lasting.note
        if questions.is_described(prompt)
        else form.text("note", "What is it?", lasting.note, required=True)
    )
    label = f"-1d on (now {wording.approaches(has)})" if len(has) > 1 else "-1d on"
    chosen = form.menu(
        "approach",
        label,
        [*terms(Approach), *[(_NO_PENALTY, "No penalty")] * table.is_gm],
        has[0] if has else None,
        required=True,
    )
    permanent = prompt.character.condition(prompt.question.mark)
    mark = form.text("mark", "The permanent mark, if it differs", permanent.note) if permanent else None
    lengths = numbers(1, table.rules.number("longest_track")) if table.is_gm and lasting.track else []
    track = form.menu("track", "Length of its project track", lengths, str(lasting.track and lasting.track.length))
    approach = next((each for each in Approach if each == chosen), None)
    description = answers.Description(note, approach, parse_int(track, "track"), mark, no_penalty=chosen == _NO_PENALTY)
    return lambda table: answers.describe(table, control.question, control.step, description)


def _something_else_form(control: controls.SomethingElse, form: Form) -> UseCase:
    character = form.table.public.sheet(roster.controlled(form.table, control.character))
    form.title = f"Something else: {character.name}"
    form.acts_on(character.downtime)
    what = form.text("note", "What do they do?", required=True, hint="Such as: tends Tobin's wound")
    ticking = [
        (str(each.id), f"{each.name} {each.ticks}/{each.size}") for each in character.clocks if each.ticks < each.size
    ]
    clock = parse_int(form.menu("clock", "A clock of theirs to tick", ticking), "clock")

    def spend(table: Table) -> None:
        scenes.something_else(table, character.id, what, clock)
        table.tell_on(Key(CardKind.DOWNTIME, control.downtime))

    return spend


def _gm_action_form(control: controls.GmAction, form: Form) -> UseCase:
    """Ask what the GM does to a character who chose to Freeze, using the matching form from the GM's screen."""
    if (label := questions.GM_ACTIONS.get(control.task)) is None:
        raise StaleError
    frozen = answers.open_question(form.table, control.question, 0).character
    form.title, form.about = f"{label}: {frozen.name}'s Freeze", frozen.id
    use_case = SCREEN_FORMS[control.task].declare(form)
    return lambda table: answers.gm_action(table, control.question, label, lambda _: use_case(table))
