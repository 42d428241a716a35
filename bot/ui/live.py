"""Draws live cards. Turns, harm offers, scenes and Chases are drawn here, and other kinds in `boards` or `gathered`."""

from discord import ButtonStyle

from bot.engine.chases import Chase, End, can_run
from bot.engine.names import fit, listed
from bot.engine.sheet import Character
from bot.engine.terms import Approach
from bot.play.state.listing import Listing, group_label
from bot.play.state.records import (
    APPLIED,
    CLEARED_AWAY,
    DISMISSED,
    LAPSED,
    LEFT_PLAY,
    NEXT_ROUND,
    NO_ONE,
    WITHDRAWN,
    HarmOffer,
)
from bot.play.views.live import ChaseCard, DowntimeCard, GatheredCard, LiveCard, OfferCard, SceneCard, TurnCard
from bot.play.views.sheets import Lineup
from bot.text import markdown, wording
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import boards, cards, controls, gathered, pickers, summary_buttons, tracks
from bot.ui.cards import Address, Card, Item, button

_LAST_ROLLS = 4
_TICKS = {"ours+": "+1 runners", "theirs+": "+1 opposition", "ours-": "-1 runners", "theirs-": "-1 opposition"}

_NO_HARM = "No harm is given."
_ENDINGS = {
    APPLIED: "",
    DISMISSED: _NO_HARM,
    LAPSED: "The scene ends before any harm is given.",
    CLEARED_AWAY: "The extra is cleared away before any harm is given.",
    WITHDRAWN: _NO_HARM,
    LEFT_PLAY: "No harm is given, as the one who would take it is out of the fight.",
}


def draw(shown: LiveCard, number: int = 0) -> tuple[Card, bool]:
    """Draw page `number` of a live card. Return (card, is_open), where an open card still waits for something."""
    match shown:
        case Lineup():
            return boards.draw(shown), True
        case TurnCard():
            return _turn(shown), bool(shown.character or shown.vacant)
        case OfferCard():
            return _offer(shown), bool(shown.offer and not shown.offer.ended)
        case ChaseCard():
            return _chase(shown), bool(shown.chase and not shown.chase.ended)
        case SceneCard():
            return _scene(shown), bool(shown.scene and shown.scene.is_open)
        case DowntimeCard():
            return gathered.draw_downtime(shown, number), bool(
                shown.rested or any(map(shown.has_actions, shown.members))
            )
        case GatheredCard():
            return gathered.draw(shown, number), bool(shown.offers) or any(member.prompts for member in shown.members)


def is_spent(shown: LiveCard) -> bool:
    """Return True if a closed card has nothing left to show, so that its copies should be deleted."""
    if isinstance(shown, GatheredCard):
        return not gathered.has_results(shown)
    return isinstance(shown, TurnCard)


def _turn(turn: TurnCard) -> Card:
    character, campaign = turn.character, turn.campaign
    if character is None and not turn.vacant:
        # A finished turn's card is normally deleted. This text shows only if deleting fails.
        return Card(escape(f"{turn.lines[-1].told.headline}.") if turn.lines else "That turn is over.")
    options = [pickers.turn_option(each) for each in turn.up_next]
    menu = pickers.menu("Start the next turn", controls.PassTurn(campaign, turn.id), options)
    if character is None:
        return Card("Nobody has the turn. Who goes next?", items=[*boards.shortcuts(campaign), *menu])
    is_group, lines, attended = len(turn.sharing) > 1, [], []
    for each in turn.sharing:
        urgent = [held for held in each.conditions if held.is_urgent_in(turn.rules)]
        if each.conditions or not is_group:
            lines.append(tracks.in_brief(each, turn.rules, without=urgent, with_standing=False))
        lines += [escape(f"Needs attention · {wording.reminder(held, turn.rules)}") for held in urgent]
        named = f" · {fit(each.name, 30)}" * is_group
        attended += [item for held in urgent for item in summary_buttons.attend(campaign, each, held, named)]
    whose = (
        f"{bold(group_label(character.name, len(turn.sharing)))}: their" if is_group else f"{bold(character.name)}'s"
    )
    embed = cards.embed("", markdown.fitted(lines)) if lines else None
    to = Address((character.player,), pings_actor=False) if character.player else None
    return Card(
        f"{whose} turn.", embed, cards.with_more_menu(campaign, [*_to_act(turn, character), *menu, *attended]), to=to
    )


def _to_act(turn: TurnCard, character: Character) -> list[Item]:
    campaign, (own_sheet, screen) = turn.campaign, boards.shortcuts(turn.campaign, character.id)
    clash = controls.TurnRoll(campaign, turn.id, is_clash=True)
    roll, has_clash = controls.TurnRoll(campaign, turn.id, is_clash=False), turn.rules.has_track
    if character.player:
        to_clash = [button("Clash", clash, ButtonStyle.danger)] * has_clash
        return [*to_clash, button("Roll", roll, ButtonStyle.primary), own_sheet, screen]
    act = (
        button("Attack (GM)", clash, ButtonStyle.danger)
        if has_clash
        else button("Roll (GM)", roll, ButtonStyle.primary)
    )
    return [act, button(f"{character.name}'s sheet", controls.SheetOf(campaign, character.id)), own_sheet, screen]


def _scene(shown: SceneCard) -> Card:
    scene = shown.scene
    if scene is None:
        return Card("That scene was taken back.")
    if not scene.is_open:
        names = markdown.fitted([escape(", ".join(each.name for each in shown.cast))], markdown.CONTENT // 2)
        return Card(DOT.join(filter(None, [bold(scene.name), names])))
    cast = ", ".join(each.name + (" (away)" if each.away else "") for each in shown.cast) or "nobody yet"
    others = [pickers.option_for(each) for each in shown.others]
    other_way = "Make public (GM)" if scene.private else "Make private (GM)"
    items = [
        *boards.shortcuts(shown.campaign),
        cards.button(other_way, controls.SwitchScene(shown.campaign, scene.id, not scene.private)),
        *pickers.menu("Bring someone in (GM)", controls.JoinScene(shown.campaign, scene.id), others),
    ]
    footer = "Private: only the GMs and those who play in it can read about it." if scene.private else "Public"
    embed = cards.embed(f"Scene: {scene.name}", markdown.fitted([f"**Cast:** {escape(cast)}"]), footer=footer)
    return Card(embed=embed, items=items)


def _chase(shown: ChaseCard) -> Card:
    chase = shown.chase
    if chase is None:
        return Card("That Chase was taken back.")
    runners = listed(each.name for each in shown.runners) or "The runners"
    held = [] if chase.ended else [each for each in shown.runners if each.restraint or each.is_catatonic]
    lines = [
        f"{bold(runners)} {tracks.segments(chase.ours, chase.length)}",
        f"{bold(chase.against or 'The opposition')} {tracks.segments(chase.theirs, chase.length)}",
        *([f"Each roll is at +{chase.threat}t."] if chase.threat else []),
        *(
            escape(f"{each.name} is {'Catatonic' if each.is_catatonic else 'Restrained'}, and {_running(each)}.")
            for each in held
        ),
        "",
        *map(gathered.result, shown.lines[-_LAST_ROLLS:]),
    ]
    title = f"Chase: {chase.note}" if chase.note else "Chase"
    embed = cards.embed(title, markdown.fitted(lines), cards.PLAIN if chase.ended else cards.WARNING)
    if chase.ended:
        return Card(escape(f"{wording.chase_end(chase, [each.name for each in shown.runners])}."), embed)
    items = cards.with_more_menu(shown.campaign, buttons := chase_buttons(shown, chase), len(buttons) - len(_TICKS))
    due = [each for each in shown.runners if each.id in shown.due]
    if chase.is_tied:
        return Card("both tracks are full, so you decide.", embed, items, to=Address(pings_gm=True))
    content = escape(f"the Chase is on. Due to roll: {listed(each.name for each in due) or 'nobody'}.")
    return Card(content, embed, items, to=Address(cards.players(each.player for each in due)))


def chase_buttons(card: ChaseCard, chase: Chase) -> list[Item]:
    def press(label: str, choice: str, row: int, style: ButtonStyle = ButtonStyle.secondary) -> Item:
        shown = controls.newest_action(card.lines) if choice in tuple(Approach) else controls.chase_checksum(chase)
        return button(label, controls.ChasePress(card.campaign, chase.id, choice, shown=shown), style, row)

    if chase.is_tied:
        first = [press("Runners win (GM)", End.RUNNERS, 0), press("Opposition wins (GM)", End.OPPOSITION, 0)]
    else:
        first = [press(f"Roll {each.label}", each, at // 2, ButtonStyle.primary) for at, each in enumerate(Approach)]
    return [
        *first,
        press("Next round (GM)", NEXT_ROUND, 3),
        press("End it (GM)", End.STOPPED, 3),
        *(press(f"{label} (GM)", choice, 4) for choice, label in _TICKS.items()),
    ]


def _running(held: Character) -> str:
    return "may not be able to run" if can_run(held) else "cannot run"


def _offer(shown: OfferCard) -> Card:
    """Draw a roll and the harm that it offers, or how that offer was settled."""
    offer = shown.offer
    if offer is None:
        why = "That roll was erased when its character was deleted." if shown.erased else "That roll was taken back."
        dealt = markdown.fitted(map(gathered.result, shown.lines))
        return Card(why, cards.embed("", dealt) if dealt else None)
    state = _ENDINGS[offer.ended] if offer.ended else f"**For the GM:** {escape(shown.terms)}."
    if offer.ended == APPLIED and not (offer.takes or (offer.deals and offer.target)):
        state = _NO_HARM
    if shown.lines and offer.ended and state:
        state = "The harm left over is dropped."
    note = [f"*“{escape(offer.note)}”*"] if offer.note else []
    lines = [*note, *cards.body_of(offer.told), "", *map(gathered.result, shown.lines), *filter(None, [state])]
    embed = cards.embed(cards.title_of(offer.told), markdown.fitted(lines), cards.RESULTS[offer.result])
    cards.with_portrait(embed, shown.roller.portrait if shown.roller else "")
    if offer.ended:
        return Card(embed=embed)
    items = offer_buttons(shown.campaign, offer)
    if (again := offer.again) and shown.roller and not (shown.roller.down or shown.roller.retired):
        roll = (offer.approach, again.action, again.bonus, again.threat)
        control = controls.RollAgain(shown.campaign, offer.cause, offer.roller, *roll, offer.private, offer.id)
        items.append(button("Roll again", control))
    return Card(embed=embed, items=items)


def offer_buttons(campaign: int, offer: HarmOffer, shortlist: str = controls.NO_LIST) -> list[Item]:
    """Make an offer's Apply and Change buttons. On a /pending list, `shortlist` is the filter to redraw it with."""
    whose = " (GM)" if shortlist == controls.NO_LIST else ""
    shown = controls.offer_checksum(offer)
    return [
        button(f"Apply{whose}", controls.ApplyHarm(campaign, offer.id, shortlist, shown=shown), ButtonStyle.danger),
        button(f"Change{whose}", controls.ChangeHarm(campaign, offer.id, shortlist, shown=shown)),
    ]


def pick_target(control: controls.Paged, foes: list[Listing]) -> Card:
    options = [*map(pickers.option_for, foes), (str(NO_ONE), "No one")]
    return pickers.ask("Who takes the harm that was dealt?", control, options)
