"""Draws the replies to /odds, /rules and /help."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from discord import app_commands

from bot.engine import dice, names
from bot.engine.rules import TRACK_IS_OFF, Rules
from bot.engine.terms import Approach, Result
from bot.text import topics
from bot.text.markdown import bold, escape
from bot.ui import boards, cards, controls
from bot.ui.cards import Card

Command = app_commands.Command[Any, ..., Any]

_FIRST_STEPS = {
    "player": [
        "**Join**, or `/character create`, makes your character.",
        "`/roll` rolls the dice on your sheet.",
        "`/sheet` shows your Harm and conditions, with buttons to roll and to take harm.",
    ],
    "GM": [
        "`/gm harm` marks harm. If that calls for a choice, the bot asks the player.",
        "`/gm call` asks one character, or the party, for a roll.",
        "`/gm scene end` clears what lasted for the scene.",
    ],
}
_WITHOUT_TRACK = {
    "player": [
        "**Join**, or `/character create`, makes your character.",
        "`/dice` rolls your own dice, and lists the conditions that bear on them.",
        "`/sheet` shows your conditions, with a button to roll.",
    ],
    "GM": [
        "`/gm condition add` gives a condition, and `/gm restrain` a hold.",
        "`/turn start` marks turns, so that conditions run out by themselves.",
        "`/gm scene end` clears what lasted for the scene.",
    ],
}
_TRACKS_COMMANDS = {
    "roll",
    "odds",
    "harm",
    "recover",
    "gm mark",
    "gm panic",
    "gm chase",
}
_TRACKS_OPTIONS = {
    "action",
    "approach",
    "bonus",
    "fatigue",
    "threat",
    "penalty",
    "wound",
    "resistible",
    "resist_with",
    *Approach,
}
_HOW_TO_PLAY = "How to play"
_ALSO_CALLED = {"join": "character create", "rename": "character edit", "heal": "gm heal"}
_MOST_USED = ("character create", "roll", "sheet")
_GM_GROUPS = ("gm", "campaign")
_AFTERWARDS = "`/undo` takes back a slip, `/pending` finds an open question, and `/rules` looks up a rule."
_TIP = {
    "player": "A GM has Manage Server or a role named GM, or is listed with `/campaign gm add`.",
    "GM": "**Start here**, or `/gm board`, posts the board, where players press **Join**.",
}
_MORE_HELP = "Give `/help` a command to see its options, or a word of the game to see its rule."


def odds(typed: str) -> Card:
    pool = dice.parse_pool(typed)
    chances = dice.odds(pool)
    lines = [f"**{result.label}** {_percent(chances[result])}" for result in reversed(Result)]
    return Card(embed=cards.embed(f"Odds of {pool}", "\n".join(lines)))


def rules(in_force: Rules, typed: str | None) -> Card:
    """Draw the rules topic that was typed, or how to play if `typed` is None."""
    if typed is None:
        [how] = topics.index(in_force)[_HOW_TO_PLAY]
        groups = [f"{bold(group + ':')} {', '.join(found)}" for group, found in topics.main_topics(in_force).items()]
        footer = "Give /rules one of these, a condition, or another game word. A ruling is the bot's own choice."
        embed = cards.embed(_HOW_TO_PLAY, "\n".join([escape(how.rule), "", *groups]), footer=footer)
        return Card(embed=embed, private=True)
    name, sections = topics.look_up(in_force, names.unlabel(typed))
    blocks = []
    for index, section in enumerate(sections):
        if section.kind in (name, "General"):
            blocks.append("")
        elif not index or section.kind != sections[index - 1].kind:
            blocks.append(f"\n__{section.kind}__")
        blocks += filter(None, [escape(section.rule), section.ruling and f"**Ruling:** {escape(section.ruling)}"])
    return Card(embed=cards.embed(name, "\n".join(blocks).strip()), private=True)


def help_topics(commands: Iterable[Command], in_force: Rules) -> list[str]:
    """Return /help's topics in order: introductions for players and GMs, player commands, GM commands, then rules."""
    own = [name for name in _own_topics(commands) if in_force.has_track or name not in _TRACKS_COMMANDS]
    taken = set(map(names.fold, own))
    return [*own, *(name for name in topics.index(in_force) if names.fold(name) not in taken)]


def help_for(
    commands: list[Command], ids: Mapping[str, int], in_force: Rules, typed: str | None, *, is_gm: bool
) -> Card:
    """Draw the /help page for `typed`. `ids` maps top-level command names to their Discord ids, for clickable links."""
    if not typed:
        return _first_steps("GM" if is_gm else "player", ids, in_force)
    if topics.is_notation(typed):
        return rules(in_force, typed)
    if typed.startswith("/"):
        topic = names.pick(typed.lstrip("/ "), _own_topics(commands), "command")
    else:
        known = [*help_topics(commands, in_force), *_TRACKS_COMMANDS]
        topic = names.pick(topics.usual_name(typed, known, _ALSO_CALLED), known, "command or rule")
    if topic in _TRACKS_COMMANDS and not in_force.has_track:
        return cards.notice(f"That is for the Harm track, which this campaign has off. {TRACK_IS_OFF}")
    if command := next((command for command in commands if command.qualified_name == topic), None):
        return replace(_command(command, in_force), content=_tappable(f"`/{topic}`", ids))
    return _first_steps(topic, ids, in_force) if topic in _FIRST_STEPS else rules(in_force, topic)


def _own_topics(commands: Iterable[Command]) -> list[str]:
    def place(name: str) -> tuple[bool, bool, str]:
        return name.split()[0] in _GM_GROUPS, name not in _MOST_USED, name

    return [*_FIRST_STEPS, *sorted((command.qualified_name for command in commands), key=place)]


def _command(command: Command, in_force: Rules) -> Card:
    name, lines = command.qualified_name, [escape(command.description), ""]
    lines += [
        f"**{option.display_name}**{'' if option.required else ' (optional)'}: {escape(option.description)}"
        for option in command.parameters
        if in_force.has_track or option.name not in _TRACKS_OPTIONS
    ]
    rule = next((topic for topic in topics.index(in_force) if names.fold(topic) == names.fold(name)), None)
    footer = f"For the rule, see /rules topic:{rule}" if rule else None
    return Card(embed=cards.embed(f"/{name}", "\n".join(lines).strip(), footer=footer), private=True)


def _first_steps(topic: str, ids: Mapping[str, int], in_force: Rules) -> Card:
    steps = (_FIRST_STEPS if in_force.has_track else _WITHOUT_TRACK)[topic]
    lines = [f"**Your first three commands as a {topic}**"]
    lines += [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    lines += ["", _AFTERWARDS, _TIP[topic], _MORE_HELP]
    items = [
        boards.start_here_button(),
        boards.join_button(controls.ANY_CAMPAIGN),
        *boards.shortcuts(controls.ANY_CAMPAIGN),
    ]
    return Card(_tappable("\n".join(lines), ids), items=items, private=True)


def _tappable(text: str, ids: Mapping[str, int]) -> str:
    """Replace each `/command` with a clickable mention. Discord renders those in a message's content, not in embeds."""
    return re.sub(
        r"`/(([a-z]+)[a-z ]*)`", lambda found: f"</{found[1]}:{ids[found[2]]}>" if found[2] in ids else found[0], text
    )


def _percent(chance: Fraction) -> str:
    if chance == 0:
        return "0%"
    return "under 0.1%" if chance < Fraction(1, 2000) else f"{float(chance):.1%}"
