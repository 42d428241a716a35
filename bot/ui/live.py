"""Draws any live card from its key, so that a reply and the keeper draw it alike."""

from dataclasses import replace

from bot.play import boards, live
from bot.play.card_keys import BOARD, DOWNTIME, NAMED_SCENE, OFFER, RACE, TURN, Key
from bot.play.table import Table
from bot.ui import boards as board_card
from bot.ui import chases, downtime, gathered, harm_offers, scenes, turns
from bot.ui.cards import Card


def draw(table: Table, key: Key, *, private: bool = False, number: int = 0) -> Card:
    """Draw a card, or one of its later pages. A private one for a GM may show what is hidden."""
    for_gm = private and table.is_gm
    if key.kind == BOARD:
        card = board_card.draw(boards.sight(table))
    elif key.kind == TURN:
        card = turns.draw(live.turn(table, key.id, for_gm=for_gm))
    elif key.kind == OFFER:
        card = harm_offers.draw(live.offered(table, key, for_gm=for_gm))
    elif key.kind == RACE:
        card = chases.draw(live.race(table, key))
    elif key.kind == NAMED_SCENE:
        card = scenes.draw(live.staged(table, key))
    elif key.kind == DOWNTIME:
        card = downtime.draw(live.gathered(table, key), number)
    else:
        card = gathered.draw(live.gathered(table, key), number)
    return replace(card, live=key, whole=True, private=private)
