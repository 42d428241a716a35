"""Onboarding: the welcome message for a new server, and the Start here, Join and Edit buttons."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import discord
from discord.ext import commands

from bot.dispatch import presses
from bot.dispatch.client import GameClient
from bot.dispatch.exchange import Exchange
from bot.dispatch.forms import Form, parse_int
from bot.dispatch.serving import on_press
from bot.engine import limits, ratings
from bot.engine.errors import RefusedError
from bot.engine.terms import Approach, Side
from bot.play import characters
from bot.play.game import UseCase
from bot.play.lookup import roster
from bot.play.state.table import Table
from bot.store import upkeep
from bot.ui import boards, controls
from bot.ui.posts import DELIVERY_FAULTS, Post
from cogs import pages
from cogs.boards import set_up

log = logging.getLogger(__name__)

CHANNEL, GAME = "channel", "game"
_GAMES = [("1", "The Harm track, its dice pools, and conditions"), ("0", "Conditions alone, with our own dice")]


class Greeter(commands.Cog):
    """Posts one welcome in each new server."""

    def __init__(self, bot: GameClient) -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Welcome the servers that added the bot while it was offline, or had no channel that it could post in."""
        guilds = {guild.id: guild for guild in self._bot.guilds if not guild.unavailable}
        with suppress(RefusedError):  # The database has logged why.
            for server in await self._bot.game.database.read(partial(upkeep.not_welcomed, servers=guilds)):
                await self.on_guild_join(guilds[server])

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post the welcome in the system channel, or else in the first channel where the bot can send messages."""
        places = filter(None, [guild.system_channel, *guild.text_channels])
        channel = next((each for each in places if each.permissions_for(guild.me).send_messages), None)
        if not channel or self._bot.stopping:
            return
        with suppress(RefusedError):
            try:
                await channel.send(**Post(boards.welcome()).as_message())
            except DELIVERY_FAULTS as error:
                log.info("A new server's welcome was not posted (%s). /help has its button.", type(error).__name__)
            else:
                await self._bot.game.database.write(partial(upkeep.mark_welcomed, server=guild.id))


class Welcome(commands.Cog):
    @on_press()
    async def _start_here(self, control: controls.StartHere, exchange: Exchange) -> None:
        if presses.is_form(exchange.interaction):
            filled = presses.filled_in(exchange.interaction)
            await set_up(exchange, int(filled[CHANNEL]), parse_int(filled.get(GAME), "game"))
        else:
            await exchange.open_form(_start_form, control)

    @on_press()
    async def _join(self, control: controls.Join, exchange: Exchange) -> None:
        if not (control.another or exchange.draft or presses.is_form(exchange.interaction)):
            campaign, playing = await exchange.view(lambda table: (table.id, roster.active(table, table.caller.user)))
            if playing:
                await exchange.send([boards.joined_already(campaign, playing)])
                return
        await exchange.form(_join_form, control)

    @on_press(lambda control, interaction: pages.redraw_sheet(control, interaction) if control.on_sheet else None)
    async def _edit(self, control: controls.EditSheet, exchange: Exchange) -> None:
        await exchange.form(partial(_edit_form, control), control)


def _start_form(form: Form) -> UseCase:
    """Ask a GM which channel to play in, and whether to use the Harm track. `boards.set_up` applies the answers."""
    form.table.require_gm("set the table up")
    form.title = "Start here"
    form.channel(CHANNEL, "Which channel do you play in?")
    form.radio(GAME, "Which game do you play?", _GAMES, str(int(form.has_track)))
    return lambda table: table.require_gm("set the table up")


def _join_form(form: Form) -> UseCase:
    form.title, usual = "Join", dict.fromkeys(Approach, form.table.rules.number("default_rating"))
    name, typed, portrait = _sheet(form, "", usual, "")
    return lambda table: characters.create(table, name, _read(typed), portrait)


def _edit_form(control: controls.EditSheet, form: Form) -> UseCase:
    character = roster.controlled(form.table, control.character, retired=True)
    form.title = f"Edit: {character.name}"
    name, typed, portrait = _sheet(form, character.name, character.ratings, character.portrait)

    def change(table: Table) -> None:
        new_name, new_portrait = (None if name == character.name else name), portrait or "-"
        characters.edit(
            table, character.id, new_name, _read(typed), None if portrait == character.portrait else new_portrait
        )

    return change


def _sheet(form: Form, name: str, rated: Mapping[Approach, int], portrait: str) -> tuple[str, dict[Side, str], str]:
    name, most = form.text("name", "Name", name, required=True), form.table.rules.number("max_rating")
    typed = {
        side: form.text(
            side,
            f"{side.label}: {', '.join(each.label for each in side.approaches)}",
            " ".join(str(rated[each]) for each in side.approaches),
            hint=f"Three ratings from 0 to {most}, as in 2 1 3",
        )
        for side in Side
        if form.has_track
    }
    return name, typed, form.text("portrait", "A link to a portrait", portrait, most=limits.LINK)


def _read(typed: dict[Side, str]) -> dict[Approach, int]:
    return {each: n for side, row in typed.items() for each, n in ratings.in_a_row(row, side.approaches).items()}
