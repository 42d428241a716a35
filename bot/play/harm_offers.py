"""Harm offers: harm from a Clash or Reaction, pending until the GM applies or dismisses it or the scene ends."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace

from bot.engine import events as ev
from bot.engine import limits, resisting, track
from bot.engine.errors import InputError
from bot.engine.events import Outcome
from bot.engine.sheet import Blow, Character
from bot.engine.terms import Ask, Harm
from bot.play import harm
from bot.play.errors import StaleError
from bot.play.lookup import casts, reach, roster
from bot.play.state.listing import Listing, Someone, name_order
from bot.play.state.records import (
    APPLIED,
    CLEARED_AWAY,
    DISMISSED,
    LAPSED,
    LEFT_PLAY,
    NO_ONE,
    OPEN,
    WITHDRAWN,
    CardKind,
    HarmOffer,
    Key,
)
from bot.play.state.report import OfferChanged, Part
from bot.play.state.subjects import CARD_LINE, HARM_OFFER
from bot.play.state.table import Table, add_card_line, has_erasure, new_id
from bot.play.state.viewer import Viewer
from bot.store import subjects
from bot.text import deeds, wording
from bot.text.deeds import Deed

_HOW_IT_LAPSED = {
    LAPSED: "was dropped when the scene ended",
    CLEARED_AWAY: "was dropped when the extra who rolled was cleared away",
    LEFT_PLAY: "was dropped when the one who would take it left play",
    WITHDRAWN: "was dropped when the NPC who rolled was hidden",
}
_NEVER_APPLIED = ev.SaidOpenly("The harm from their roll was never applied.")
_LEFT_OVER_LAPSES = ev.SaidOpenly("The harm left over from their roll is dropped.")


def make(table: Table, part: Part, target: int | None = None) -> None:
    """Create an offer if a character's roll suggests harm. A roll to resist harm never makes one."""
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
            name=part.character.name,
        )
        table.subjects(HARM_OFFER)[offer.id] = offer
        table.report.cards.offers.append(offer)
        part.cards[Key(CardKind.OFFER, offer.id)] = (ev.Event,)


def waiting(table: Table) -> list[HarmOffer]:
    """List the open offers, oldest first."""
    offers = table.subjects(HARM_OFFER).tagged(OPEN).values()
    return sorted(offers, key=lambda offer: (offer.cause, name_order(offer.name)))


def rolled_in(table: Table, action: int) -> list[HarmOffer]:
    return [offer for offer in waiting(table) if offer.cause == action]


def roller_name(table: Table, offer: HarmOffer) -> str:
    roller = table.index.get(offer.roller)
    return roller.name if roller and not roller.offstage else offer.name or "An extra"


def describe(table: Table, offer: HarmOffer, viewer: Viewer | None = None) -> str:
    target = (viewer or table.viewer).listing(offer.target)
    foe = "no one" if offer.target == NO_ONE else target.name if target else "the foe"
    sides = ((offer.takes, roller_name(table, offer)), (offer.deals, foe))
    return " and ".join(f"{wording.amount(blow)} to {who}" for blow, who in sides if blow) or "no harm"


def require_open(table: Table, offer_id: int) -> HarmOffer:
    """Return an open offer, for a GM only. If it is closed, raise StaleError saying why."""
    table.require_gm("give that harm")
    offer = table.subjects(HARM_OFFER).get(offer_id)
    if offer and offer.ended:
        how = _HOW_IT_LAPSED.get(offer.ended, f"was already {offer.ended}")
        raise StaleError(f"That harm {how}, so nothing changed.")
    if offer is None and has_erasure(table, Key(CardKind.OFFER, offer_id)):
        raise StaleError("The character who rolled has been deleted, so nothing changed.")
    if offer is None:
        raise StaleError
    return offer


def foes(table: Table, *offer_ids: int) -> list[Listing]:
    """List who could take the harm that these offers deal, opponents first. The rollers are left out."""
    offer, *others = (require_open(table, id_) for id_ in offer_ids)
    roller = table.index.get(offer.roller)
    found = targets(table, roller if roller and not roller.retired else Character(0, "", {}, scene=offer.scene))
    return [each for each in found if all(each.id != other.roller for other in others)]


def targets(table: Table, of: Someone) -> list[Listing]:
    """List the others in a character's scene who are not away, down or retired. Opponents come first."""
    open_ = casts.scenes(table)
    here = (each for each in table.viewer.in_play() if open_.get(each.scene) == open_.get(of.scene))
    others = (each for each in here if each.id != of.id and casts.takes_part(each))
    return sorted(others, key=lambda other: (other.player is None) == (of.player is None))


def last_clash(table: Table, roller: int) -> HarmOffer | None:
    """Return the offer from a character's last Clash, to preselect the target and approach of their next Clash."""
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
    """Return an offer's target, to Clash with again, or None if they are out of the fight or in another named scene."""
    if (target := standing_target(table, offer_id)) is None:
        return None
    open_, roller = casts.scenes(table), table.index.get(table.subjects(HARM_OFFER)[offer_id].roller)
    here = table.scene or open_.get(roller.scene if roller else 0)
    return target if open_.get(table.index[target].scene) in (None, here) else None


def needs_target(table: Table, offer_id: int) -> bool:
    offer = require_open(table, offer_id)
    return bool(offer.deals) and offer.target != NO_ONE and standing_target(table, offer_id) is None


def apply(table: Table, offer_id: int, target: int | None = None) -> None:
    """Apply an offer's harm to both the roller and the target, and show the result on the offer's card."""
    [offer], key = _settle(table, [require_open(table, offer_id)], target), Key(CardKind.OFFER, offer_id)
    if table.public.sees(offer):
        for who, _ in _blows(offer):
            add_card_line(table, key, table.characters[who])
    if offer.target and offer.deals:
        _offer_what_is_left(table, offer, table.characters[offer.target], offer.deals)
    table.tell_on(key)


def apply_all(table: Table, action: int, target: int | None = None) -> None:
    """Apply every open offer from one action. `target` is used for any offer that still needs a target."""
    table.require_gm("give that harm")
    if not (offers := rolled_in(table, action)):
        raise StaleError("That harm is no longer on offer, so nothing changed.")
    for id_, offer in {offer.target: offer for offer in _settle(table, offers, target) if offer.deals}.items():
        if id_ and offer.deals and _offer_what_is_left(table, offer, table.characters[id_], offer.deals):
            add_card_line(table, Key(CardKind.OFFER, offer.id), table.characters[id_])


def _settle(table: Table, offers: list[HarmOffer], target: int | None) -> list[HarmOffer]:
    """Close the offers, and apply each character's total harm of each type as a single hit."""
    if target is None and any(needs_target(table, offer.id) for offer in offers):
        raise InputError("Its target is no longer in the fight. Press Apply again, and pick another.")
    offers = [replace(offer, target=target) if needs_target(table, offer.id) else offer for offer in offers]
    totals: Counter[tuple[int, Harm]] = Counter()
    for offer in offers:
        _close(table, offer, APPLIED)
        for who, blow in _blows(offer):
            totals[who, blow.harm] += blow.points
    for (who, kind), points in totals.items():
        character, blow = roster.find(table, who), Blow(kind, points)
        freeze = character.waiting(Ask.FREEZE)  # Harm from before a Freeze is not the GM Action that ends it.
        rule = track.take_blow if freeze and freeze.cause > offers[0].cause else resisting.give
        harm.land(table, rule(character, blow, table.rules), blow, gathered=len({who for who, _ in totals}) > 1)
    if not totals:
        _tell(table, offers[0], deeds.HARMS_NO_ONE)
    return offers


def _blows(offer: HarmOffer) -> list[tuple[int, Blow]]:
    return [(who, blow) for who, blow in ((offer.roller, offer.takes), (offer.target, offer.deals)) if who and blow]


def change(table: Table, offer_id: int, takes: Blow | None, deals: Blow | None, target: int | None) -> None:
    offer = require_open(table, offer_id)
    for blow in filter(None, (takes, deals)):
        limits.within("Harm", blow.points, 1, limits.HARM)
    for who in filter(None, (offer.roller if takes else None, target if deals else None)):
        roster.require_standing(roster.find(table, who))
    table.subjects(HARM_OFFER)[offer_id] = replace(offer, takes=takes, deals=deals, target=target)
    _tell(table, offer, Deed("The harm that {name}'s roll offers is changed"))
    table.log.answers(offer.cause)
    table.report.shows = OfferChanged()
    table.keep_private(offer.private)


def dismiss(table: Table, offer_id: int) -> None:
    offer = require_open(table, offer_id)
    _close(table, offer, DISMISSED)
    deed = (
        Deed("The harm left over from {name}'s roll is dropped") if _is_left_over(table, offer) else deeds.HARMS_NO_ONE
    )
    _tell(table, offer, deed)
    table.tell_on(Key(CardKind.OFFER, offer_id))


def lapse(table: Table, rollers: Container[int], how: str = LAPSED) -> None:
    """Close the open offers of `rollers` without applying them. A private roll's offer is reported privately."""
    for offer in waiting(table):
        if offer.roller in rollers:
            table.subjects(HARM_OFFER)[offer.id] = replace(offer, ended=how)
            _tell(table, offer, None, _LEFT_OVER_LAPSES if _is_left_over(table, offer) else _NEVER_APPLIED)


def withdraw_from(table: Table, gone: Character, *, silently: bool = False) -> None:
    """Cancel the harm offered against a character who left play."""
    for offer in waiting(table):
        takes = None if offer.roller == gone.id else offer.takes
        deals = None if offer.target == gone.id else offer.deals
        if (takes, deals) == (offer.takes, offer.deals):
            continue
        # Harm left over from downing an extra passes to the next extra in the group.
        if offer.deals and _is_left_over(table, offer) and (heir := _next_in_group(table, offer, gone)):
            table.subjects(HARM_OFFER)[offer.id] = replace(offer, target=heir.id)
            continue
        left = replace(offer, takes=takes, deals=deals) if takes or deals else replace(offer, ended=LEFT_PLAY)
        table.subjects(HARM_OFFER)[offer.id] = left
        if not silently:
            said = ev.SaidOpenly("The harm that was waiting for them is dropped.")
            table.apply(Outcome(table.characters[gone.id], (said,)), to=offer.audience)


def _tell(table: Table, offer: HarmOffer, deed: Deed | None, *events: ev.Event) -> None:
    roller, to = table.characters.get(offer.roller), offer.audience
    if roller and not roller.offstage:
        table.apply(Outcome(roller, events), deed, to=to)
    else:
        name = roller_name(table, offer)
        said = [ev.Said(f"The harm from {name}'s roll was never applied.")] if events else []
        table.confide(to, deed and Deed("{about}"), deed.told(name, "") if deed else "", said)


def _is_left_over(table: Table, offer: HarmOffer) -> bool:
    """Return True if the offer holds only the harm left over after it downed an extra."""
    return bool(table.subjects(CARD_LINE).tagged(str(Key(CardKind.OFFER, offer.id))))


def _offer_what_is_left(table: Table, offer: HarmOffer, felled: Character, dealt: Blow) -> bool:
    """Offer the harm that a felled extra could not take to the next extra in the group. Return True if offered."""
    spare = [each for part in table.report.parts_of(felled.id) for each in ev.only(ev.Overkill, part.events)]
    if heir := _next_in_group(table, offer, felled) if spare else None:
        left = replace(offer, takes=None, deals=replace(dealt, points=spare[0].points), target=heir.id)
        table.subjects(HARM_OFFER)[offer.id] = left
    return heir is not None


def _next_in_group(table: Table, offer: HarmOffer, extra: Character) -> Listing | None:
    standing = casts.fellows(targets(table, extra), extra) if table.public.sees(extra) else []
    return next((each for each in standing if each.id != offer.roller), None)


def _close(table: Table, offer: HarmOffer, how: str) -> None:
    table.subjects(HARM_OFFER)[offer.id] = replace(offer, ended=how)
    table.log.answers(offer.cause)
