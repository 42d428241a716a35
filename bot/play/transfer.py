"""Exporting and importing characters and campaigns, and parsing uploaded files."""

import gzip
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import msgspec

from bot.engine import clocks as engine_clocks
from bot.engine import limits, words
from bot.engine.audience import GMS, PUBLIC, Audience, own_scene
from bot.engine.errors import InputError, LimitError, NotAllowedError
from bot.engine.events import Said
from bot.engine.names import counted, fold, listed, new_character_name, numbered
from bot.engine.rules import HouseRules, Rules
from bot.engine.sheet import Character, Clock
from bot.engine.terms import Ask, Secret
from bot.play import bestiary, campaigns, characters, clocks, house_rules, notes, story
from bot.play.errors import StaleError
from bot.play.lookup import casts, roster
from bot.play.state.listing import group_name, ordered
from bot.play.state.report import ImportAsked
from bot.play.state.subjects import BESTIARY, CAMPAIGN_NOTES, CHARACTER, CLOCK, KINDS
from bot.play.state.table import DEFAULT_NAME, Table, new_id
from bot.store import campaigns as store
from bot.store.database import Connection
from bot.store.formats import campaign_file, character_file, decoding, parsing, rules_file
from bot.store.history import Kind
from bot.text import deeds
from bot.text.deeds import Deed

T = TypeVar("T")
N = TypeVar("N", Character, Clock)
_AS_NEW = "run /campaign import again with into:A new campaign."


@dataclass
class Upload:
    """A file that someone attached, not yet downloaded."""

    size: int
    download: Callable[[], Awaitable[bytes]]
    is_guessed: bool = False  # True if its encoding had to be guessed.

    def telling(self, use_case: Callable[[Table], None]) -> Callable[[Table], None]:
        """Wrap `use_case` so that its reply warns the caller if this file's encoding had to be guessed."""

        def run(table: Table) -> None:
            use_case(table)
            if self.is_guessed:
                table.whisper(
                    "That file was read as Windows-1252. If a name looks wrong, undo this and save it as UTF-8."
                )

        return run


async def read_character(upload: Upload) -> character_file.CharacterFile:
    return await _read(upload, limits.FILE_BYTES, character_file.parse)


async def read_campaign(table: Table, upload: Upload) -> campaign_file.Imported:
    table.require_gm()
    return await _read(upload, limits.CAMPAIGN_FILE_BYTES, partial(campaign_file.read, standard=table.standard))


async def read_rules(table: Table, upload: Upload) -> HouseRules:
    table.require_gm()
    return await _read(upload, limits.FILE_BYTES, partial(rules_file.read, standard=table.standard))


def export_character(table: Table, named: roster.Named) -> tuple[str, bytes]:
    """Return the character's name and the exported file's contents."""
    character = roster.controlled(table, named, retired=True)
    return character.name, character_file.write(_for_a_file(table, table.viewer.known_of(character)), table.rules)


def needs_of(table: Table, named: str | None) -> list[str]:
    """List the house rules that a campaign needs to import this character, such as "a max_rating of 6 or more"."""
    character = roster.controlled(table, named, retired=True)
    return [
        f"a {key} of {value} or more"
        for key, value in house_rules.needs(table.viewer.known_of(character), table.standard).items()
    ]


def import_character(table: Table, file: character_file.CharacterFile, name: str | None) -> None:
    """Import a character as the caller's own. If a GM imports an NPC, it stays an NPC, and stays hidden if it was."""
    prepare_character(table.rules, file, name)(table)


def prepare_character(rules: Rules, file: character_file.CharacterFile, name: str | None) -> Callable[[Table], None]:
    """Do the slow work of building a sheet, and return a use case that imports it."""
    character = character_file.sheet_from_file(
        file if name is None else msgspec.structs.replace(file, name=new_character_name(name)), rules
    )
    return lambda table: _admit(table, character, file) if table.rules == rules else import_character(table, file, name)


def _admit(table: Table, character: Character, file: character_file.CharacterFile) -> None:
    user = table.caller.user
    if file.extra or (table.is_gm and (file.npc or file.hidden or file.veiled)):
        table.require_gm()
        character = replace(character, hidden=file.hidden, veiled=file.veiled)
    elif not table.is_gm and (character.notes or any(held.secret is Secret.GM for held in character.conditions)):
        raise NotAllowedError("That file holds what only a GM may write. Ask a GM to import it, and to hand it to you.")
    elif table.is_gm:
        character = replace(character, player=user, chosen=characters.behind_active(table, user))
        table.whisper(f"You are now {character.name}'s player. /gm assign hands them to someone else.")
    else:
        character = replace(character, player=user, chosen=characters.next_choice(table))
    characters.claim_name(table, character, "Give another with the name option.")
    if table.in_private:
        character = replace(character, clocks=tuple(replace(each, made_in=table.scene_id) for each in character.clocks))
    characters.admit(table, casts.brought_here(table, _for_its_player(character)), deeds.IS_IMPORTED)
    _say_what_waits(table)


def to_export(table: Table) -> Table:
    """Preload what `export_campaign` needs, so that its slow work can run off the database thread."""
    table.require_gm()
    for kind in (CHARACTER, BESTIARY, CAMPAIGN_NOTES):
        table.subjects(KINDS[kind.name]).read_all()
    story.preload(table)
    return table


def export_campaign(table: Table) -> tuple[str, bytes]:
    """Return the campaign's name and the exported file's contents, which include hidden NPCs."""
    table.require_gm()
    everyone = roster.sheets(table, table.viewer.listings())
    members = ordered(_named_apart(_for_a_file(table, table.viewer.known_of(each)) for each in everyone))
    playing = (roster.active(table, player) for player in {each.player for each in members if each.player})
    active = {character.id for character in playing if character}
    held = [replace(each, hidden=bool(each.tags)) for each in clocks.of_campaign(table, table.viewer)]
    prepared = campaign_file.Prepared(notes.of(table, None), tuple(bestiary.sheets(table)), story.to_file(table))
    return table.name, campaign_file.write(table.name, table.house, table.rules, members, active, held, prepared)


def _for_a_file(table: Table, shown: Character) -> Character:
    """Prepare a sheet for export. NPCs and NPCs' clocks that were made in a private scene are exported as hidden."""
    held = _named_apart(
        each if shown.player else replace(each, hidden=bool(each.tags), made_in=0) for each in shown.clocks
    )
    private = [q for q in shown.questions if not table.everyone.knows(Audience.inside(q.scene))]
    asked = [
        words.without(q, words.texts_in(q)) if q in private else q
        for q in shown.questions
        if q not in private or q.ask is not Ask.CALL
    ]
    shown = replace(shown, hidden=shown.hidden or bool(shown.made_in), clocks=tuple(held), questions=tuple(asked))
    return words.pruned(replace(shown, ignored=()))  # Cleared Minors stay behind, and so must their notes.


def _for_its_player(character: Character) -> Character:
    """Make an imported character's private clocks readable by the character's new player and the GMs."""
    held = (replace(each, made_in=own_scene(character.player)) if each.made_in else each for each in character.clocks)
    return replace(character, clocks=tuple(held))


def _named_apart(things: Iterable[N]) -> list[N]:
    """Number the duplicate names among secret characters or clocks, which can arise in separate private scenes."""
    every, kept = list(things), []
    taken = {fold(each.name) for each in every}
    used: set[str] = set()
    for thing in every:
        name = thing.name
        is_secret = thing.hidden or thing.made_in
        if is_secret and fold(name) in used:
            stem = group_name(name)[: limits.NAME - 4].rstrip()
            name = next(each for each in numbered(stem) if fold(each) not in taken | used)
        used |= {fold(name)} if is_secret else set()
        kept.append(replace(thing, name=name))
    return kept


def prepare_offer(imported: campaign_file.Imported) -> Callable[[Table], None]:
    """Return a use case that imports a file, asking first if the campaign has characters. Slow, as it compresses."""
    return partial(_offer, imported=imported, packed=gzip.compress(msgspec.json.encode(imported), 1))


def _offer(table: Table, imported: campaign_file.Imported, packed: bytes) -> None:
    if not (imported.name and table.index):
        import_campaign(table, imported)
        return
    table.require_gm()
    store.save_upload(table.db, table.id, table.caller.action, packed)
    table.log.file_as(Kind.SETUP)
    table.log.skip()
    table.report.shows = ImportAsked(imported.name, len(imported.characters), table.name)


def discard_upload(db: Connection, campaign: int, asked_in: int) -> None:
    """Delete the upload stored by the action `asked_in`, unless a newer upload has replaced it."""
    if store.upload(db, campaign, asked_in) is not None:
        store.drop_upload(db, campaign)


def pending_upload(table: Table, asked_in: int) -> bytes:
    """Return the compressed file that waits for a GM to confirm its import. Raise StaleError if it is gone."""
    table.require_gm()
    if (data := store.upload(table.db, table.id, asked_in)) is None:
        raise StaleError("That file was imported or cancelled, or has expired. Run /campaign import again.")
    return data


def prepare_kept(data: bytes, asked_in: int, *, as_new: bool) -> Callable[[Table], None]:
    """Unpack a stored upload, which is slow, and return a use case that imports it."""
    imported = msgspec.json.decode(gzip.decompress(data), type=campaign_file.Imported)

    def finish(table: Table) -> None:
        pending_upload(table, asked_in)  # Raises if the upload has expired since it was read.
        store.drop_upload(table.db, table.id)
        (import_as_new if as_new else import_campaign)(table, imported)

    return finish


def import_campaign(table: Table, imported: campaign_file.Imported) -> None:
    """Add everything in a file to this campaign. Raise if a character's name or the house rules conflict."""
    table.require_gm()
    if imported.house not in (HouseRules(), table.house) and table.house != HouseRules():
        raise InputError(
            "This campaign has house rules of its own, and the file's would overwrite them. "
            f"Reset them with /campaign rules reset:True, or {_AS_NEW}"
        )
    for character in imported.characters:
        advice = f"Rename that one with /character edit, or {_AS_NEW}"
        roster.require_free(table, character.name, hidden=character.hidden, advice=advice)
    taken = {fold(campaign.name) for campaign in table.campaigns.values()}
    if table.name == DEFAULT_NAME and not table.index and imported.name and fold(imported.name) not in taken:
        table.name = imported.name
    _add_contents(table, imported, Deed("A campaign is imported into {about}"))


def import_as_new(table: Table, imported: campaign_file.Imported) -> None:
    """Import a file as a new campaign, bound to this channel, with the caller as its GM."""
    table.require_gm()
    taken = {fold(campaign.name) for campaign in table.campaigns.values()}
    wanted = imported.name or "Imported"
    numbers = islice(numbered(wanted[: limits.NAME - 3].rstrip()), 1, None)
    campaign = campaigns.start(table, next(name for name in chain([wanted], numbers) if fold(name) not in taken))
    campaigns.bind(table, campaign)
    table.move_to(table.campaigns[campaign.id])
    _add_contents(table, imported, deeds.CAMPAIGN_ARRIVES)


def _add_contents(table: Table, imported: campaign_file.Imported, deed: Deed) -> None:
    table.announce(deed, table.name)
    if imported.house not in (HouseRules(), table.house):
        house_rules.adopt(table, imported.house)
        table.report.whole.events.append(Said("Its house rules are now in force."))
    # Add each player's active character first, so that it stays active unless they already have one here.
    for character in sorted(imported.characters, key=lambda each: -each.chosen):
        chosen = characters.behind_active(table, character.player) if character.player else 0
        characters.admit(table, replace(_for_its_player(character), chosen=chosen), deeds.IS_IMPORTED)
    for clock in imported.clocks:
        engine_clocks.make(clock.name, clock.size, table.subjects(CLOCK).values(), limits.CLOCKS)  # Only validates.
        id_ = new_id()
        table.subjects(CLOCK)[id_] = replace(clock, id=id_)
    house_rules.check_fit(table, table.rules_now)
    _add_what_was_prepared(table, imported.prepared)
    if imported.renamed:
        changes = listed(f"{old} is now {new}" for old, new in imported.renamed)
        table.whisper(f"Some names in the file are too alike to tell apart, so {changes}.")
    _say_what_waits(table)


def _add_what_was_prepared(table: Table, prepared: campaign_file.Prepared) -> None:
    if prepared.notes and prepared.notes not in notes.of(table, None):
        notes.add(table, None, prepared.notes)
    if prepared.story:
        table.whisper(f"The story gains {counted(story.add_from_file(table, prepared.story), 'scene')}.")
    replaced = [kind.name for kind in prepared.bestiary if bestiary.called(table, kind.name)]
    for kind in prepared.bestiary:
        bestiary.keep(table, kind)
    if prepared.bestiary:
        instead = f" The file's {listed(replaced)} took the place of this campaign's." if replaced else ""
        table.whisper(f"The bestiary now has {listed(kind.name for kind in prepared.bestiary)}.{instead}")


def _say_what_waits(table: Table) -> None:
    if asked := [part.character for part in table.report.parts.values() if part.character.questions]:
        is_public = any(table.public.sees(table.prompt(who, each)) for who in asked for each in who.questions)
        table.say("/pending has what was waiting.", PUBLIC if is_public else GMS)


async def _read(upload: Upload, limit: int, parse: Callable[[bytes], T]) -> T:
    if upload.size > limit:
        shown = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise LimitError(f"That file is {upload.size:,} bytes, and the limit is {shown}.")
    data = await upload.download()
    upload.is_guessed = decoding.is_code_page(data)
    return await parsing.run(parse, data)
