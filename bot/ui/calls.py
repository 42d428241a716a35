"""Draws the GM's call for rolls, as its results gather."""

import discord

from bot.engine.sheet import Character
from bot.engine.terms import Approach
from bot.play import calls
from bot.play.report import Gathering, Report, Who
from bot.text.narration import Told
from bot.ui import cards, controls, markdown, prompts, summary_buttons
from bot.ui.cards import Card, Item
from bot.ui.markdown import bold, escape, mention


def draw(campaign: int, gathering: Gathering) -> Card:
    """Draw a new call, which pings each player in it."""
    characters = [character for character, _ in gathering.results]
    players = [Who(player) for player in dict.fromkeys(character.player for character in characters) if player]
    [question] = filter(None, [calls.asked_in(characters[0], gathering.call)])

    def roll(label: str, approach: Approach, row: int | None) -> Item:
        control = controls.CallRoll(campaign, gathering.call, gathering.group, approach)
        return cards.button(label, control, discord.ButtonStyle.primary, row)

    opening = f"{' '.join(map(mention, players))}, the" if players else "The"
    return Card(
        f"{opening} GM calls for a roll: {prompts.called_for(question)}",
        _results(gathering),
        prompts.roll_buttons(question, roll),
        pings=players,
    )


def harm_offers(report: Report) -> list[Card]:
    """Offer the GM any harm that the rolls just made call for."""
    return [
        Card(escape(f"{part.character.name} · {part.told(report.rules).verdict}"), items=items)
        for part in report.parts.values()
        if (items := list(summary_buttons.harm(report, part, "")))
    ]


def redraw(gathering: Gathering) -> Card:
    """Give the edit that shows the results so far. The buttons go with the last of them."""
    done = all(result for _, result in gathering.results)
    return Card(embed=_results(gathering), items=[] if done else None)


def _results(gathering: Gathering) -> discord.Embed:
    room = markdown.PAGE // len(gathering.results)
    return cards.embed("", "\n\n".join(_result(character, result, room) for character, result in gathering.results))


def _result(character: Character, result: Told | None, room: int) -> str:
    if result is None:
        return f"{bold(character.name)} has yet to roll."
    return markdown.fitted([bold(result.headline), *(escape(line.text) for line in result.lines)], room)
