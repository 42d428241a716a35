"""Draws a roll that offers harm, and the form that changes the offer."""

from collections.abc import Mapping

from discord import ButtonStyle
from discord.ui import Modal

from bot.engine import limits
from bot.engine.sheet import Blow
from bot.engine.terms import Harm
from bot.play import harm_offers
from bot.play.card_keys import HarmOffer
from bot.play.listing import Listing
from bot.play.live import Offered
from bot.text import wording
from bot.ui import cards, controls, forms, gathered, markdown, pickers, told
from bot.ui.cards import MENU_SIZE, Card, Item, button
from bot.ui.markdown import escape

_UNDECIDED = "later"
_ENDINGS = {
    harm_offers.APPLIED: "The GM applied its harm.",
    harm_offers.DISMISSED: "The GM dismissed its harm.",
    harm_offers.LAPSED: "Its harm lapsed with the scene.",
}


def draw(shown: Offered) -> Card:
    """Draw the roll, and under it the harm that waits or how that ended."""
    offer = shown.offer
    if offer is None:
        return Card("That roll was taken back.")
    state = _ENDINGS[offer.ended] if offer.ended else f"**For the GM:** {escape(terms(shown))}."
    note = [f"*“{escape(offer.note)}”*"] if offer.note else []
    lines = [*note, *told.body(offer.told), "", state, *map(gathered.result, shown.lines)]
    embed = cards.embed(told.title(offer.told), markdown.fitted(lines, markdown.PAGE), cards.RESULTS[offer.result])
    cards.with_portrait(embed, shown.roller.portrait if shown.roller else "")
    if offer.ended:
        return Card(embed=embed)
    items = buttons(shown.campaign, offer.id)
    if again := offer.again:
        control = controls.RollAgain(
            shown.campaign,
            offer.cause,
            offer.roller,
            offer.approach,
            again.action,
            again.bonus,
            again.threat,
            offer.private,
            offer.id,
        )
        items.append(button("Roll again", control))
    return Card(embed=embed, items=items, is_open=True)


def terms(shown: Offered) -> str:
    """Say who would take what."""
    offer, roller = shown.offer, shown.roller
    if offer is None or roller is None:
        return ""
    foe = "no one" if offer.target == harm_offers.NO_ONE else shown.target.name if shown.target else "the foe"
    sides = ((offer.takes, roller.name), (offer.deals, foe))
    return " and ".join(f"{wording.amount(blow)} to {who}" for blow, who in sides if blow) or "no harm"


def buttons(campaign: int, offer: int, scope: int = 0) -> list[Item]:
    """Make Apply and Change. On a list, `scope` is that list's."""
    whose = "" if scope else " (GM)"
    return [
        button(f"Apply{whose}", controls.ApplyHarm(campaign, offer, scope), ButtonStyle.danger),
        button(f"Change{whose}", controls.ChangeHarm(campaign, offer, scope)),
    ]


def pick_target(control: controls.ApplyHarm, foes: list[Listing]) -> Card:
    """Ask who takes the harm that was dealt."""
    options = [*map(pickers.option_for, foes), (str(harm_offers.NO_ONE), "No one")]
    return pickers.ask("Who takes the harm that was dealt?", control, options)


def form(offer: HarmOffer, roller: Listing, foes: list[Listing], control: controls.ChangeHarm) -> Modal:
    """Ask for each side's type and amount, and the target."""
    fields = []
    for side, blow, who in (("takes", offer.takes, roller.name), ("deals", offer.deals, "The target")):
        kind = blow.harm if blow else Harm(offer.approach.side)
        fields += [
            forms.menu(f"{side}_type", f"{who} takes", forms.terms(Harm), kind, required=False),
            forms.menu(
                f"{side}_amount",
                "How much",
                forms.numbers(0, limits.HARM),
                str(blow.points if blow else 0),
                required=False,
            ),
        ]
    likely = sorted(foes, key=lambda foe: foe.id != offer.target)[: MENU_SIZE - 2]
    targets = [*map(pickers.option_for, likely), (str(harm_offers.NO_ONE), "No one"), (_UNDECIDED, "Ask me at Apply")]
    fields.append(
        forms.menu(
            "target", "Target", targets, _UNDECIDED if offer.target is None else str(offer.target), required=False
        )
    )
    return forms.form("Change the harm", control, fields)


def changed(offer: HarmOffer, values: Mapping[str, str]) -> tuple[Blow | None, Blow | None, int | None]:
    """Read that form back. What it leaves empty stays as it was."""

    def side(name: str, was: Blow | None) -> Blow | None:
        points = forms.number(values, f"{name}_amount")
        points = (was.points if was else 0) if points is None else points
        kind = forms.term(values, f"{name}_type", Harm) or (was.harm if was else Harm(offer.approach.side))
        return Blow(kind, points) if points else None

    target = (
        None if values.get("target") == _UNDECIDED else int(values["target"]) if "target" in values else offer.target
    )
    return side("takes", offer.takes), side("deals", offer.deals), target
