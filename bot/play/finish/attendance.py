"""Tracks presence: who is back, who has been in a scene, and whether the GM needs a ping."""

from dataclasses import replace

from bot.engine.events import Outcome
from bot.play import scenes
from bot.play.lookup import casts
from bot.play.state.records import Witness
from bot.play.state.report import Part
from bot.play.state.subjects import WITNESS
from bot.play.state.table import Table, new_id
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
    """Record when a GM last acted in this channel, or decide whether a player's action should ping the GM."""
    report, caller = table.report, table.caller
    if not ((report.audience & report.whole.audience).is_public and table.log.kept):  # A ping would reveal a secret.
        return
    seen = dict(table.campaign.gm_seen)
    last = seen.pop(caller.channel, None)
    if table.is_gm:
        seen[caller.channel] = caller.at
    elif _has_news(table) and last != _PINGED and (last is None or caller.at - last >= AWAY_SECONDS):
        seen[caller.channel], report.cards.wake_gm = _PINGED, True
    else:
        return
    table.campaign = replace(table.campaign, gm_seen=tuple(seen.items())[-_CHANNELS:])


def _has_news(table: Table) -> bool:
    """Return True if a card got its last answer, harm was offered, or the turn passed to an NPC."""
    report = table.report
    npcs_turn = any(part.character.turn_in and not part.character.player for part in report.parts.values())
    return bool(report.cards.offers or npcs_turn or _is_last_answer(table))


def _is_last_answer(table: Table) -> bool:
    answered = (
        table.key_of(part.before, question)
        for part in table.report.parts.values()
        if part.before
        for question in part.before.questions
        if question.id in table.answered
    )
    for key in set(answered):
        asked = table.characters.many(each.id for each in table.public.in_play() if key.id in each.causes)
        if not any(table.prompts_on(key, each) for each in asked):
            return True
    return False


def record_witnesses(table: Table) -> None:
    """Store a separate `Witness` for each arrival, so that undoing one arrival does not affect another."""
    for _, before, after in table.characters.changes() if table.log.kind in UNDOABLE else ():
        is_new = after and not (before and (before.scene, before.player) == (after.scene, after.player))
        if after and after.player and is_new and table.privacy.is_open(after.scene):
            table.subjects(WITNESS)[new_id()] = Witness(after.scene, after.player)
