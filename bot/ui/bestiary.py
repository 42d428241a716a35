"""Draws the bestiary."""

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.text import wording
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import controls, paging, pickers
from bot.ui.cards import Card

_EMPTY = "No kinds yet. Foes, or /gm npc, writes down an NPC with numbers, a portrait or a veil."


def draw(kinds: list[Character], rules: Rules, page: controls.Page, forget: controls.Forget) -> Card:
    blocks = [f"- {bold(kind.name)}{DOT}{escape(wording.kind(kind, rules))}" for kind in kinds] or [_EMPTY]
    menu = pickers.menu("Forget a kind", forget, [(str(kind.id), f"Forget {kind.name}") for kind in kinds])
    return paging.page("Bestiary", blocks, page, menu, private=True)
