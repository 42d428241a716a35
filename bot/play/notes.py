"""The GM's notes on a character or the campaign, and a player's own notes. Others are never told that they exist."""

from dataclasses import replace

from bot.engine import notes, secrecy
from bot.engine.audience import GMS
from bot.engine.errors import InputError
from bot.engine.events import Outcome
from bot.engine.sheet import Character
from bot.play.lookup import roster
from bot.play.lookup.roster import Named
from bot.play.state.subjects import CAMPAIGN_NOTES, ONLY, CampaignNotes
from bot.play.state.table import Table
from bot.text import deeds
from bot.text.deeds import Deed


def owner(table: Table, named: Named) -> Character | None:
    """Return the character whose GM notes are meant, or None if the campaign's are. Only a GM may call this."""
    table.require_gm("read or write the GM's notes")
    return roster.find(table, named, retired=True) if named else None


def of(table: Table, character: Character | None) -> str:
    table.require_gm("read or write the GM's notes")
    return character.notes if character else table.subjects(CAMPAIGN_NOTES).get(ONLY, CampaignNotes()).text


def add(table: Table, named: Named, line: str) -> None:
    write(table, named, f"{of(table, owner(table, named))}\n{line}")


def write(table: Table, named: Named, text: str) -> None:
    character = owner(table, named)
    old = of(table, character)
    new = _changed(old, text)
    if character:
        table.apply(
            Outcome(replace(character, notes=new), (notes.change(old, new),)),
            Deed("Notes on {name}", may_be_secret=True),
        )
    else:
        table.subjects(CAMPAIGN_NOTES)[ONLY] = CampaignNotes(new)
        table.confide(GMS, Deed("Notes on the campaign"), events=[notes.change(old, new)])


def write_own(table: Table, named: Named, text: str) -> None:
    """Replace a character's player notes, which are separate from the GM's notes."""
    character = roster.controlled(table, named, retired=True)
    old, readers = character.player_notes, secrecy.of_player_notes(character)
    new = _changed(old, text)
    outcome = Outcome(replace(character, player_notes=new), (notes.change(old, new, readers),))
    table.apply(outcome, deeds.WRITES_NOTES)


def _changed(old: str, text: str) -> str:
    if (new := notes.valid(text)) == old:
        raise InputError("That leaves the notes as they were.")
    return new
