"""Forms that describe a lasting condition, take a Freeze's GM Action, or change a harm offer."""

from bot.dispatch.forms.form import Form, numbers, terms, whole
from bot.dispatch.forms.screen import SCREEN_FORMS
from bot.engine import limits
from bot.engine.sheet import Blow
from bot.engine.terms import Approach, Harm
from bot.play import answers, harm_offers
from bot.play.errors import StaleError
from bot.play.game import UseCase
from bot.play.state.records import NO_ONE
from bot.text import questions, wording
from bot.ui import controls
from bot.ui.pickers import option_for

_NO_PENALTY, _UNDECIDED = "none", "later"


def describe(control: controls.Describe, form: Form) -> UseCase:
    """Ask for a description of a Wound, Scar or Instability. Only a GM can set its project track's length."""
    table = form.table
    prompt = answers.open_question(table, control.question, control.step)
    if (lasting := prompt.held) is None:
        raise StaleError
    form.title, has = f"{lasting.name}: {prompt.character.name}", lasting.penalty or ()
    note = form.text("note", "What is it?", lasting.note, required=True)
    label = f"-1d on (now {wording.approaches(has)})" if len(has) > 1 else "-1d on"
    chosen = form.menu(
        "approach", label, [*terms(Approach), (_NO_PENALTY, "No penalty")], has[0] if has else None, required=True
    )
    permanent = prompt.character.condition(prompt.question.mark)
    mark = form.text("mark", "The permanent mark, if it differs", permanent.note) if permanent else None
    lengths = numbers(1, table.rules.number("longest_track")) if table.is_gm and lasting.track else []
    track = form.menu("track", "Length of its project track", lengths, str(lasting.track and lasting.track.length))
    approach = next((each for each in Approach if each == chosen), None)
    description = answers.Description(note, approach, whole(track, "track"), mark, no_penalty=chosen == _NO_PENALTY)
    return lambda table: answers.describe(table, control.question, control.step, description)


def gm_action(control: controls.GmAction, form: Form) -> UseCase:
    """Ask for a Freeze's GM Action, reusing the matching form from the GM's screen."""
    if (label := questions.GM_ACTIONS.get(control.task)) is None:
        raise StaleError
    frozen = answers.open_question(form.table, control.question, 0).character
    form.title, form.about = f"{label}: {frozen.name}'s Freeze", frozen.id
    use_case = SCREEN_FORMS[control.task].declare(form)
    return lambda table: answers.gm_action(table, control.question, label, lambda _: use_case(table))


def change_harm(control: controls.ChangeHarm, form: Form) -> UseCase:
    """Ask for the type and amount of harm taken and dealt, and the target. Empty fields keep their old values."""
    offer, form.title = harm_offers.opened(form.table, control.offer), "Change the harm"

    def side(name: str, who: str, was: Blow | None) -> Blow | None:
        kind = form.term(f"{name}_type", f"{who} takes", Harm, was.harm if was else Harm(offer.approach.side))
        points = form.number(f"{name}_amount", "How much", 0, limits.HARM, was.points if was else 0)
        return Blow(kind, points) if points else None

    takes = side("takes", form.table.index[offer.roller].name, offer.takes)
    deals = side("deals", "The target", offer.deals)
    likely = sorted(harm_offers.foes(form.table, offer.id), key=lambda foe: foe.id != offer.target)
    options = [*map(option_for, likely), (str(NO_ONE), "No one"), (_UNDECIDED, "Ask me at Apply")]
    was = _UNDECIDED if offer.target is None else str(offer.target)
    target = form.menu("target", "Target", options, was) or was
    return lambda table: harm_offers.change(
        table, offer.id, takes, deals, None if target == _UNDECIDED else int(target)
    )
