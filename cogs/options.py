"""The types of slash command option that several Cogs use, and the classes that build them."""

import asyncio
import inspect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Choice, Range, Transform

from bot.dispatch.callers import caller_of
from bot.dispatch.client import GameClient, Interaction
from bot.engine import limits
from bot.engine.errors import InputError, RefusedError
from bot.engine.names import fit
from bot.engine.terms import Action, Approach, Harm, Term
from bot.play import characters
from bot.play.state.report import Who
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.play.views.suggestions import Names, Suggestion
from bot.text.wording import DOT

F = TypeVar("F", bound=Callable[..., Any])
Suggest = Callable[[Table, str, Interaction], list[Suggestion]]
_PATIENCE = 2.0  # Autocomplete cannot be deferred, so after this many seconds it returns no choices.

# Shared option descriptions. Keep them short: /gm repeats them, and Discord limits a command to 8,000 characters.
_COMMON = {
    "character": "Who, if not your active character",
    "approach": "The approach",
    "action": "The action type (Basic)",
    "bonus": "Dice to add or take away",
    "threat": "Threat dice to add",
    "private": "Show it only to you",
    "note": "A short note",
    "portrait": "An https link to a picture",
    "pool": "Dice and threat dice, such as 3d2t",
    "type": "The type of harm",
    "penalty": "Approaches that get -1d",
    "lasts": "How long it lasts",
    "turns": "Lasts this many of their turns",
    "track": "Length of its project track (up to 12 as standard)",
    "remind_after": "Remind you after this many turns",
    "secret": "Who knows of it, if not everyone",
    "tier": "Minor, Major or Lasting",
} | {approach.value: f"{approach.label} rating (0 to 5 as standard)" for approach in Approach}


def described(**own: str) -> Callable[[F], F]:
    """Make a decorator that sets a command's option descriptions. Any that you omit come from a shared default."""

    def decorate(callback: F) -> F:
        options = list(inspect.signature(callback).parameters)[2:]  # After `self` and the interaction.
        return app_commands.describe(**{name: _COMMON[name] for name in options if name not in own} | own)(callback)

    return decorate


class OneOf(app_commands.Transformer[GameClient]):
    """A command option whose choices are enum members. Pass a label as `none` to add a choice that means None."""

    def __init__(self, terms: Iterable[Term], *, labels: dict[Term, str] | None = None, none: str = "") -> None:
        self._terms = {term.value: term for term in terms}
        self._choices = [((labels or {}).get(term, term.label), value) for value, term in self._terms.items()]
        self._choices += [(none, none.lower())] if none else []

    @property
    def choices(self) -> list[Choice[int | float | str]]:
        return [Choice(name=name, value=value) for name, value in self._choices]

    async def transform(self, _interaction: Interaction, value: str, /) -> Term | None:
        return self._terms.get(value)


class Suggested(app_commands.Transformer[GameClient]):
    """A text option with autocomplete. Discord may send a suggestion's value, its label, or anything the user typed."""

    def __init__(self, suggest: Suggest) -> None:
        self._suggest = suggest

    async def transform(self, _interaction: Interaction, value: str, /) -> str:
        """Return the text unchanged. The use case looks up what it names."""
        return value

    async def autocomplete(self, interaction: Interaction, value: float | str, /) -> list[Choice[int | float | str]]:
        client, typed = interaction.client, str(value)[: suggestions.LONGEST]
        if client.stopping:
            return []
        try:
            client.suggestion_flood.admit(interaction.user.id)
            async with asyncio.timeout(_PATIENCE):
                offered = await client.game.view(
                    caller_of(interaction), lambda table: self._suggest(table, typed, interaction)
                )
        except (RefusedError, TimeoutError):
            return []
        return [
            Choice(
                name=fit(f"{found}{DOT}{detail}" if detail and len(found) < 90 else found, suggestions.LONGEST),
                value=found,
            )
            for found, detail in offered
        ]


def character_names(takes: Names, *, several: bool = False, retired: bool = False) -> Suggested:
    return Suggested(
        lambda table, typed, _: suggestions.characters(table, typed, takes, several=several, retired=retired)
    )


Anyone = Transform[str, character_names(Names.ANYONE, retired=True)]
Own = Transform[str, character_names(Names.OWN)]
OwnOrRetired = Transform[str, character_names(Names.OWN, retired=True)]
OwnList = Transform[str, character_names(Names.OWN, several=True)]

AnApproach = Transform[Approach, OneOf(Approach)]
AnAction = Transform[Action, OneOf(Action)]
AHarm = Transform[Harm, OneOf(Harm)]

Rating = Range[int, 0, limits.RATING]
Points = Range[int, 1, limits.HARM]
Bonus = Range[int, -limits.DICE, limits.DICE]
Threat = Range[int, 0, limits.DICE]


def ratings(*given: int | None) -> characters.Ratings:
    """Pair each Approach with the rating given for it. `given` must be in the order of the Approach enum."""
    return dict(zip(Approach, given, strict=True))


def person(who: discord.User | discord.Member | discord.Role) -> Who:
    """Convert a user or role to a Who. Raise InputError for a bot or a bot's role."""
    if who.is_bot_managed() if isinstance(who, discord.Role) else who.bot:
        raise InputError("That is a bot, which cannot play or be a GM. Pick a person.")
    return Who(who.id, is_role=isinstance(who, discord.Role))
