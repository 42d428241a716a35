"""What a button, menu or form carries in its `custom_id`.

Posted buttons outlive releases: never change a tag or reorder fields, and add a field only last, with a default.
"""

import secrets
import zlib
from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Union

import msgspec
from msgspec import Meta

from bot.engine.chases import Chase
from bot.engine.sheet import Condition
from bot.engine.terms import Action, Approach, Harm, Spend
from bot.play.errors import StaleError
from bot.play.state.records import CardLine, HarmOffer

Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Modifier = Annotated[int, Meta(ge=-99, le=99)]
View = Literal["sheet", "party", "screen", "list", "history", "own", "recap", "bestiary"]
PlayersView = Literal["sheet", "party", "history", "recap", "waiting"]
CardKey = Annotated[str, Meta(pattern=r"^[a-z]+/[0-9]{1,19}/[01]$")]
OnList = Annotated[str, Meta(pattern=r"^[a-z]?[0-9]{1,19}$")]
"""Which /pending list a control is on (a `Shortlist`), so that a press can redraw it. Elsewhere, `NO_LIST`."""
NO_LIST = "0"
ANY_CAMPAIGN = 0
"""In place of a campaign's id, where there may be none yet: whichever the channel plays."""
_STAMP = "~"
_ROLLED_AGAIN = "That has been rolled again already, so nothing changed. Use Roll again on the newer roll."


class Control(msgspec.Struct, array_like=True, frozen=True):
    """Every control names its campaign, so it works wherever its message is."""

    campaign: Id

    is_used_up: ClassVar[bool] = False  # It leaves its message once it has counted.
    for_each_presser: ClassVar[bool] = False  # Several people can each press it once, for their own character.
    once_for_each_card: ClassVar[bool] = False  # It takes no stamp, so a redraw does not renew it.
    if_repeated: ClassVar[str] = "That press was already counted, so nothing more changed."

    @property
    def custom_id(self) -> str:
        """The control as Discord holds it."""
        return ":".join(str(int(part) if isinstance(part, bool) else part) for part in msgspec.to_builtins(self))


class SingleUse(Control, frozen=True):
    """A control on the summary of the action `origin`, which works once, and not after that action is undone."""

    origin: Id
    character: Id

    is_used_up = True

    @property
    def token(self) -> str:
        """The key that is recorded when it is used. Of controls with the same token, only one can be used."""
        return f"{self.__struct_config__.tag}:{self.origin}:{self.character}"


class Paged(Control, frozen=True, kw_only=True):
    """A control whose menu may need several pages. With `turning`, it is the button that shows another `page`."""

    page: Count = 0
    turning: bool = False


class PagedAndChecked(Paged, frozen=True, kw_only=True):
    """A paged control that carries what it was `shown` with."""

    shown: Id = 0


class Answer(Control, frozen=True, tag="answer"):
    """One choice for one step of a question."""

    question: Id
    step: Count
    choice: str
    shortlist: OnList = NO_LIST


class Describe(Control, frozen=True, tag="describe"):
    """The Describe button, and the form that it opens."""

    question: Id
    step: Count
    shortlist: OnList = NO_LIST


class CardPress(PagedAndChecked, frozen=True, tag="card"):
    """A choice on a card that several share, and the menu that asks whom it is for."""

    card: CardKey
    choice: str

    for_each_presser = True


class CardPage(Control, frozen=True, tag="more"):
    """Shows a later page of a live card, privately."""

    card: CardKey
    number: Count


class WaitingPage(Control, frozen=True, tag="waiting"):
    """The menu that picks from a list of what waits, and the buttons that turn its pages."""

    shortlist: OnList
    number: Count
    turning: bool = False


class Nudge(Control, frozen=True, tag="nudge"):
    """Posts an item's card again."""

    item: Id
    shortlist: OnList


class ApplyHarm(PagedAndChecked, frozen=True, tag="apply"):
    """Gives the harm that a roll offers, and the menu that asks for its target."""

    offer: Id
    shortlist: OnList


class ChangeHarm(PagedAndChecked, frozen=True, tag="change"):
    """The Change button on an offer of harm, and its form."""

    offer: Id
    shortlist: OnList


class DismissHarm(Control, frozen=True, tag="spare"):
    """Dismisses an offer of harm."""

    offer: Id
    shortlist: OnList
    shown: Id = 0


class PassTurn(Paged, frozen=True, tag="pass"):
    """The menu on a turn's card."""

    turn: Id


class Attend(Control, frozen=True, tag="attend"):
    """The Harm button for a condition that needs attention, and its form."""

    character: Id
    condition: Id
    shown: Id = 0


class ClearHeld(Control, frozen=True, tag="clear"):
    """The Treated button, or Clear after a Rest. `key` checks that the condition still has the same name."""

    character: Id
    condition: Id
    key: Id

    is_used_up = True


class EscalateAny(Paged, frozen=True, tag="escalate-any"):
    """The menu that stands in for more Escalate buttons than a message holds."""


class OwnSheet(Control, frozen=True, tag="own-sheet"):
    """Opens the presser's own sheet."""


class Screen(PagedAndChecked, frozen=True, tag="screen"):
    """A button of the GM's screen, the menu that may come before its form, and that form."""

    task: str


class ReachAcross(Control, frozen=True, tag="across"):
    """Confirms End scene or Downtime on the GM's screen, where it reaches another scene. `here` is from `of_scene`."""

    task: str
    here: Id


class GmAction(Paged, frozen=True, tag="act"):
    """Harm, Condition or Clock on a Freeze, the menu that may come before its form, and that form."""

    question: Id
    task: str
    shortlist: OnList = NO_LIST


class ChasePress(PagedAndChecked, frozen=True, tag="chase"):
    """A button on a Chase's card, and the menu that asks whom a roll is for."""

    chase: Id
    choice: str

    for_each_presser = True


class JoinScene(Paged, frozen=True, tag="join"):
    """The menu on a scene's card."""

    scene: Id


class ClockPress(Control, frozen=True, tag="clock"):
    """A clock's +1 or -1 button. `owner` is 0 for a campaign's clock."""

    owner: Id
    clock: Id
    amount: Modifier
    origin: Id = 0


class ClearAway(Control, frozen=True, tag="sweep"):
    """Removes the extras who were in a scene that has ended."""

    origin: Id
    scene: Id
    only_down: bool

    is_used_up = True


class Away(Control, frozen=True, tag="away"):
    """A sheet's Away or Back button."""

    character: Id
    away: bool
    own: bool


class SummaryPage(Control, frozen=True, tag="summary"):
    """Shows privately a page of a summary that is too long for its message."""

    action: Id
    number: Count


class CallRoll(Control, frozen=True, tag="call"):
    """A Roll button under a call that release 1 posted."""

    call: Id
    group: Count
    approach: Approach

    for_each_presser = True


class RollAgain(Control, frozen=True, tag="again"):
    """Makes a roll again, with the pool that the sheet gives now. A Clash's `offer` of harm knows its target."""

    origin: Id
    character: Id
    approach: Approach
    action: Action
    bonus: Modifier
    threat: Modifier
    private: bool
    offer: Id = 0

    once_for_each_card = True
    if_repeated = _ROLLED_AGAIN


class DiceAgain(Control, frozen=True, tag="dice"):
    """Makes a roll of typed dice again. Release 2 carried the `pool`, which the history now has under `origin`."""

    pool: str
    origin: Id = 0

    once_for_each_card = True
    if_repeated = _ROLLED_AGAIN


class HarmRoller(SingleUse, frozen=True, tag="harm"):
    """From release 1: gives a character the harm that their roll called for."""

    harm: Harm
    points: Count


class HarmFoe(SingleUse, frozen=True, tag="foe"):
    """From release 1: gives the harm that a character dealt. The button, and the menu of foes that it opens."""

    harm: Harm
    points: Count


class Escalate(SingleUse, frozen=True, tag="escalate"):
    """Upgrades a Minor."""

    minor: Id

    @property
    def token(self) -> str:
        """The key that is recorded when it is used. Each Minor has its own."""
        return f"{super().token}:{self.minor}"


class Hold(SingleUse, frozen=True, tag="hold"):
    """The Tighten or Loosen button for Restrained."""

    tighten: bool
    shown: Id = 0


class NextTurn(SingleUse, frozen=True, tag="turn"):
    """The menu that starts the next turn. Its `character` is 0: the menu's value says who."""


class BreakFree(Control, frozen=True, tag="free"):
    """The Break free button, and the form that it or /breakfree opens. `origin` is 0 unless it is on a summary."""

    origin: Id
    character: Id
    bonus: Modifier = 0
    threat: Modifier = 0
    spend: Spend = Spend.LOOSEN
    assisted: bool = False
    ignore_injury: bool = False
    own: bool = False


class SheetRoll(Paged, frozen=True, tag="sheet-roll"):
    """A sheet's Roll button, and its form."""

    character: Id
    private: bool
    own: bool = False  # The sheet is private only because a Sheet button opened it, so its rolls are public.


class SheetHarm(Control, frozen=True, tag="sheet-harm"):
    """A sheet's Harm button, and its form."""

    character: Id
    own: bool = False


class SheetHeal(Control, frozen=True, tag="sheet-heal"):
    """A sheet's Heal button, and its form."""

    character: Id
    own: bool = False


class Page(Control, frozen=True, tag="page"):
    """Turns to a page of a view. `character` is 0 where the view is of everyone, and in a recap counts its scenes."""

    view: View
    character: Id
    number: Count


class StartHere(Control, frozen=True, tag="start"):
    """The welcome's button, and its form."""


class Join(Control, frozen=True, tag="new"):
    """Makes the presser a character. Someone who has one is first asked whether they want `another`."""

    another: bool = False


class EditSheet(Control, frozen=True, tag="edit"):
    """The Edit button, and its form."""

    character: Id
    own: bool = False
    on_sheet: bool = False


class TurnRoll(Paged, frozen=True, tag="turn-roll"):
    """Roll, or Clash or Attack, on a turn's card, and its form."""

    turn: Id
    is_clash: bool


class SheetOf(Control, frozen=True, tag="sheet-of"):
    """Opens one character's sheet privately."""

    character: Id


class WaitingFor(Control, frozen=True, tag="waits"):
    """Opens the list of what waits for one character."""

    character: Id


class Journal(Control, frozen=True, tag="journal"):
    """Sends the presser the whole campaign's story as a file."""


class MoreButtons(Control, frozen=True, tag="buttons"):
    """The menu that holds the buttons for which a card has no room. Each choice's value is a button's own id."""


class Notes(Control, frozen=True, tag="notes"):
    """Opens the GM's notes on a character, or with 0 on the campaign. Their form carries what it was `shown` with."""

    character: Id
    shown: Id = 0


class RevealHeld(Control, frozen=True, tag="reveal"):
    """Reveals a secret condition. `key` checks that it still has the same name."""

    character: Id
    condition: Id
    key: Id
    on_sheet: bool = False

    is_used_up = True


class SwitchScene(Control, frozen=True, tag="private"):
    """Makes a scene private, or public."""

    scene: Id
    private: bool


class SaveKind(Control, frozen=True, tag="save"):
    """Writes an NPC into the bestiary."""

    character: Id


class Forget(Paged, frozen=True, tag="forget"):
    """The bestiary's menu."""


class PickSheet(Paged, frozen=True, tag="pick-sheet"):
    """Asks a GM whose private sheet to open."""


class ViewAs(Paged, frozen=True, tag="view-as"):
    """Shows a GM a page of what a character's player gets. With no character, it asks whose."""

    character: Id = 0
    view: PlayersView = "sheet"
    number: Count = 0


class UndoThrough(Control, frozen=True, tag="undo"):
    """Undoes an action, and the later ones that must be undone first."""

    action: Id
    through: Id


class Redo(Control, frozen=True, tag="redo"):
    """Brings back what an undo took."""

    undo: Id

    is_used_up = True


class UseHere(Control, frozen=True, tag="use"):
    """Gives the channel to the campaign that was just made."""

    is_used_up = True


class ImportInto(Control, frozen=True, tag="import"):
    """The Merge or New campaign button of /campaign import."""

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
    """Declines a confirmation. For an import, `upload` is the action that brought the file."""

    upload: Id = 0


Checked = CardPress | ApplyHarm | ChangeHarm | DismissHarm | ChasePress | Screen | Hold | Attend
"""The controls that carry what they were `shown` with, as one of the functions below gives it. 0 is not checked."""

_BASES = (Control, SingleUse, Paged, PagedAndChecked)
KINDS = tuple(kind for base in _BASES for kind in base.__subclasses__() if kind not in _BASES)
_ANY_KIND = Union[KINDS]  # type: ignore[valid-type]  # noqa: UP007
_UNSTAMPED = tuple(f"{kind.__struct_config__.tag}:" for kind in KINDS if kind.once_for_each_card)


def list_of(control: Control) -> str | None:
    """Give the private list of what waits that a control is on, if it is on one."""
    on_list = getattr(control, "shortlist", NO_LIST)
    return None if on_list == NO_LIST else on_list


def of_lines(lines: Iterable[CardLine]) -> int:
    """Give the newest action on a card that several share, so that each presser is held only to their own answers."""
    return max((line.action for line in lines), default=1)


def of_offer(offer: HarmOffer) -> int:
    """Stand for who would take what."""
    return _checksum(*(blow and f"{blow.points} {blow.harm}" for blow in (offer.takes, offer.deals)), offer.target)


def of_chase(chase: Chase) -> int:
    """Stand for both tracks and the round."""
    return _checksum(chase.ours, chase.theirs, chase.length, chase.rolled)


def of_hold(held: Condition) -> int:
    """Stand for one hold at one level."""
    return _checksum(held.id, held.level)


def of_scene(scene: int, downtimes: Iterable[int]) -> int:
    """Stand for a channel's named scene or its having none, and for the Downtime that each character was last given."""
    return _checksum(scene, sorted({*downtimes} - {0}))


def of_notes(text: str) -> int:
    """Stand for some notes, letter for letter."""
    return _checksum(text)


def _checksum(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode()) + 1


def stamped(custom_id: str) -> str:
    """Make a control's id new, so that it can count once more, and a phone does not refill its form."""
    bare = unstamped(custom_id)
    return bare if bare.startswith(_UNSTAMPED) else f"{bare}{_STAMP}{secrets.token_urlsafe(4)}"


def as_button(menu_id: str, value: str) -> str | None:
    """Give the id of the button that a pick stands for, with its menu's stamp, if that menu is `MoreButtons`."""
    bare, mark, stamp = menu_id.partition(_STAMP)
    if bare.partition(":")[0] != MoreButtons.__struct_config__.tag:
        return None
    return value if value.startswith(_UNSTAMPED) else value + mark + stamp


def unstamped(custom_id: str) -> str:
    """Give a control's id as it was drawn."""
    return custom_id.partition(_STAMP)[0]


def parse(custom_id: str) -> Control:
    """Read a control back."""
    try:
        control: Control = msgspec.convert(unstamped(custom_id).split(":"), _ANY_KIND, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise StaleError("This bot does not know that button, so nothing changed.") from None
    return control
