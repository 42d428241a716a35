"""Fills the parts of the docs that come from the commands, the limits and `data/`. A test keeps them current.

python -m scripts.fill_docs
"""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import discord
from discord import app_commands

import cogs
from bot.dispatch import client
from bot.engine import dice, limits
from bot.engine.rules import EVERY_ROLL
from bot.engine.terms import Action, Result
from bot.play import undo
from bot.store.rulebook import standard_rules
from bot.text import topics, wording
from bot.ui.reference import Command

DOCS = Path(__file__).parents[1] / "docs"
_RULES = standard_rules()
_PART = re.compile(r"(<!-- (?P<part>\w+): ?(?P<about>.*?) ?-->\n).*?(<!-- end -->)", re.DOTALL)


def filled(page: str) -> str:
    """Rewrite what stands between each `<!-- part: about -->` and its `<!-- end -->`."""
    return _PART.sub(lambda found: f"{found[1]}\n{_PARTS[found['part']](found['about'])}\n\n{found[4]}", page)


@cache
def commands() -> list[Command]:
    """List every command, each top-level group's in order of name."""
    found: list[Command] = []
    for top in asyncio.run(cogs.command_tree()).get_commands(type=discord.AppCommandType.chat_input):
        within = top.walk_commands() if isinstance(top, app_commands.Group) else [top]
        found += sorted((c for c in within if isinstance(c, app_commands.Command)), key=lambda c: c.qualified_name)
    return found


def _table(head: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows))


def _commands(audience: str) -> str:
    def is_for(command: Command) -> str:
        group = command.qualified_name.split()[0]
        return group if group in ("gm", "campaign") else "everyone"

    return "\n\n".join(_command(command) for command in commands() if is_for(command) == audience)


def _command(command: Command) -> str:
    rows = [
        (f"`{each.display_name}`" if each.required else f"`[{each.display_name}]`", _takes(each), each.description)
        for each in command.parameters
    ]
    options = f"\n\n{_table(['Option', 'Takes', 'Meaning'], rows)}" if rows else ""
    return f"### `/{command.qualified_name}`\n\n{command.description}{options}"


def _takes(option: app_commands.Parameter) -> str:
    if option.choices:
        return ", ".join(choice.name for choice in option.choices)
    if option.min_value is not None:
        return f"{option.min_value} to {option.max_value}"
    words = {
        "string": "text",
        "integer": "a number",
        "boolean": "True, False",
        "attachment": "a file",
        "mentionable": "a user or a role",
    }
    return words.get(option.type.name, f"a {option.type.name}") + ", with suggestions" * option.autocomplete


def _limits(_about: str) -> str:
    rows = {
        "A name": f"{limits.NAME} characters",
        "A note": f"{limits.NOTE} characters",
        "Harm in one go": limits.HARM,
        "Dice in a pool, and threat dice": f"{limits.DICE} each",
        "Plain dice in one roll": f"{limits.PLAIN_DICE}, of up to {limits.SIDES:,} sides",
        "A portrait's link": f"{limits.LINK} characters",
        "An extra's boxes": limits.BOXES,
        "A clock's segments, or a Chase's length": f"{limits.SHORTEST} to {limits.TRACK}",
        "Clocks": f"{limits.CLOCKS} of the campaign's own, and {limits.CLOCKS_ON_A_SHEET} on each character",
        "Named scenes open in a campaign": limits.SCENES,
        "Conditions on a character": limits.CONDITIONS,
        "Calls, panics and resistible harms waiting on a character": limits.WAITING,
        "Later actions that one undo can take with it": undo.MOST_IN_THE_WAY,
        "Conditions in a campaign's catalogue": limits.CATALOGUE,
        "Characters in a campaign": limits.CHARACTERS,
        "Campaigns in a server": limits.CAMPAIGNS,
        "Users and roles on a campaign's list of GMs": limits.GMS,
        "One user's commands and presses": f"{client.MOST_COMMANDS} in {client.FLOOD_SECONDS} seconds",
        "A character's file, or house rules": f"{limits.FILE_BYTES >> 10} KiB",
        "A campaign's file": f"{limits.CAMPAIGN_FILE_BYTES >> 20} MiB",
        "A character's compressed file, once unpacked": f"{limits.CHARACTER_UNPACKED_BYTES >> 20} MiB",
        "A campaign's compressed file, once unpacked": f"{limits.UNPACKED_BYTES >> 20} MiB",
        "Opening brackets and commas in a character's file, or house rules": f"{limits.BRACKETS_AND_COMMAS:,}",
        "Opening brackets and commas in a campaign's file": f"{limits.CAMPAIGN_BRACKETS_AND_COMMAS:,}",
        "The GM's notes on a character or a campaign, or a player's own": f"{limits.NOTES:,} characters",
        "The GM's text for a scene": f"{limits.STORY:,} characters",
        "Kinds in a bestiary": f"{limits.BESTIARY}",
        "Any one text in a file, except notes": f"{limits.TEXT_IN_A_FILE:,} characters",
        "Questions on one character in a file": f"{limits.QUESTIONS_IN_A_FILE:,}",
        "Conditions, permanent marks and questions in a campaign's file": f"{limits.HELD_IN_A_FILE:,} in all",
        "The sheets in a campaign's file, as the bot would store them": f"{limits.STORED_BYTES >> 20} MiB",
    }
    return _table(["Thing", "Limit"], rows.items())


def _topics(names: str) -> str:
    def paragraphs(name: str) -> Iterator[str]:
        section = topics.index(_RULES)[name][0]
        yield f"**{name}.** {section.rule}".strip()
        if section.ruling:
            yield f"*Ruling:* {section.ruling}"

    return "\n\n".join(" ".join(paragraphs(name)) for name in names.split(", "))


def _track(_about: str) -> str:
    index = topics.index(_RULES)
    rows = ((rule.side.label, box.label, *index[box.label][0][1:]) for box, rule in _RULES.boxes.items())
    return _table(["Side", "Box", "Rule", "Ruling"], rows)


def _results(_about: str) -> str:
    actions = [Action.CLASH, Action.CHASE, Action.REACTION, Action.BASIC]
    rows = ([result.label, *(_RULES.meaning(result, each).meaning for each in actions)] for result in reversed(Result))
    return _table(["Result", "Clash", "Chase", "Reaction", "Any other"], rows)


def _odds(pools: str) -> str:
    rows = ([pool, *(f"{float(p):.1%}" for p in dice.odds(dice.parse_pool(pool)).values())] for pool in pools.split())
    return _table(["Pool", *(result.label for result in Result)], rows)


def _conditions(tier: str) -> str:
    rows = (
        (
            entry.name,
            wording.entry_meaning(entry) + f"; clears after {entry.turns} turn of their own" * bool(entry.turns),
            ", ".join(entry.shown_on).replace(EVERY_ROLL, "every roll") + ", and each turn" * entry.each_turn,
            *[entry.upgrade] * (tier == "minor"),
        )
        for entry in _RULES.conditions
        if entry.tier == tier
    )
    return _table([tier.capitalize(), "Meaning", "Shown on (ruling)", *["Upgrade (ruling)"] * (tier == "minor")], rows)


def _holds(_about: str) -> str:
    return _table(["Level", "Name", "Limits"], ((n, hold.name, hold.limits) for n, hold in enumerate(_RULES.holds, 1)))


def _rulings(_about: str) -> str:
    rows = (
        (f"`{key}`", each.value, f"{each.least} to {each.most}", each.about) for key, each in _RULES.rulings.items()
    )
    return _table(["Key", "Standard", "Range", "Meaning"], rows)


_PARTS: dict[str, Callable[[str], str]] = {
    "commands": _commands,
    "limits": _limits,
    "topics": _topics,
    "track": _track,
    "results": _results,
    "odds": _odds,
    "conditions": _conditions,
    "holds": _holds,
    "rulings": _rulings,
}

if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
