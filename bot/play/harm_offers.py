"""Harm offers: harm from a Clash or Reaction, pending until the GM applies or dismisses it or the scene ends."""

from collections.abc import Container
from dataclasses import replace

from bot.engine import events as ev
from bot.engine import limits, resisting, track
from bot.engine.audience import GMS, Audience
from bot.engine.errors import InputError
from bot.engine.events import Outcome
from bot.engine.names import listed
from bot.engine.sheet import Blow
from bot.engine.terms import Ask, Harm
from bot.play import harm
from bot.play.errors import StaleError
from bot.play.lookup import casts, reach, roster
from bot.play.state.listing import Listing, Someone
from bot.play.state.records import (
    APPLIED,
    CLEARED_AWAY,
    DISMISSED,
    LAPSED,
    NO_ONE,
    OPEN,
    WITHDRAWN,
    CardKind,
    HarmOffer,
    Key,
)
from bot.play.state.report import OfferChanged, Part
from bot.play.state.subjects import HARM_OFFER
from bot.play.state.table import Table, add_card_line, has_erasure, new_id
from bot.store import subjects
from bot.text import deeds, wording
from bot.text.deeds import Deed

_HOW_IT_LAPSED = {
    LAPSED: "lapsed with the scene",
    CLEARED_AWAY: "lapsed when the extra who rolled was cleared away",
    WITHDRAWN: "lapsed when the NPC who rolled was hidden",
}


def make(table: Table, part: Part, target: int | None = None) -> None:
    """Create an offer if a roll calls for harm, typed by the approach's side. A roll to resist makes no offer."""
    rolled = ev.roll_in(part.events)
    if rolled is None or rolled.approach is None or ev.only(ev.Resisted, part.events):
        return
    meaning, kind = table.rules.meaning(rolled.result, rolled.attempt.action), Harm(rolled.approach.side)
    takes, deals = (Blow(kind, table.rules.number(key)) if key else None for key in (meaning.takes, meaning.deals))
    if takes or deals:
        offer = HarmOffer(
            id=new_id(),
            cause=table.caller.action,
            roller=part.character.id,
            told=part.told(table.rules),
            result=rolled.result,
            approach=rolled.approach,
            again=rolled.attempt if part.deed is deeds.ROLLS else None,
            takes=takes,
            deals=deals,
            private=not table.public.knows(table.report.audience & part.audience),
            target=target,
            note=table.report.note,
            scene=table.scene_id,
            in_private_thread=table.in_private_thread,
        )
        table.subjects(HARM_OFFER)[offer.id] = offer
        table.report.cards.offers.append(offer)
        part.cards[Key(CardKind.OFFER, offer.id)] = (ev.Event,)


def waiting(table: Table) -> list[HarmOffer]:
    """List the open offers, oldest first."""
    offers = table.subjects(HARM_OFFER).tagged(OPEN).values()
    return sorted((offer for offer in offers if offer.roller in table.index), key=lambda offer: offer.cause)


def require_open(table: Table, offer_id: int) -> HarmOffer:
    """Return an open offer, for a GM only. If it is closed, raise StaleError saying why."""
    table.require_gm("give that harm")
    offer = table.subjects(HARM_OFFER).get(offer_id)
    if offer and offer.ended:
        how = _HOW_IT_LAPSED.get(offer.ended, f"was already {offer.ended}")
        raise StaleError(f"That harm {how}, so nothing changed.")
    if offer is None and has_erasure(table, Key(CardKind.OFFER, offer_id)):
        raise StaleError("The character who rolled has been deleted, so nothing changed.")
    if offer is None or offer.roller not in table.index:
        raise StaleError
    return offer


def foes(table: Table, offer_id: int) -> list[Listing]:
    """List the possible targets of the harm that an offer deals, opponents first."""
    roller = table.index[require_open(table, offer_id).roller]
    return targets(table, roller)


def targets(table: Table, of: Someone) -> list[Listing]:
    """List the other active characters in a character's scene, opponents first."""
    open_ = casts.scenes(table)
    here = (each for each in table.viewer.in_play() if open_.get(each.scene) == open_.get(of.scene))
    others = (each for each in here if each.id != of.id and casts.takes_part(each))
    return sorted(others, key=lambda other: (other.player is None) == (of.player is None))


def last_clash(table: Table, roller: int) -> HarmOffer | None:
    """Return the offer from a character's last Clash, used to preselect the next one's target and approach."""
    id_ = subjects.last_clash(table.db, table.id, roller)
    return table.subjects(HARM_OFFER).get(id_) if id_ else None


def standing_target(table: Table, offer_id: int) -> int | None:
    """Return the id of an offer's target, or None if they are out of the fight or the caller cannot see them."""
    offer = table.subjects(HARM_OFFER).get(offer_id)
    target = table.viewer.listing(offer.target) if offer else None
    if not (offer and target) or target.down or target.retired:
        return None
    has_left = target.scene in casts.other_scenes(table).keys() - reach.opened_by(table, offer.cause)
    return None if has_left else target.id


def kept_target(table: Table, offer_id: int) -> int | None:
    """Return the target id for a repeated Clash, or None if they are out of the fight or in another named scene."""
    if (target := standing_target(table, offer_id)) is None:
        return None
    open_, roller = casts.scenes(table), table.index.get(table.subjects(HARM_OFFER)[offer_id].roller)
    here = table.scene or open_.get(roller.scene if roller else 0)
    return target if open_.get(table.index[target].scene) in (None, here) else None


def needs_target(table: Table, offer_id: int) -> bool:
    """Return True if the GM must still pick who takes the harm dealt."""
    offer = require_open(table, offer_id)
    return bool(offer.deals) and offer.target != NO_ONE and standing_target(table, offer_id) is None


def apply(table: Table, offer_id: int, target: int | None = None) -> None:
    """Apply an offer's harm to both the roller and the target, in one action."""
    offer = require_open(table, offer_id)
    if target is None and needs_target(table, offer_id):
        raise InputError("Its target is no longer in the fight. Press Apply again, and pick another.")
    target, key = offer.target if target is None else target, Key(CardKind.OFFER, offer_id)
    on_both = bool(offer.takes and offer.deals and target and target != offer.roller)
    _close(table, replace(offer, target=target), APPLIED)
    for who, blow in ((offer.roller, offer.takes), (target, offer.deals)):
        if who and blow:
            character = roster.find(table, who)
            freeze = character.waiting(Ask.FREEZE)  # Harm from before a Freeze is not the GM Action that ends it.
            rule = track.take_blow if freeze and freeze.cause > offer.cause else resisting.give
            harm.land(table, rule(character, blow, table.rules), blow, gathered=on_both)
            if table.public.sees(offer):
                add_card_line(table, key, table.characters[who])
    if target and offer.deals:
        _offer_what_is_left(table, offer, table.report.parts[target], offer.deals)
    if not table.report.parts:
        table.apply(Outcome(table.characters[offer.roller]), deeds.HARMS_NO_ONE, to=_told_to(table, offer))
    table.tell_on(key)


def change(table: Table, offer_id: int, takes: Blow | None, deals: Blow | None, target: int | None) -> None:
    """Edit an open offer's harm and target, without applying it."""
    offer = require_open(table, offer_id)
    for blow in filter(None, (takes, deals)):
        limits.within("Harm", blow.points, 1, limits.HARM)
    if target:
        roster.find(table, target)
    table.subjects(HARM_OFFER)[offer_id] = replace(offer, takes=takes, deals=deals, target=target)
    table.apply(
        Outcome(table.characters[offer.roller]),
        Deed("The harm that {name}'s roll offers is changed"),
        to=_told_to(table, offer),
    )
    table.log.answers(offer.cause)
    table.report.shows = OfferChanged()
    table.keep_private(offer.private)


def dismiss(table: Table, offer_id: int) -> None:
    offer = require_open(table, offer_id)
    _close(table, offer, DISMISSED)
    table.apply(
        Outcome(table.characters[offer.roller], (_dropped(offer),)), deeds.HARMS_NO_ONE, to=_told_to(table, offer)
    )
    table.tell_on(Key(CardKind.OFFER, offer_id))


def lapse(table: Table, rollers: Container[int], how: str = LAPSED) -> None:
    """Close the open offers of `rollers` without applying them. A private roll's offer is reported privately."""
    for offer in waiting(table):
        if offer.roller in rollers:
            table.subjects(HARM_OFFER)[offer.id] = replace(offer, ended=how)
            table.apply(Outcome(table.characters[offer.roller], (_dropped(offer),)), to=_told_to(table, offer))


def _told_to(table: Table, offer: HarmOffer) -> Audience:
    """Return the audience that may be told, in this channel, what happened to an offer."""
    return GMS if offer.in_private_thread and not table.in_private_thread else offer.audience


def _offer_what_is_left(table: Table, offer: HarmOffer, felled: Part, dealt: Blow) -> None:
    """If an extra went down with harm left over, reopen the offer against the next extra in its group."""
    spare, extra = ev.only(ev.Overkill, felled.events), felled.character
    standing = casts.fellows(targets(table, extra), extra) if spare and table.public.sees(extra) else []
    if others := [each for each in standing if each.id != offer.roller]:
        left = replace(offer, takes=None, deals=replace(dealt, points=spare[0].points), target=others[0].id)
        table.subjects(HARM_OFFER)[offer.id] = left


def _close(table: Table, offer: HarmOffer, how: str) -> None:
    table.subjects(HARM_OFFER)[offer.id] = replace(offer, ended=how)
    table.log.answers(offer.cause)


def _dropped(offer: HarmOffer) -> ev.Event:
    sides = [f"{wording.amount(blow)} to {how}" for blow, how in ((offer.takes, "take"), (offer.deals, "deal")) if blow]
    return ev.SaidOpenly(f"No longer on offer: {listed(sides) or 'no harm'}.")
