"""/condition and /breakfree, and the buttons that escalate, clear, tighten or loosen a condition."""

from functools import partial

from discord import app_commands
from discord.app_commands import Range, Transform
from discord.ext import commands

from bot.dispatch import presses, serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import Form, parse_int
from bot.dispatch.serving import on_press
from bot.engine import limits, restrained
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt
from bot.engine.terms import Approach, Spend
from bot.play import conditions
from bot.play.game import UseCase
from bot.play.lookup import reach, roster
from bot.play.state.records import name_checksum
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.ui import controls, pickers
from bot.ui.cards import MENU_SIZE, Card
from cogs import fields, pages
from cogs.options import AnApproach, Bonus, OneOf, Own, OwnList, Suggested, Threat, described

_HELPED, _UNHINDERED = 1, 2
Catalogued = Transform[str, Suggested(lambda table, typed, _: suggestions.catalogue(table, typed, gm_only=False))]
ASpend = Transform[Spend, OneOf(Spend)]


def _break_free_form(control: controls.BreakFree, form: Form) -> UseCase:
    """Ask for the Impact that was rolled, or an approach for the bot to roll. For "Help", also ask who helps."""
    reach.require_standing(form.table, control.origin)
    table, helper = form.table, None
    held = character = roster.find(table, control.character)
    restrained.check_struggle(held, Struggle(), table.rules)
    form.title = f"{'Help' if control.helping else 'Break free'}: {held.name}"
    form.acts_on(held.restraint and (controls.hold_checksum(held.restraint), held.restraint.threat))
    if control.helping:
        reach.require_here(table, held)
        character, *others = able = conditions.helpers(table, held)
        options = [(str(each.id), each.name) for each in able[:MENU_SIZE] if others]
        helper = int(form.menu("who", "Who helps", options, str(character.id)) or character.id)
        form.acts_on(bool(others) or character.id)
    else:
        table.require_control(held)
    character, strength = (
        table.viewer.sheet(character),
        max(control.threat, held.restraint.threat if held.restraint else 0),
    )
    if form.has_track:
        label, pool = "Let the bot roll with", Attempt(bonus=control.bonus, threat=strength)
        approach = (
            form.term("approach", label, Approach, None)
            if helper and others
            else fields.approach_with_pools(form, label, character, pool)
        )
        impact = parse_int(form.text("impact", "Or give the Impact that you rolled"), "impact")
        threat = (
            0 if helper else form.number("threat", "Opposition's threat, if the bot rolls", 0, limits.DICE, strength)
        )
    else:
        approach, threat = None, 0
        impact = parse_int(form.text("impact", "The Impact that you rolled", required=True), "impact")
    spend = form.term("spend", "Spend what is left to", Spend, control.spend)
    # Two yes-or-no questions share a menu, because a form has five fields.
    if helper:
        ways = [(_HELPED, "Nothing"), (_HELPED | _UNHINDERED, "The helper's injury has no bearing")]
    else:
        ways = [(0, "Nothing"), (_HELPED, "An ally helps")]
        entries = (each.entry_in(form.table.rules) for each in character.in_force)
        if control.ignore_injury or any(entry and entry.impact for entry in entries):
            ways.append((_UNHINDERED, "The injury has no bearing"))
            ways.append((_HELPED | _UNHINDERED, "An ally helps, and the injury has no bearing"))
    given = str(_HELPED * (control.assisted or control.helping) | _UNHINDERED * control.ignore_injury)
    chosen = int(form.menu("assisted", "What else counts", [(str(n), label) for n, label in ways], given) or given)
    struggle = Struggle(spend, assisted=bool(chosen & _HELPED), ignore_injury=bool(chosen & _UNHINDERED))
    attempt = Attempt(bonus=control.bonus, threat=threat) if approach else Attempt()
    return lambda table: conditions.break_free(table, held.id, impact, approach, attempt, struggle, helper)


def _to_escalate(control: controls.EscalateAny, table: Table) -> Card:
    pairs = [
        (f"{each.id}/{name_checksum(minor.handle)}", f"{each.name}: {minor.handle}")
        for each, minor in conditions.ignored(table)
    ]
    return pickers.ask("Escalate which?" if pairs else "Nothing is left to escalate.", control, pairs)


class Conditions(commands.Cog):
    @app_commands.command(name="condition")
    @described(name="A condition from the catalogue")
    async def take(
        self, interaction: Interaction, name: Catalogued, character: OwnList | None = None, note: str | None = None
    ) -> None:
        """Put a condition on your own character."""
        await serving.act(interaction, lambda table: conditions.take(table, character, name, note))

    @on_press()
    async def _escalate(self, control: controls.Escalate, exchange: Exchange) -> None:
        await exchange.use_up(control, lambda table: conditions.escalate(table, control.character, control.minor))

    @on_press(
        lambda control, interaction: partial(_to_escalate, control) if presses.picked_value(interaction) else None
    )
    async def _escalate_any(self, control: controls.EscalateAny, exchange: Exchange) -> None:
        if picked := presses.picked_value(exchange.interaction):
            character, minor = map(int, picked.split("/"))
            await exchange.act(lambda table: conditions.escalate(table, character, minor))
        else:
            await exchange.ask(await exchange.view(partial(_to_escalate, control)), control)

    @on_press()
    async def _clear(self, control: controls.ClearHeld, exchange: Exchange) -> None:
        await exchange.act(
            lambda table: conditions.change_held(
                table, control.character, control.condition, control.key, conditions.REMOVE
            )
        )


def _level_holds(control: controls.Hold, _: Interaction, table: Table) -> bool:
    character = table.characters.get(control.character)
    held = character.restraint if character else None
    return held is not None and control.shown == controls.hold_checksum(held)


class Restraint(commands.Cog):
    @app_commands.command()
    @described(
        impact="The Impact that you rolled at the table",
        approach="Or an approach for the bot to roll",
        threat="Threat dice from the opposition",
        spend="What leftover Impact buys (Loosen)",
        assisted="An ally helps",
        ignore_injury="Being Injured has no bearing on this",
    )
    async def breakfree(
        self,
        interaction: Interaction,
        impact: Range[int, 0, limits.IMPACT] | None = None,
        approach: AnApproach | None = None,
        bonus: Bonus = 0,
        threat: Threat = 0,
        spend: ASpend = Spend.LOOSEN,
        assisted: bool = False,
        ignore_injury: bool = False,
        character: Own | None = None,
    ) -> None:
        """Struggle against being Restrained."""
        attempt, struggle = Attempt(bonus=bonus, threat=threat), Struggle(spend, assisted, ignore_injury)

        async def ask(exchange: Exchange) -> None:
            campaign, held = await exchange.view(
                lambda table: (table.id, conditions.struggler(table, character, struggle))
            )
            control = controls.BreakFree(campaign, 0, held.id, bonus, threat, spend, assisted, ignore_injury)
            await exchange.open_form(partial(_break_free_form, control), control)

        if impact is None and approach is None:
            await serving.serve(interaction, ask)
        else:
            await serving.act(
                interaction,
                lambda table: conditions.break_free(table, character, impact, approach, attempt, struggle),
            )

    @on_press(holds=_level_holds)
    async def _hold(self, control: controls.Hold, exchange: Exchange) -> None:
        use_case = conditions.restrain if control.tighten else conditions.loosen
        await exchange.use_up(control, lambda table: use_case(table, control.character))

    @on_press(pages.redraw_sheet)
    async def _break_free(self, control: controls.BreakFree, exchange: Exchange) -> None:
        await exchange.form(partial(_break_free_form, control), control)
