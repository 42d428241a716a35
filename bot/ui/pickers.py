"""Builds select menus, split into pages when there are more options than one menu holds."""

from collections.abc import Sequence

import discord
import msgspec

from bot.engine.names import fit
from bot.play.state.listing import Listing
from bot.play.state.report import UpNext
from bot.text.markdown import escape
from bot.text.wording import DOT
from bot.ui import controls
from bot.ui.cards import MENU_SIZE, Card, Item, button

Option = tuple[str, str]
"""A menu option as (value, label). A second line in the label becomes the option's description."""


def option_for(character: Listing) -> Option:
    return str(character.id), DOT.join([character.name, *character.tags])


def turn_option(up_next: UpNext) -> Option:
    marks = up_next.character.audience.tag() + ["has acted"] * up_next.has_acted
    return str(up_next.character.id), DOT.join([up_next.label, *marks])


def choice(option: Option, *, is_default: bool = False) -> discord.SelectOption:
    label, _, more = option[1].partition("\n")
    return discord.SelectOption(
        label=fit(label, 100), value=option[0], description=fit(more, 100) or None, default=is_default
    )


def select(placeholder: str, control: controls.Control, options: Sequence[Option]) -> Item:
    """Make a menu of the first 25 options, which is Discord's limit."""
    choices = list(map(choice, options[:MENU_SIZE]))
    return discord.ui.Select(custom_id=control.custom_id, placeholder=fit(placeholder, 100), options=choices)


def menu(placeholder: str, control: controls.Paged, options: Sequence[Option]) -> list[Item]:
    """Make the menu for `control.page`, with buttons to the previous and next pages. With no options, return []."""
    if not options:
        return []
    page = min(control.page, (len(options) - 1) // MENU_SIZE)
    # Discord needs each custom_id in a message to differ, so the menu and its buttons each carry their own page.
    items = [select(placeholder, msgspec.structs.replace(control, page=page), options[page * MENU_SIZE :])]
    if page:
        items.append(button("Earlier choices", msgspec.structs.replace(control, page=page - 1, turning=True)))
    if options[(page + 1) * MENU_SIZE :]:
        items.append(button("More choices", msgspec.structs.replace(control, page=page + 1, turning=True)))
    return items


def ask(question: str, control: controls.Paged, options: Sequence[Option]) -> Card:
    """Draw a private question with a paged menu of answers."""
    control = msgspec.structs.replace(control, turning=False)
    return Card(escape(question), items=menu("Pick one", control, options), private=True)
