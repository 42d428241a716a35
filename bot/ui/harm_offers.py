"""Draws a roll that offers harm."""

from discord import ButtonStyle

from bot.play.state.listing import Listing
from bot.play.state.records import APPLIED, CLEARED_AWAY, DISMISSED, LAPSED, NO_ONE, WITHDRAWN, HarmOffer
from bot.play.views.live import OfferCard
from bot.text import markdown, wording
from bot.text.markdown import escape
from bot.ui import cards, controls, gathered, pickers, told
from bot.ui.cards import Card, Item, button

_NO_HARM = "No harm is given."
_ENDINGS = {
    APPLIED: "",
    DISMISSED: _NO_HARM,
    LAPSED: "The scene ends before any harm is given.",
    CLEARED_AWAY: "The extra is cleared away before any harm is given.",
    WITHDRAWN: _NO_HARM,
}


def draw(shown: OfferCard) -> Card:
    """Draw the roll, followed by its pending harm or what became of that harm."""
    offer = shown.offer
    if offer is None:
        why = "That roll was erased when its character was deleted." if shown.erased else "That roll was taken back."
        dealt = markdown.fitted(map(gathered.result, shown.lines))
        return Card(why, cards.embed("", dealt) if dealt else None)
    state = _ENDINGS[offer.ended] if offer.ended else f"**For the GM:** {escape(terms(shown))}."
    if offer.ended == APPLIED and not (offer.takes or (offer.deals and offer.target)):
        state = _NO_HARM
    note = [f"*“{escape(offer.note)}”*"] if offer.note else []
    lines = [*note, *told.body(offer.told), "", *filter(None, [state]), *map(gathered.result, shown.lines)]
    embed = cards.embed(told.title(offer.told), markdown.fitted(lines), cards.RESULTS[offer.result])
    cards.with_portrait(embed, shown.roller.portrait if shown.roller else "")
    if offer.ended:
        return Card(embed=embed)
    items = buttons(shown.campaign, offer)
    if again := offer.again:
        roll = (offer.approach, again.action, again.bonus, again.threat)
        control = controls.RollAgain(shown.campaign, offer.cause, offer.roller, *roll, offer.private, offer.id)
        items.append(button("Roll again", control))
    return Card(embed=embed, items=items)


def terms(shown: OfferCard) -> str:
    """Return plain text that says how much harm the roller and the foe would take."""
    offer, roller = shown.offer, shown.roller
    if offer is None or roller is None:
        return ""
    foe = "no one" if offer.target == NO_ONE else shown.target.name if shown.target else "the foe"
    sides = ((offer.takes, roller.name), (offer.deals, foe))
    return " and ".join(f"{wording.amount(blow)} to {who}" for blow, who in sides if blow) or "no harm"


def buttons(campaign: int, offer: HarmOffer, shortlist: str = controls.NO_LIST) -> list[Item]:
    """Make the Apply and Change buttons, for the roll's card or for a /pending list."""
    whose = " (GM)" if shortlist == controls.NO_LIST else ""
    return [
        button(
            f"Apply{whose}",
            controls.ApplyHarm(campaign, offer.id, shortlist, shown=controls.of_offer(offer)),
            ButtonStyle.danger,
        ),
        button(f"Change{whose}", controls.ChangeHarm(campaign, offer.id, shortlist, shown=controls.of_offer(offer))),
    ]


def pick_target(control: controls.ApplyHarm, foes: list[Listing]) -> Card:
    options = [*map(pickers.option_for, foes), (str(NO_ONE), "No one")]
    return pickers.ask("Who takes the harm that was dealt?", control, options)
