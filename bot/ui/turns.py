"""Draws a turn, with the menu that passes it on."""

from bot.play.state.listing import group_name
from bot.play.views.live import TurnCard
from bot.text import markdown, wording
from bot.text.markdown import bold, escape
from bot.ui import cards, controls, pickers, summary_buttons, tracks
from bot.ui.cards import Address, Card, Item, button

_MOST_ATTENDED = 5


def draw(turn: TurnCard) -> Card:
    """Draw a turn as it stands."""
    character = turn.character
    if character is None and not turn.vacant:
        gone = "That was the turn of a character who has since been deleted." if turn.erased else None
        return Card(escape(f"{turn.lines[-1].told.headline}.") if turn.lines else gone or "That turn was taken back.")
    options = [pickers.turn_option(each) for each in turn.up_next]
    items = shortcuts(turn.campaign)
    items += pickers.menu("Start the next turn", controls.PassTurn(turn.campaign, turn.id), options)
    if character is None:
        return Card("That character is gone. Who goes next?", items=items)
    urgent = [held for held in character.conditions if (entry := held.entry_in(turn.rules)) and entry.each_turn]
    lines = [
        tracks.in_brief(character, turn.rules, without=urgent, with_standing=False),
        *(escape(f"Needs attention · {wording.reminder(held, turn.rules)}") for held in urgent),
    ]
    for held in urgent[:_MOST_ATTENDED]:
        items += summary_buttons.attend(turn.campaign, character, held)
    whose = f"{bold(character.name)}'s"
    if turn.sharing > 1:
        whose, lines = f"{bold(f'{group_name(character.name)} ×{turn.sharing}')}: their", lines[1:]
    embed = cards.embed("", markdown.fitted(lines)) if lines else None
    to = Address((character.player,), pings_actor=False) if character.player else None
    return Card(f"{whose} turn.", embed, items, to=to)


def shortcuts(campaign: int) -> list[Item]:
    """Make the Sheet and GM screen buttons, which answer privately whoever presses them."""
    return [button("Sheet", controls.OwnSheet(campaign)), button("GM screen", controls.Screen(campaign, "open"))]
