"""Draws a turn, with the menu that passes it on."""

from bot.play import casts
from bot.play.live import Turn
from bot.play.report import Who
from bot.text import wording
from bot.ui import cards, controls, markdown, pickers, summary_buttons, tracks
from bot.ui.cards import Card, Item, button
from bot.ui.markdown import bold, escape

_MOST_ATTENDED = 5


def draw(turn: Turn) -> Card:
    """Draw a turn as it stands."""
    character = turn.character
    if character is None and not turn.vacant:
        return Card(escape(f"{turn.lines[-1].told.headline}.") if turn.lines else "That turn was taken back.")
    items = [*shortcuts(turn.campaign), *_menu(turn)]
    if character is None:
        return Card("That character is gone. Who goes next?", items=items, is_open=True)
    urgent = [held for held in character.conditions if (entry := held.entry_in(turn.rules)) and entry.each_turn]
    lines = [
        tracks.in_brief(character, turn.rules, without=urgent, with_standing=False).removeprefix("- "),
        *(escape(f"Needs attention · {wording.reminder(held, turn.rules)}") for held in urgent),
    ]
    items += [
        item for held in urgent[:_MOST_ATTENDED] for item in summary_buttons.attend(turn.campaign, character, held)
    ]
    whose = f"{bold(character.name)}'s"
    if turn.sharing > 1:
        whose, lines = f"{bold(f'{casts.group_name(character.name)} ×{turn.sharing}')}: their", lines[1:]
    pings = [Who(character.player)] if character.player else []
    return Card(
        "".join(f"{who.mention}, " for who in pings) + f"{whose} turn.",
        cards.embed("", markdown.fitted(lines, markdown.PAGE)) if lines else None,
        items,
        pings=pings,
        is_open=True,
    )


def shortcuts(campaign: int) -> list[Item]:
    """Make the buttons that open the presser's own controller."""
    return [button("Sheet", controls.OwnSheet(campaign)), button("GM screen", controls.Screen(campaign, "open"))]


def _menu(turn: Turn) -> list[Item]:
    options = [pickers.turn_option(each) for each in turn.up_next]
    return pickers.menu("Start the next turn", controls.PassTurn(turn.campaign, turn.key.id), options)
