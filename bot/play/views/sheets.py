"""Reads characters for display: one sheet, the party or the caller's own. Also previews deleting a campaign."""

from dataclasses import dataclass

from bot.engine.rules import Rules
from bot.engine.sheet import Character, Clock, Condition
from bot.play import campaigns, clocks, notes, waiting
from bot.play.lookup import casts, reach, roster
from bot.play.state.listing import ordered
from bot.play.state.records import Scene
from bot.play.state.table import DEFAULT_NAME, Table
from bot.play.state.viewer import Viewer
from bot.store import upkeep
from bot.store.campaigns import Campaign

_LISTED = 12  # Characters per page. This many fit in a message even with the longest names.


@dataclass(frozen=True)
class Sheet:
    campaign: int
    character: Character
    rules: Rules
    private: bool
    for_gm: bool
    is_gms_own: bool  # Only a GM sees this reply, so it can offer GM notes and secrets.
    to_reveal: list[Condition]
    waiting: list[str]


@dataclass(frozen=True)
class Lineup:
    """What the board, /party or the GM screen shows. `more` is True if some characters were left out for space."""

    campaign: int
    name: str
    characters: list[Character]
    more: bool
    scenes: dict[int, Scene]
    clocks: list[Clock]
    rules: Rules
    notes: str = ""


@dataclass(frozen=True)
class OwnCharacters:
    """A page of the caller's characters, or of all characters for a GM. `why_none` is shown if there are none."""

    campaign: int
    characters: list[Character]
    active: int | None
    why_none: str
    number: int
    more: bool


def sheet(table: Table, named: roster.Named, *, private: bool) -> Sheet:
    """Return a character's sheet. It is always private if this channel may not know of the character."""
    character = roster.find(table, named, retired=True)
    private = private or not table.public.sees(character) or character.offstage
    reader = table.reader(private=private)
    shown = reader.sheet(character)
    secrets = [held for held in shown.conditions if held.is_secret and reader.is_gm]
    waits = [
        item.what for item in reader.only(waiting.everything(table)) if shown.id in item.about and not item.until_shown
    ]
    return Sheet(table.id, shown, table.rules, private, table.is_gm, reader.is_gm, secrets, waits)


def lineup(table: Table, viewer: Viewer, most: int | None = None) -> Lineup:
    """Return the characters in play, scenes and clocks that `viewer` may see, with at most `most` characters."""
    known, seen = viewer.in_play(), clocks.of_campaign(table, viewer)
    shown = viewer.sheets(known[:most])
    return Lineup(table.id, table.name, shown, len(known) > len(shown), casts.seen_by(table, viewer), seen, table.rules)


def screen(table: Table) -> Lineup:
    """Return the data for the GM screen: this channel's scene, plus the characters in no named scene."""
    shown, others = table.viewer.sheets(reach.within(table, table.viewer.in_play())), casts.other_scenes(table)
    scenes = {id_: scene for id_, scene in casts.scenes(table).items() if id_ not in others}
    seen = clocks.of_campaign(table, table.viewer)
    return Lineup(
        table.id,
        table.name,
        shown,
        more=False,
        scenes=scenes,
        clocks=seen,
        rules=table.rules,
        notes=notes.of(table, None),
    )


def own(table: Table, number: int) -> OwnCharacters:
    every = ordered(each for each in table.index.values() if table.is_gm or table.owns(each))
    number = min(number, max(0, len(every) - 1) // _LISTED)
    theirs, more = table.viewer.sheets(every[number * _LISTED :][:_LISTED]), len(every) > (number + 1) * _LISTED
    active = roster.active(table, table.caller.user)
    return OwnCharacters(table.id, theirs, active.id if active else None, roster.why_no_character(table), number, more)


@dataclass(frozen=True)
class Deletion:
    """A preview of deleting a campaign. `heir` names the campaign that would take over its channels."""

    campaign: Campaign
    characters: int
    heir: str
    stays_gm: bool
    newest_action: int


def deletion(table: Table) -> Deletion:
    campaign = campaigns.deletable(table)
    heir = next((each for each in table.other_campaigns if each.is_default), Campaign(0, campaign.server, DEFAULT_NAME))
    stays_gm = campaign.is_default or table.caller.runs(heir)
    return Deletion(campaign, len(table.index), heir.name, stays_gm, upkeep.newest_action(table.db, table.id) or 0)
