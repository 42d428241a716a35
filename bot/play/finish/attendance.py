"""Tracks presence: who is back, and whether the GM needs a ping."""

from dataclasses import replace

from bot.engine.events import Outcome
from bot.play import scenes, waiting
from bot.play.lookup import casts
from bot.play.state.report import Part
from bot.play.state.table import Table
from bot.store.history import UNDOABLE
from bot.text import deeds

AWAY_SECONDS = 600
_PINGED = 0
_CHANNELS = 25
_ACTS = (
    deeds.ROLLS,
    deeds.ROLLS_DICE,
    deeds.ROLLS_WHEN_ASKED,
    deeds.ROLLS_TO_BREAK_FREE,
    deeds.STRUGGLES,
    deeds.STARTS_TURN,
)


def welcome_back(table: Table) -> None:
    """Clear `away` on characters who act in public, and add them to this channel's scene if they are in none."""
    if table.log.kind not in UNDOABLE or table.report.is_private:
        return
    for part in list(table.report.parts.values()):
        is_back = table.owns(part.character) and part.deed not in (None, deeds.GOES_AWAY, deeds.IS_IMPORTED)
        if part.character.away and is_back:
            table.apply(Outcome(replace(part.character, away=False)))
            table.say(f"{part.character.name} is no longer away.")
        if part.deed in _ACTS:
            _draw_in(table, part)


def _draw_in(table: Table, part: Part) -> None:
    scene = table.scene
    if scene and not scene.private and part.character.scene not in casts.scenes(table):
        scenes.draw_in(table, part.character)
        table.say(f"{deeds.JOINS_SCENE.told(part.character.name, scene.name)}.", part.audience)


def record_gm(table: Table) -> None:
    """Record when a GM last acted in this channel, or ping a long-absent GM, once, when play is waiting for them."""
    report, caller = table.report, table.caller
    if not ((report.audience & report.whole.audience).is_public and table.log.kept):  # A ping would reveal a secret.
        return
    seen = dict(table.campaign.gm_seen)
    last = seen.pop(caller.channel, None)
    if table.is_gm:
        seen[caller.channel] = caller.at
    elif last != _PINGED and (last is None or caller.at - last >= AWAY_SECONDS) and _has_news(table):
        seen[caller.channel], report.cards.wake_gm = _PINGED, True
    else:
        return
    table.campaign = replace(table.campaign, gm_seen=tuple(seen.items())[-_CHANNELS:])


def _has_news(table: Table) -> bool:
    """Return True if the action leaves play waiting for the GM."""
    if not table.report.parts or table.log.kind not in UNDOABLE:
        return False
    stored = table.as_player(table.caller.user)  # This action's changes are not saved yet.
    before, after = (
        [item for item in table.public.only(waiting.everything(each)) if item.needs_answer] for each in (stored, table)
    )
    old = {item.id for item in before}
    if new := [item for item in after if item.id not in old]:
        return any(item.player is None for item in new)  # Is anything new for the GM to answer?
    return bool({item.key for item in before} - {item.key for item in after})  # Did a card get its last answer?
