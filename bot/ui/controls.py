"""What a button, menu or form carries in its `custom_id`.

Posted buttons outlive releases: never change a tag or reorder fields, and add a field only last, with a default.
"""

from typing import Annotated, Literal, Union

import msgspec
from msgspec import Meta

from bot.engine.terms import Action, Approach, Harm, Spend
from bot.play.errors import StaleError

Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Modifier = Annotated[int, Meta(ge=-99, le=99)]
View = Literal["sheet", "party", "screen", "list", "history"]


class Control(msgspec.Struct, array_like=True, frozen=True):
    """Every control names its campaign, so it works wherever its message is."""

    campaign: Id

    @property
    def custom_id(self) -> str:
        """The control as Discord holds it."""
        return ":".join(str(int(part) if isinstance(part, bool) else part) for part in msgspec.to_builtins(self))


class Offer(Control, frozen=True):
    """A control on the summary of the action `origin`, good for one use while that action stands."""

    origin: Id
    character: Id

    @property
    def token(self) -> str:
        """What using it spends. Controls with the same token are alternatives."""
        return f"{self.__struct_config__.tag}:{self.origin}:{self.character}"


class Answer(Control, frozen=True, tag="answer"):
    """One choice for one step of a question."""

    question: Id
    step: Count
    choice: str


class Describe(Control, frozen=True, tag="describe"):
    """The Describe button, and the form that it opens."""

    question: Id
    step: Count


class CallRoll(Control, frozen=True, tag="call"):
    """A Roll button under the GM's call."""

    call: Id
    group: Count
    approach: Approach


class RollAgain(Control, frozen=True, tag="again"):
    """Makes a roll again, with the pool that the sheet gives now."""

    origin: Id
    character: Id
    approach: Approach
    action: Action
    bonus: Modifier
    threat: Modifier
    private: bool


class DiceAgain(Control, frozen=True, tag="dice"):
    """Rolls a bare pool again."""

    pool: str


class HarmRoller(Offer, frozen=True, tag="harm"):
    """Gives a character the harm that their roll called for."""

    harm: Harm
    points: Count


class HarmFoe(Offer, frozen=True, tag="foe"):
    """Gives the harm that a character dealt: the button, and the menu of foes that it opens."""

    harm: Harm
    points: Count


class Escalate(Offer, frozen=True, tag="escalate"):
    """Upgrades a Minor."""

    minor: Id

    @property
    def token(self) -> str:
        """What using it spends. Each Minor has its own."""
        return f"{super().token}:{self.minor}"


class Hold(Offer, frozen=True, tag="hold"):
    """Tighten or Loosen."""

    tighten: bool


class NextTurn(Offer, frozen=True, tag="turn"):
    """The menu that starts the next turn. Its `character` is 0: the menu's value says who."""


class BreakFree(Control, frozen=True, tag="free"):
    """The Break free button, and the form that it or /breakfree opens. From the command, `origin` is 0."""

    origin: Id
    character: Id
    bonus: Modifier = 0
    threat: Modifier = 0
    spend: Spend = Spend.LOOSEN
    assisted: bool = False
    ignore_injury: bool = False


class SheetRoll(Control, frozen=True, tag="sheet-roll"):
    """Roll, on a sheet, and its form."""

    character: Id
    private: bool


class SheetHarm(Control, frozen=True, tag="sheet-harm"):
    """Harm, on a sheet, and its form."""

    character: Id


class SheetHeal(Control, frozen=True, tag="sheet-heal"):
    """Heal, on a sheet, and its form."""

    character: Id


class Page(Control, frozen=True, tag="page"):
    """Turns to a page of a view. `character` is 0 where the view is of everyone."""

    view: View
    character: Id
    number: Count


class UndoThrough(Control, frozen=True, tag="undo"):
    """Undoes an action, with the later ones in its way."""

    action: Id
    through: Id


class Redo(Control, frozen=True, tag="redo"):
    """Brings back what an undo took."""

    undo: Id


class UseHere(Control, frozen=True, tag="use"):
    """Gives the channel to the campaign that was just made."""


class ImportInto(Control, frozen=True, tag="import"):
    """Merge, or New campaign."""

    asked_in: Id
    as_new: bool


class EraseCharacter(Control, frozen=True, tag="erase-character"):
    """Confirms /character delete."""

    character: Id


class EraseCampaign(Control, frozen=True, tag="erase-campaign"):
    """Confirms /campaign delete."""


class ApplyRules(Control, frozen=True, tag="rules"):
    """Confirms proposed house rules."""

    proposed_in: Id


class Cancel(Control, frozen=True, tag="cancel"):
    """Declines a confirmation."""


KINDS = tuple(kind for kind in (*Control.__subclasses__(), *Offer.__subclasses__()) if kind is not Offer)
_ANY_KIND = Union[KINDS]  # type: ignore[valid-type]  # noqa: UP007


def parse(custom_id: str) -> Control:
    """Read a control back."""
    try:
        control: Control = msgspec.convert(custom_id.split(":"), _ANY_KIND, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise StaleError("This bot does not know that button, so nothing changed.") from None
    return control
