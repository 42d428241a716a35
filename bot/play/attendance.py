"""Notes when a GM last acted in each channel, so that one who has stepped away is pinged, and only once."""

from dataclasses import replace

from bot.play.table import Table

AWAY_SECONDS = 600
_PINGED = 0
_CHANNELS = 25


def note(table: Table) -> None:
    """Record a GM's action, or decide whether a player's should ping the GM."""
    report, caller = table.report, table.caller
    if report.secret or report.private or not table.log.kept:  # Neither a ping nor the lack of one may hint at it.
        return
    seen = dict(table.campaign.gm_seen)
    last = seen.pop(caller.channel, None)
    if table.is_gm:
        seen[caller.channel] = caller.at
    elif _has_news(table) and last != _PINGED and (last is None or caller.at - last >= AWAY_SECONDS):
        seen[caller.channel], report.wakes_gm = _PINGED, True
    else:
        return
    table.campaign = replace(table.campaign, gm_seen=tuple(seen.items())[-_CHANNELS:])


def _has_news(table: Table) -> bool:
    """Tell whether there is an answer or an offer of harm, or the turn has gone to an NPC."""
    report = table.report
    npcs_turn = any(part.character.turn_in and not part.character.player for part in report.parts.values())
    return bool(table.answered or report.offers or npcs_turn)
