"""Defines the data that each button, menu or form stores in its `custom_id`.

Posted buttons outlive releases: never change a tag or reorder fields, and add a field only last, with a default.
"""

import secrets
import zlib
from collections.abc import Iterable
from itertools import chain
from typing import Annotated, ClassVar, Literal, Union

import msgspec
from msgspec import Meta

from bot.engine.chases import Chase
from bot.engine.sheet import Condition
from bot.engine.terms import Action, Approach, Spend
from bot.play.errors import OLDER_VERSION, StaleError
from bot.play.state.records import CardLine, HarmOffer

Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Modifier = Annotated[int, Meta(ge=-99, le=99)]
View = Literal["sheet", "party", "screen", "list", "history", "own", "recap", "bestiary"]
PlayersView = Literal["sheet", "party", "history", "recap", "waiting"]
CardKey = Annotated[str, Meta(pattern=r"^[a-z]+/[0-9]{1,19}/[01]$")]
OnList = Annotated[str, Meta(pattern=r"^([a-z][0-9]{1,19}|0)$")]
"""The `Shortlist` of the /pending list that a control is on, so that a press can redraw the list, or else `NO_LIST`."""
NO_LIST = "0"
ANY_CAMPAIGN = 0
"""A campaign id that means the channel's current campaign. Used where no campaign may exist yet."""
RETRY = "!"
"""This suffix marks the id of a form opened by Try again. Such a form belongs to the refusal message, not the card."""
_STAMP, _STAMP_LENGTH = "~", 6
_ROLLED_AGAIN = "That has been rolled again already, so nothing changed. Use Roll again on the newer roll."


class Control(msgspec.Struct, array_like=True, frozen=True):
    """Base class of all controls. A control holds its campaign's id, so it works in any channel."""

    campaign: Id

    is_used_up: ClassVar[bool] = False  # The control is removed from its message after a successful press.
    for_each_presser: ClassVar[bool] = False  # Several people can each press it once, for their own character.
    once_for_each_card: ClassVar[bool] = False  # It is never stamped, so a redraw does not allow another press.
    if_repeated: ClassVar[str] = "That press was already counted, so nothing more changed."
    if_changed: ClassVar[str] = "That has changed since it was shown, so nothing was done. Look again before you press."

    @property
    def custom_id(self) -> str:
        return ":".join(str(int(part) if isinstance(part, bool) else part) for part in msgspec.to_builtins(self))

    @property
    def family(self) -> object:
        """A value shared by controls that are alternatives. When one is used up or stale, all of them are removed."""
        return self

    def uses_up(self, other: "Control") -> bool:
        return other.family == self.family


class Confirmation(Control, frozen=True):
    """Base class of the buttons on an "Are you sure?" card. Pressing any of these buttons removes them all."""

    is_used_up = True
    if_changed = "That has changed since you were asked, so nothing was done. Run the command again."

    @property
    def family(self) -> object:
        return Confirmation


class SingleUse(Control, frozen=True):
    """Base class of the controls on an action's summary that work only once, whoever presses them."""

    origin: Id  # The id of that action. The control is refused if the action was undone.
    character: Id

    is_used_up = True

    @property
    def token(self) -> str:
        """A string that is saved when the control is used. A later press with the same string is refused."""
        return f"{self.__struct_config__.tag}:{self.origin}:{self.character}"

    @property
    def family(self) -> object:
        return self.token


class Paged(Control, frozen=True, kw_only=True):
    """A control that can open a menu of several pages. `turning` is True on the buttons that change the page."""

    page: Count = 0
    turning: bool = False


class PagedAndChecked(Paged, frozen=True, kw_only=True):
    """A `Paged` control whose press is refused if the game has changed since its card was drawn."""

    shown: Id = 0  # Identifies the state that the card showed.


class Answer(Control, frozen=True, tag="answer"):
    """A button that answers a question with one of the question's choices."""

    question: Id
    step: Count  # The question's press count when this button was drawn. It makes a double tap count once.
    choice: str
    shortlist: OnList = NO_LIST

    @property
    def family(self) -> object:
        return self.question


class Describe(Control, frozen=True, tag="describe"):
    """Opens a form in which a player answers a question, by describing a condition or typing the dice to roll."""

    question: Id
    step: Count
    shortlist: OnList = NO_LIST

    @property
    def family(self) -> object:
        return self.question


class CardPress(PagedAndChecked, frozen=True, tag="card"):
    """An answer button on a card that asks several characters. It may open a menu of characters to answer for."""

    card: CardKey
    choice: str

    for_each_presser = True


class SomethingElse(Control, frozen=True, tag="else"):
    """The form that asks what a character does with a "Something else" Downtime action."""

    character: Id
    downtime: Id


class CardPage(Control, frozen=True, tag="more"):
    """Shows a later page of a live card, privately."""

    card: CardKey
    number: Count


class WaitingPage(Control, frozen=True, tag="waiting"):
    """A /pending list's menu of items, or one of its buttons that go to page `number`."""

    shortlist: OnList
    number: Count
    turning: bool = False


class Nudge(Control, frozen=True, tag="nudge"):
    """The button on /pending with which a GM reposts the card of an unanswered item."""

    item: Id
    shortlist: OnList


class ApplyHarm(PagedAndChecked, frozen=True, tag="apply"):
    """The Apply button on a roll's offer of harm, and the menu that asks for the target."""

    offer: Id
    shortlist: OnList


class ApplyAll(PagedAndChecked, frozen=True, tag="all"):
    """Applies every offer of harm made by the action `rolled_in`, after asking for any missing target."""

    rolled_in: Id
    shortlist: OnList


class ChangeHarm(PagedAndChecked, frozen=True, tag="change"):
    offer: Id
    shortlist: OnList


class DismissHarm(Control, frozen=True, tag="spare"):
    offer: Id
    shortlist: OnList
    shown: Id


class PassTurn(Paged, frozen=True, tag="pass"):
    """Starts the turn that follows `turn`. It appears as a menu on that turn's card, or as a button on a reminder."""

    turn: Id


class Attend(Control, frozen=True, tag="attend"):
    """The GM's "Harm" button for an untreated condition, such as Bleeding."""

    character: Id
    condition: Id
    shown: Id  # A checksum of the condition's name.

    @property
    def family(self) -> object:
        return Attend, self.character, self.condition


class ClearHeld(Control, frozen=True, tag="clear"):
    """The "Treated" button. It clears a condition, unless `key`, a checksum of the condition's name, has changed."""

    character: Id
    condition: Id
    key: Id

    is_used_up = True

    @property
    def family(self) -> object:
        return Attend, self.character, self.condition


class EscalateAny(Paged, frozen=True, tag="escalate-any"):
    """The "Escalate another" button and menu, offered when a summary has no room for all its buttons."""


class OwnSheet(Control, frozen=True, tag="own-sheet"):
    """Opens the sheet of `character` for their own player. Anyone else gets the sheet of their active character."""

    character: Id = 0


class Screen(PagedAndChecked, frozen=True, tag="screen"):
    """A button on the GM's screen, or the menu or form that it opens. `task` says which button."""

    task: str


class ReachAcross(Confirmation, frozen=True, tag="across"):
    """Confirms a press of "End scene" or "Downtime" on the GM's screen that would affect another channel's scene."""

    task: str
    here: Id  # A checksum of this channel's scene and Downtime. The press is refused if they have changed.


class GmAction(Paged, frozen=True, tag="act"):
    """The "Harm", "Condition" or "Clock" button on a Freeze question, and the menu and form that follow."""

    question: Id
    task: str
    shortlist: OnList = NO_LIST

    @property
    def family(self) -> object:
        return self.question


class ChasePress(PagedAndChecked, frozen=True, tag="chase"):
    """A button on a Chase's card, and the menu that asks whom a roll is for."""

    chase: Id
    choice: str

    for_each_presser = True


class JoinScene(Paged, frozen=True, tag="join"):
    """The menu on a scene's card that brings a character into the scene."""

    scene: Id


class ClockPress(Control, frozen=True, tag="clock"):
    """A clock's +1 or -1 button. `owner` is 0 for a campaign's clock."""

    owner: Id
    clock: Id
    amount: Modifier
    origin: Id = 0

    @property
    def family(self) -> object:
        return ClockPress, self.clock


class ClearAway(Control, frozen=True, tag="sweep"):
    """The button that removes the visible extras from play after their scene ends."""

    origin: Id  # The id of the action that ended the scene.
    scene: Id
    only_down: bool

    is_used_up = True

    def uses_up(self, other: Control) -> bool:
        """Return True if this press removes `other`. The button for all extras also removes the `only_down` one."""
        return other in (self, ClearAway(self.campaign, self.origin, self.scene, only_down=True))


class Away(Control, frozen=True, tag="away"):
    """A sheet's Away or Back button, which marks a character's player as absent or present."""

    character: Id
    away: bool
    own: bool


class SummaryPage(Control, frozen=True, tag="summary"):
    """Shows one page of a long summary, privately."""

    action: Id
    number: Count


class RollAgain(Control, frozen=True, tag="again"):
    """Repeats a roll with the character's current pool."""

    origin: Id
    character: Id
    approach: Approach
    action: Action
    bonus: Modifier
    threat: Modifier
    private: bool
    offer: Id = 0  # For a Clash, the id of the earlier roll's harm offer. Its target is used again.

    once_for_each_card = True
    if_repeated = _ROLLED_AGAIN


class DiceAgain(Control, frozen=True, tag="dice"):
    """Repeats a roll such as `2d6+1`. The dice are read from the history of the action with id `origin`."""

    unused: Literal[""]
    origin: Id

    once_for_each_card = True
    if_repeated = _ROLLED_AGAIN


class Escalate(SingleUse, frozen=True, tag="escalate"):
    """Makes a Minor condition Major. `minor` identifies the condition, as a checksum of its name and secrecy."""

    minor: Id

    @property
    def token(self) -> str:
        """Add `minor` to the token, so that each Minor condition on a summary can be escalated separately."""
        return f"{super().token}:{self.minor}"


class Hold(SingleUse, frozen=True, tag="hold"):
    """The "Tighten" or "Loosen" button, which changes the level of a Restrained condition."""

    tighten: bool
    shown: Id


class NextTurn(SingleUse, frozen=True, tag="turn"):
    """The menu on a summary that picks who takes the next turn. The inherited `character` field is always 0."""


class BreakFree(Control, frozen=True, tag="free"):
    """The "Break free" or "Help" button for a Restrained character, and the form that the button opens."""

    origin: Id  # The id of the action whose summary has the button, or 0 if it is not on a summary.
    character: Id
    bonus: Modifier = 0
    threat: Modifier = 0
    spend: Spend = Spend.LOOSEN
    assisted: bool = False
    ignore_injury: bool = False
    own: bool = False
    helping: bool = False

    @property
    def family(self) -> object:
        return BreakFree, self.origin, self.character


class SheetRoll(Paged, frozen=True, tag="sheet-roll"):
    character: Id
    private: bool
    own: bool = False  # The sheet is private only because a Sheet button opened it, so its rolls are public.


class SheetHarm(Control, frozen=True, tag="sheet-harm"):
    character: Id
    own: bool = False


class SheetHeal(Control, frozen=True, tag="sheet-heal"):
    character: Id
    own: bool = False


class Page(Control, frozen=True, tag="page"):
    view: View
    character: Id  # 0 means everyone. A recap keeps its number of scenes here instead.
    number: Count


class StartHere(Control, frozen=True, tag="start"):
    """The welcome message's "Start here" button. Its form asks a GM where to post the board, and which rules to use."""


class Join(Control, frozen=True, tag="new"):
    """Creates a character for the presser. If they already have one, it asks first, unless `another` is True."""

    another: bool = False


class EditSheet(Control, frozen=True, tag="edit"):
    character: Id
    own: bool = False
    on_sheet: bool = False


class TurnRoll(Paged, frozen=True, tag="turn-roll"):
    """The Roll, Clash or Attack button on a turn's card, and its form."""

    turn: Id
    is_clash: bool


class SheetOf(Control, frozen=True, tag="sheet-of"):
    character: Id


class WaitingFor(Control, frozen=True, tag="waits"):
    """Opens the /pending list of one character."""

    character: Id


class Journal(Control, frozen=True, tag="journal"):
    """Sends the presser the whole campaign's story as a file."""


class EditStory(Paged, frozen=True, tag="story"):
    """The recap's Edit button. It opens a menu of scenes, and then the form that edits `scene`."""

    scene: Id = 0


class MoreButtons(Control, frozen=True, tag="buttons"):
    """The overflow menu for buttons that do not fit on a card. Each option's value is a button's `custom_id`."""


class Notes(Control, frozen=True, tag="notes"):
    """Opens the GM's notes on a character, or on the campaign if `character` is 0."""

    character: Id


class PlayerNotes(Control, frozen=True, tag="my-notes"):
    character: Id
    own: bool = False


class TryAgain(Control, frozen=True, tag="retry"):
    """Opens a refused form again. `draft` is the id of the interaction that submitted it."""

    draft: Id


class RevealHeld(Control, frozen=True, tag="reveal"):
    """Reveals a secret condition. `key` is a checksum of the condition's name, to detect a rename."""

    character: Id
    condition: Id
    key: Id
    on_sheet: bool = False

    is_used_up = True


class SwitchScene(Control, frozen=True, tag="private"):
    scene: Id
    private: bool


class OpenPlace(Control, frozen=True, tag="open-place"):
    """Makes play in this private channel or thread count as public. A GM presses it if every player is there."""

    is_used_up = True


class SaveKind(Control, frozen=True, tag="save"):
    """Saves an NPC to the bestiary."""

    character: Id


class Forget(Paged, frozen=True, tag="forget"):
    """The menu that removes an entry from the bestiary."""


class PickSheet(Paged, frozen=True, tag="pick-sheet"):
    """Asks a GM whose private sheet to open."""


class ViewAs(Paged, frozen=True, tag="view-as"):
    """Shows a GM what the player of `character` would see. If `character` is 0, the GM is asked to pick a character."""

    character: Id = 0
    view: PlayersView = "sheet"
    number: Count = 0


class UndoThrough(Control, frozen=True, tag="undo"):
    """Undoes an action together with the later actions that would otherwise block the undo."""

    action: Id
    through: Id  # The id of the last action to undo.


class Redo(Control, frozen=True, tag="redo"):
    """Reverses an undo. `undo` is the id of the action that did the undoing."""

    undo: Id

    is_used_up = True


class UseHere(Control, frozen=True, tag="use"):
    """Switches the channel to the campaign that was just created."""

    is_used_up = True


class ImportInto(Confirmation, frozen=True, tag="import"):
    """The "Merge" or "New campaign" button of /campaign import. `asked_in` is the action that stored the file."""

    asked_in: Id
    as_new: bool


class EraseCharacter(Confirmation, frozen=True, tag="erase-character"):
    """Confirms /character delete. It is refused if `shown`, a checksum of the character's export, is out of date."""

    character: Id
    shown: Id = 0


class RetireInstead(Confirmation, frozen=True, tag="retire"):
    """The Retire button that /character delete offers as an alternative to erasing."""

    character: Id


class EraseCampaign(Confirmation, frozen=True, tag="erase-campaign"):
    """Confirms /campaign delete. It is refused if `shown` is no longer the id of the campaign's newest action."""

    shown: Id = 0


class ApplyRules(Confirmation, frozen=True, tag="rules"):
    """Confirms a change to the house rules. `proposed_in` is the id of the action that proposed it."""

    proposed_in: Id


class Cancel(Confirmation, frozen=True, tag="cancel"):
    """The "Cancel" button of a confirmation. For an import, `upload` is the id of the action that stored the file."""

    upload: Id = 0


_BASES = (Control, Confirmation, SingleUse, Paged, PagedAndChecked)
KINDS = tuple(kind for base in _BASES for kind in base.__subclasses__() if kind not in _BASES)
_ANY_KIND = Union[KINDS]  # type: ignore[valid-type]  # noqa: UP007
_UNSTAMPED = tuple(f"{kind.__struct_config__.tag}:" for kind in KINDS if kind.once_for_each_card)


def list_of(control: Control) -> str | None:
    """Return the encoded filter of the /pending list that the control is on, or None if it is not on such a list."""
    on_list = getattr(control, "shortlist", NO_LIST)
    return None if on_list == NO_LIST else on_list


def newest_action(lines: Iterable[CardLine]) -> int:
    """Return the id of the latest action in `lines`. A card's buttons store it, to detect answers given since."""
    return max((line.action for line in lines), default=1)


def offer_checksum(*offers: HarmOffer) -> int:
    terms = (
        (*(blow and f"{blow.points} {blow.harm}" for blow in (each.takes, each.deals)), each.target) for each in offers
    )
    return _checksum(*chain.from_iterable(terms))


def chase_checksum(chase: Chase) -> int:
    """Return a checksum of the Chase's tracks and of who has rolled this round."""
    return _checksum(chase.ours, chase.theirs, chase.length, chase.rolled)


def hold_checksum(held: Condition) -> int:
    return _checksum(held.id, held.level)


def scene_checksum(scene: object, downtimes: Iterable[int]) -> int:
    """Return a checksum for a button to carry, so that it is refused once the scene or the Downtime has changed."""
    return _checksum(scene, sorted({*downtimes} - {0}))


def _checksum(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode()) + 1


def stamped(custom_id: str, shown: str = "") -> str:
    """Give `custom_id` a new random stamp, unless its control is `once_for_each_card`.

    The new stamp lets the control be pressed once more, and stops phones from refilling a form with old text.
    A form passes `shown`, checksums of the state that it was opened on, to be stored after the stamp.
    """
    bare = unstamped(custom_id)
    return bare if bare.startswith(_UNSTAMPED) else f"{bare}{_STAMP}{secrets.token_urlsafe(4)}{shown}"


def shown_in(custom_id: str) -> str:
    """Return the checksums in a form's `custom_id`. They reveal whether the game changed while the form was open."""
    return custom_id.partition(_STAMP)[2][_STAMP_LENGTH:].removesuffix(RETRY)


def as_button(menu_id: str, value: str) -> str | None:
    """Convert a pick from a `MoreButtons` menu to the `custom_id` of its button. Return None for any other menu."""
    bare, mark, stamp = menu_id.partition(_STAMP)
    if bare.partition(":")[0] != MoreButtons.__struct_config__.tag:
        return None
    return value if value.startswith(_UNSTAMPED) else value + mark + stamp


def unstamped(custom_id: str) -> str:
    return custom_id.partition(_STAMP)[0]


def parse(custom_id: str) -> Control:
    """Decode a `custom_id`. Raise StaleError if it is not a valid control."""
    try:
        control: Control = msgspec.convert(unstamped(custom_id).split(":"), _ANY_KIND, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise StaleError(OLDER_VERSION) from None
    return control
