"""`Log` and `Permit`: options that a use case sets for saving its action and for checking it afterwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.play.errors import OtherUndo
from bot.play.state.report import Who
from bot.store.history import Kind


@dataclass
class Log:
    """Options for an action's history rows. By default the action can be undone. Set fields only through methods."""

    kind: Kind = Kind.PLAY
    kept: bool = True
    by_gm: bool = False
    cause: int | None = None
    spends: str | None = None
    choice: str = ""
    press: int | None = None
    whom: Who | None = None
    scene: int = 0
    dice: str | None = None
    scene_ended_for: set[int] = field(default_factory=set)

    def file_as(self, kind: Kind) -> None:
        """Say what kind of action this is, which decides who can undo it, if anyone."""
        self.kind = kind

    def roll(self, dice: str | None = None) -> None:
        """Say that this is a roll, which only a GM can undo. Typed `dice` are kept for the "Roll again" button."""
        self.kind, self.dice = Kind.ROLL, dice

    def skip(self) -> None:
        """Write no history, because the action only shows something or asks first."""
        self.kept = False

    def as_gm(self) -> None:
        self.by_gm = True

    def answers(self, action: int) -> None:
        """Record that this action answers the earlier `action`, so that undoing `action` undoes this action too."""
        self.cause = action

    def uses_up(self, token: str) -> None:
        """Store a question's id or a one-time button's token in the history, so that a second use can be refused."""
        self.spends = token

    def chose(self, label: str) -> None:
        """Record the label of the chosen answer, which the question's card will show."""
        self.choice = label

    def pressed(self, press: int) -> None:
        """Record the hash of the button press behind this action, so that the same press cannot run twice."""
        self.press = press

    def is_about(self, whom: Who) -> None:
        self.whom = whom

    def belongs_to(self, scene: int) -> None:
        """Give the history rows the privacy of `scene`, instead of the privacy of this channel's scene."""
        self.scene = scene

    def ends_scene_for(self, characters: Iterable[int]) -> None:
        """Record whose scene ended, so that their next recap omits the conditions that ended with the scene."""
        self.scene_ended_for.update(characters)


@dataclass
class Permit:
    """Says whether an action may change scenes in other channels. `reach.check` enforces it."""

    anywhere: bool = False
    named_nobody: bool = False
    followed: int | None = None
    offer: OtherUndo | None = None

    def allow_anywhere(self) -> None:
        self.anywhere = True

    def names(self, *, someone: bool) -> None:
        """Record whether the caller named a character. A GM who names a character may act on them in any scene."""
        self.named_nobody = not someone

    def follows(self, action: int) -> None:
        """Let this action touch the same scenes as an earlier `action`. Used for an undo or a follow-up button."""
        self.followed = action

    def asks_first(self, offer: OtherUndo) -> None:
        """Set the confirmation button to show if this undo is refused for changing another channel's scene."""
        self.offer = offer
