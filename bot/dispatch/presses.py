"""Reads what was pressed or filled in, and takes used buttons off their message."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import discord

from bot.play.errors import StaleError
from bot.ui import controls
from bot.ui.cards import Buttons, Card, Item

BETWEEN = ","
"""Between the values of a form's menu that takes several."""
TICKED = "yes"


def custom_id(interaction: discord.Interaction) -> str:
    """Give the id of the button, menu or form. A pick from the menu of a card's further buttons is that button."""
    return _picked_button(interaction) or str(_data(interaction).get("custom_id", ""))


def is_form(interaction: discord.Interaction) -> bool:
    """Tell a submitted form from the button that opens it."""
    return interaction.type is discord.InteractionType.modal_submit


def is_private(interaction: discord.Interaction) -> bool:
    """Tell whether the message that was pressed is one that only the presser sees."""
    return interaction.message is not None and interaction.message.flags.ephemeral


def is_pick(interaction: discord.Interaction) -> bool:
    """Tell whether something was picked from a menu, which keeps that pick until its message is edited."""
    return bool(_data(interaction).get("values"))


def picked(interaction: discord.Interaction) -> int | None:
    """Give the id that was picked from a menu. A button has none."""
    value = picked_value(interaction)
    return None if value is None else int(value)


def picked_value(interaction: discord.Interaction) -> str | None:
    """Give whatever was picked from a menu."""
    return None if _picked_button(interaction) else next(iter(_data(interaction).get("values") or ()), None)


def _picked_button(interaction: discord.Interaction) -> str | None:
    data = _data(interaction)
    return controls.as_button(data["custom_id"], data["values"][0]) if data.get("values") else None


def shows(interaction: discord.Interaction, card: Card) -> bool:
    """Tell whether the pressed message already reads as a card does, so that a refusal need not touch it."""
    message = interaction.message
    if message is None:
        return False
    words = [(embed.title, embed.description) for embed in message.embeds]
    return (
        message.content.endswith((card.text if card.to and card.to.players else card.content) or "")
        and words == ([(card.embed.title, card.embed.description)] if card.embed else [])
        and _ids(_items(interaction)) == _ids(card.items)
    )


def filled_in(interaction: discord.Interaction) -> dict[str, str]:
    """Give a form's values by field, less those left empty. A check box that is ticked gives `TICKED`."""
    values = {}
    for row in _data(interaction).get("components", ()):
        for field in filter(None, [row.get("component"), *row.get("components", ())]):
            value = field.get("value") or BETWEEN.join(field.get("values") or ())
            values[field["custom_id"]] = TICKED if value is True else value.strip()
    return {name: value for name, value in values.items() if value}


def is_beside(interaction: discord.Interaction, kind: type[controls.Control]) -> bool:
    """Tell whether the pressed message also has a control of some kind."""
    return any(each.startswith(f"{kind.__struct_config__.tag}:") for each in custom_ids(interaction))


def custom_ids(interaction: discord.Interaction) -> list[str]:
    """List the controls on the pressed message."""
    return [item.custom_id or "" for item in _items(interaction)]


def once_counted(interaction: discord.Interaction, control: controls.Control) -> Buttons | None:
    """Give the edit for a message whose control has counted. A form has a stamp of its own, and Roll again has none."""
    if is_form(interaction) or control.once_for_each_card:
        return None
    return retired(interaction) if control.is_used_up else renewed(interaction)


def renewed(interaction: discord.Interaction) -> Buttons:
    """Give the edit that puts the same controls back, newly stamped and with nothing picked."""
    return Buttons(list(_items(interaction)))


def retired(interaction: discord.Interaction) -> Buttons | None:
    """Give the edit that takes the pressed control off its message, with the alternatives to it."""
    if interaction.message is None:
        return None
    used = _used_up(custom_id(interaction))
    items = [item for item in _items(interaction) if _family(item.custom_id or "") not in used]
    for menu in (item for item in items if isinstance(item, discord.ui.Select)):
        buttons = ((each, controls.as_button(menu.custom_id, each.value)) for each in menu.options)
        menu.options = [each for each, button in buttons if not (button and _family(button) in used)]
    return Buttons([item for item in items if not isinstance(item, discord.ui.Select) or item.options])


def _used_up(custom_id: str) -> list[object]:
    """List the groups of controls that a press uses up. Clearing every extra away also clears those who are down."""
    match family := _family(custom_id):
        case controls.ClearAway(campaign=campaign, origin=origin, scene=scene):
            return [family, controls.ClearAway(campaign, origin, scene, only_down=True)]
        case _:
            return [family]


def _family(custom_id: str) -> object:
    """Give something that is equal for the controls that are used up together."""
    try:
        control = controls.parse(custom_id)
    except StaleError:
        return custom_id
    match control:
        case controls.Answer() | controls.Describe() | controls.GmAction():
            return control.question
        case controls.CallRoll():
            return control.call
        case controls.SingleUse():
            return control.token
        case (
            controls.EraseCharacter()
            | controls.EraseCampaign()
            | controls.ApplyRules()
            | controls.ImportInto()
            | controls.ReachAcross()
            | controls.Cancel()
        ):
            return controls.Cancel
        case controls.Attend() | controls.ClearHeld():
            return controls.Attend, control.character, control.condition
        case controls.ClockPress():
            return controls.ClockPress, control.clock
        case controls.BreakFree():
            return control.origin, control.character
        case _:
            return control


def _ids(items: Iterable[Item]) -> set[str]:
    return {controls.unstamped(item.custom_id or "") for item in items}


def _items(interaction: discord.Interaction) -> Iterator[Item]:
    message = interaction.message
    for item in discord.ui.View.from_message(message, timeout=None).children if message else ():
        if isinstance(item, discord.ui.Button | discord.ui.Select):
            yield item


def _data(interaction: discord.Interaction) -> Mapping[str, Any]:
    return interaction.data or {}
