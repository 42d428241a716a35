"""Draws a turn, with the menu that passes it on."""

from discord import ButtonStyle

from bot.engine.sheet import Character
from bot.play.state.listing import group_label
from bot.play.views.live import TurnCard
from bot.text import markdown, wording
from bot.text.markdown import bold, escape
from bot.ui import cards, controls, pickers, summary_buttons, tracks
from bot.ui.cards import Address, Card, Item, button

_MOST_ATTENDED = 5


def draw(turn: TurnCard) -> Card:
    """Draw a turn's card. The card of a finished turn is deleted, so its text is seen only if the deletion fails."""
    character, campaign = turn.character, turn.campaign
    if character is None and not turn.vacant:
        return Card(escape(f"{turn.lines[-1].told.headline}.") if turn.lines else "That turn is over.")
    options = [pickers.turn_option(each) for each in turn.up_next]
    menu = pickers.menu("Start the next turn", controls.PassTurn(campaign, turn.id), options)
    if character is None:
        return Card("That character is gone. Who goes next?", items=[*shortcuts(campaign), *menu])
    urgent = [held for held in character.conditions if (entry := held.entry_in(turn.rules)) and entry.each_turn]
    lines = [
        tracks.in_brief(character, turn.rules, without=urgent, with_standing=False),
        *(escape(f"Needs attention · {wording.reminder(held, turn.rules)}") for held in urgent),
    ]
    attended = [item for held in urgent[:_MOST_ATTENDED] for item in summary_buttons.attend(campaign, character, held)]
    whose = f"{bold(character.name)}'s"
    if turn.sharing > 1:
        whose, lines = f"{bold(group_label(character.name, turn.sharing))}: their", lines[1:]
    embed = cards.embed("", markdown.fitted(lines)) if lines else None
    to = Address((character.player,), pings_actor=False) if character.player else None
    return Card(f"{whose} turn.", embed, cards.few(campaign, [*_to_act(turn, character), *menu, *attended]), to=to)


def _to_act(turn: TurnCard, character: Character) -> list[Item]:
    campaign, (own_sheet, screen) = turn.campaign, shortcuts(turn.campaign)
    clash = controls.TurnRoll(campaign, turn.id, is_clash=True)
    roll, has_clash = controls.TurnRoll(campaign, turn.id, is_clash=False), turn.rules.has_track
    if character.player:
        to_clash = [button("Clash", clash, ButtonStyle.danger)] * has_clash
        return [*to_clash, button("Roll", roll, ButtonStyle.primary), own_sheet, screen]
    act = (
        button("Attack (GM)", clash, ButtonStyle.danger)
        if has_clash
        else button("Roll (GM)", roll, ButtonStyle.primary)
    )
    return [act, button(f"{character.name}'s sheet", controls.SheetOf(campaign, character.id)), own_sheet, screen]


def shortcuts(campaign: int) -> list[Item]:
    """Make the Sheet and GM screen buttons, which reply privately to whoever presses them."""
    return [button("Sheet", controls.OwnSheet(campaign)), button("GM screen", controls.Screen(campaign, "open"))]
