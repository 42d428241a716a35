"""Making, changing and removing characters."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice

from bot.engine import limits, returns, words
from bot.engine.audience import GMS, PUBLIC
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.events import Outcome, SaidOpenly
from bot.engine.names import (
    fold,
    new_character_name,
    numbered,
    unlabel,
    valid_character_name,
    valid_note,
    valid_portrait,
)
from bot.engine.notes import valid as valid_notes
from bot.engine.sheet import Character, Extra
from bot.engine.terms import Approach, Fate, Secret
from bot.play import bestiary, chases, harm_offers, house_rules, leaving, recap, story, turns
from bot.play.lookup import casts, roster
from bot.play.lookup.roster import Named
from bot.play.state.listing import group_name
from bot.play.state.report import Who
from bot.play.state.subjects import CARD_LINE, CHARACTER, KINDS
from bot.play.state.table import Table, mark_erasure, new_id
from bot.store import campaigns, history, subjects
from bot.store.history import Kind
from bot.text import deeds, wording
from bot.text.deeds import Deed

Ratings = Mapping[Approach, int | None]
MOST_AT_ONCE = 25
_PICTURE = re.compile(r"(?!.*/(?:wiki|blob)/).*\.(?:png|jpe?g|gif|webp|avif)(?:[/?#].*)?", re.IGNORECASE)
_MAY_BE_A_PAGE = (
    "That link may be a web page, which shows nothing. A portrait must be the picture's own address: "
    "press and hold or right-click the picture, and copy its address."
)


def create(table: Table, name: str, ratings: Ratings, portrait: str = "") -> None:
    """Create a character for the caller in this channel's scene, and make it their active character."""
    name = new_character_name(name)
    character = Character(0, name, _rated(table, {}, ratings), table.caller.user, chosen=next_choice(table))
    admit(table, casts.brought_here(table, replace(character, portrait=_portrait(table, portrait))), deeds.JOINS)
    if (scene := table.scene) and not scene.private:
        table.say(f"{deeds.JOINS_SCENE.told(name, scene.name)}.")


def create_npcs(
    table: Table,
    name: str,
    number: int,
    ratings: Ratings,
    *,
    hidden: bool | None = None,
    boxes: int | None = None,
    portrait: str = "",
    veiled: bool | None = None,
    notes: str = "",
) -> None:
    """Create NPCs in this channel's scene, or only save a kind in the bestiary if `number` is 0.

    A kind of the same name supplies defaults. With `boxes`, the NPCs are extras.
    They are numbered ("Rat 2") if there are several, or if numbered NPCs of that name already exist.
    """
    table.require_gm()
    name = new_character_name(unlabel(name) if bestiary.find(table, unlabel(name)) else name)
    limits.within("The count", number, 0, MOST_AT_ONCE)
    kind, old = bestiary.find(table, name), _offstage_called(table, name) if number == 1 else None
    blank = replace(kind, id=0, name=name) if kind else Character(0, name, _rated(table, {}, {}))
    blank = leaving.onstage(old) if old else blank
    hidden = bool(kind and kind.hidden and not old) if hidden is None else hidden
    sheet = replace(
        blank,
        hidden=hidden,
        ratings=_rated(table, blank.ratings, ratings),
        extra=blank.extra if boxes is None else _extra_with(boxes),
        portrait=_portrait(table, portrait) if portrait else blank.portrait,
        veiled=blank.veiled if veiled is None else veiled,
        notes=valid_notes(notes) or blank.notes,
    )
    if not number:
        bestiary.write(table, sheet)
        return
    if misfit := house_rules.misfit(sheet, table.rules):
        raise RuleError(f"The bestiary's {name} has {misfit}. Give lower ratings, or forget that kind.")
    if old:
        if hidden != old.hidden:
            roster.require_free(table, name, for_id=old.id, hidden=hidden)
        returning = casts.brought_here(table, replace(sheet, made_in=0))
        table.apply(Outcome(returning), deeds.ENTERS_HIDDEN if hidden else deeds.ENTERS).names_losses = True
        table.whisper(f"{old.name} was offstage, and is back with the same sheet.")
        return
    for each in _free_names(table, name, number, hidden=hidden):
        _make_way(table, each)
        npc = casts.brought_here(table, replace(sheet, name=valid_character_name(each)))
        admit(table, npc, deeds.ENTERS_HIDDEN if hidden else deeds.ENTERS)
    if kind:
        table.whisper(
            f"The bestiary's {kind.name} filled in whatever you left out. It has {wording.kind(kind, table.rules)}."
        )
    elif boxes or portrait or veiled or any(each is not None for each in ratings.values()):
        if bestiary.is_full(table):
            table.whisper(f"It was not added to the bestiary. {bestiary.FULL}")
        else:
            bestiary.keep(table, replace(sheet, notes=""))


def _offstage_called(table: Table, name: str) -> Character | None:
    found = (each for each in table.index.values() if each.offstage and fold(each.name) == fold(name))
    return next((table.characters[each.id] for each in found), None)


def _make_way(table: Table, name: str) -> None:
    """Free a name by renaming any offstage NPC who has it. Otherwise players could tell that the NPC exists."""
    if old := _offstage_called(table, name):
        taken, stem = {fold(each.name) for each in table.index.values()}, f"{old.name[: limits.NAME - 12]} (kept)"
        new = next(each for each in chain([stem], numbered(stem)) if fold(each) not in taken)
        table.characters[old.id] = replace(old, name=new)
        table.say(f"The offstage {old.name} is now called {new}.", GMS)


def claim_name(table: Table, character: Character, advice: str = "Pick another name.") -> None:
    """Raise if the name is taken. A player may take an offstage NPC's name, since a refusal would reveal the NPC."""
    if not table.is_gm:
        _make_way(table, character.name)
    roster.require_free(table, character.name, for_id=character.id, hidden=character.hidden, advice=advice)


def _extra_with(boxes: int) -> Extra | None:
    return Extra(limits.within("An extra's boxes", boxes, 1, limits.BOXES)) if boxes else None


def _free_names(table: Table, name: str, number: int, *, hidden: bool) -> Iterable[str]:
    # Visible NPCs ignore the numbers of hidden ones, since a gap would give those away.
    reader = table.viewer if hidden else table.public
    known = reader.listings(lambda each: fold(each.name)[-1:].isdigit() and not each.offstage)
    taken, npcs = {fold(other.name) for other in known}, (each for each in known if not (each.player or each.retired))
    has_group = any(fold(group_name(each.name)) == fold(name) != fold(each.name) for each in npcs)
    return (
        islice((each for each in numbered(name) if fold(each) not in taken), number)
        if number > 1 or has_group
        else [name]
    )


def admit(table: Table, character: Character, deed: Deed) -> None:
    """Add a new character to the campaign, if there is room and the name is free."""
    if len(table.index) >= limits.CHARACTERS:
        raise LimitError(f"A campaign can hold {limits.CHARACTERS} characters. Clear away, on /gm screen, makes room.")
    claim_name(table, character)
    table.apply(Outcome(replace(character, id=new_id(table.index))), deed, to=GMS if character.offstage else PUBLIC)


def edit(table: Table, named: Named, name: str | None, ratings: Ratings, portrait: str | None = None) -> None:
    character = roster.controlled(table, named, retired=True)
    edited = replace(character, ratings=_rated(table, character.ratings, ratings))
    if name is not None:
        edited = replace(edited, name=new_character_name(name, character.name))
        claim_name(table, edited)
    if portrait is not None:
        edited = replace(edited, portrait=_portrait(table, portrait))
    if edited == character:
        parts = "name, rating or portrait" if table.rules.has_track else "name or portrait"
        raise InputError(f"That changes nothing about {character.name}. Give a new {parts}.")
    if not character.player and (edited.name, edited.portrait) != (character.name, character.portrait):
        table.require_unknown(character)
    events = returns.rerated(character, edited)
    if edited.portrait != character.portrait:
        events = (SaidOpenly("Has a new portrait." if edited.portrait else "No longer has a portrait."), *events)
    deed = deeds.IS_EDITED if edited.name == character.name else deeds.IS_RENAMED
    table.looked_up(GMS if character.veiled else PUBLIC)  # Even "no change" would reveal a veiled NPC's rating.
    table.apply(Outcome(edited, events), deed, character.name)


def use(table: Table, named: Named) -> None:
    """Make a character the caller's active one, and bring them out of retirement if need be."""
    character = roster.controlled(table, named, retired=True)
    if character.fate_by_gm:
        table.require_gm(f"bring {character.name} back, since a GM recorded that death")
    back = replace(character, retired=False, fate=Fate.RETIRES, fate_by_gm=False)
    playing = roster.active(table, table.caller.user)
    if character.offstage:
        back = leaving.onstage(character)
    elif character.retired:
        recap.come_back(table, character)
    if playing and playing.id == character.id:
        table.apply(Outcome(character), deeds.STAYS_ACTIVE)
    elif table.owns(character):
        chosen = replace(back, chosen=next_choice(table))
        table.apply(Outcome(chosen), deeds.BECOMES_ACTIVE)
    elif character.retired:
        table.apply(Outcome(back), Deed("{name} is back in play"))
    else:
        raise RuleError(f"{character.name} is not yours. Act for them with the character option, or use /gm assign.")


def retire(table: Table, named: Named, fate: Fate = Fate.RETIRES, note: str = "") -> None:
    """Take characters out of play but keep their sheets."""
    table.report.note = valid_note(note)
    for character in roster.all_controlled(table, named):
        by_gm = fate is Fate.DIES and table.is_gm
        retired = replace(character, retired=True, fate=fate, fate_by_gm=by_gm)
        retired = recap.leave_play(table, retired, table.report.note)
        table.apply(Outcome(retired), Deed("{name} dies") if fate is Fate.DIES else Deed("{name} retires"))
    if fate is Fate.RETIRES:
        table.whisper("To bring them back, type /character use.")


def delete(table: Table, named: Named) -> None:
    """Permanently delete a character and their history."""
    character = roster.controlled(table, named, retired=True)
    harm_offers.withdraw_from(table, character, silently=True)
    del table.characters[character.id]
    mark_erasure(table, character)
    if not table.is_gm:
        _leave_a_stand_in(table, character)  # A player must not erase the GM's notes or the recaps.
    history.erase(table.db, table.id, CHARACTER.name, character.id)
    for kind, id_ in subjects.owned(table.db, table.id, character.id):
        del table.subjects(KINDS[kind])[id_]
        history.erase(table.db, table.id, kind, id_)
    turns.vacate(table, character)
    chases.forget(table, character)
    campaigns.drop_upload(table.db, table.id)  # A pending upload may contain the character.
    table.log.file_as(Kind.SETUP)
    table.keep_private()
    table.announce(Deed("A character was erased, with their history"))


def _leave_a_stand_in(table: Table, deleted: Character) -> None:
    """Keep a deleted character's GM notes, secrets and recap lines, on a new offstage NPC of the same name."""
    owned = (id_ for kind, id_ in subjects.owned(table.db, table.id, deleted.id) if kind == CARD_LINE.name)
    told = [kept for each in table.subjects(CARD_LINE).many(owned) if (kept := story.kept_after_delete(table, each))]
    held = tuple(replace(each, secret=Secret.GM) for each in deleted.conditions if each.is_secret)
    hidden = tuple(each for each in deleted.clocks if each.hidden)
    if told or held or hidden or deleted.notes:
        npc = Character(new_id(table.index), deleted.name, _rated(table, {}, {}), retired=True, fate=Fate.OFFSTAGE)
        npc = replace(npc, conditions=held, clocks=hidden, notes=deleted.notes, words=deleted.words)
        table.characters[npc.id] = words.pruned(npc)
        for line in told:
            table.subjects(CARD_LINE)[new_id()] = replace(line, character=npc.id)


def assign(table: Table, named: Named, player: int) -> None:
    def hand_over(character: Character) -> None:
        if character.veiled or not table.everyone.sees(character):
            raise RuleError(
                f"{character.name} is {table.viewer.sheet(character).tags[0]}. Show them with /gm reveal first."
            )
        if character.extra:
            raise RuleError(f"{character.name} is an extra, with no sheet for a player to keep.")
        if character.player == player:
            raise RuleError(f"{character.name} is already theirs.")
        assigned = replace(
            character, player=player, chosen=behind_active(table, player), former_player=character.player, made_in=0
        )
        table.apply(Outcome(assigned), deeds.IS_ASSIGNED)

    roster.for_each(table, roster.for_gm(table, named), hand_over)
    table.log.is_about(Who(player))


def next_choice(table: Table) -> int:
    """Return a value for `Character.chosen` that makes a character their player's active character."""
    return 1 + max((0, *(character.chosen for character in table.index.values())))


def behind_active(table: Table, player: int) -> int:
    """Return a value for `Character.chosen` that does not displace the player's current active character."""
    playing = roster.active(table, player)
    return playing.chosen - 1 if playing else next_choice(table)


def _portrait(table: Table, typed: str) -> str:
    link = valid_portrait(typed)
    if link and not _PICTURE.fullmatch(link):
        table.whisper(_MAY_BE_A_PAGE)
    return link


def _rated(table: Table, current: Mapping[Approach, int], given: Ratings) -> dict[Approach, int]:
    if any(each is not None for each in given.values()):
        table.require_track("A rating")
    default, most = table.rules.number("default_rating"), table.rules.number("max_rating")
    return {
        approach: current.get(approach, default)
        if (rating := given.get(approach)) is None
        else limits.within(approach.label, rating, 0, most)
        for approach in Approach
    }
