"""What a use case may say about its action, for the history and for the checks that follow it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.play.errors import OtherUndo
from bot.play.state.report import Who
from bot.store.history import Kind


@dataclass
class Log:
    """How an action goes in the history. By default it is ordinary play, which can be undone. Use the methods."""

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
        """Say that this is a roll, which only a GM can undo. Typed `dice` are kept for Roll again."""
        self.kind, self.dice = Kind.ROLL, dice

    def skip(self) -> None:
        """Write no history, because the action only shows something or asks first."""
        self.kept = False

    def as_gm(self) -> None:
        self.by_gm = True

    def answers(self, action: int) -> None:
        """Tie this action to the one that asked for it, so that undoing that one undoes both."""
        self.cause = action

    def uses_up(self, token: str) -> None:
        """Record that a question or a one-time button has been used."""
        self.spends = token

    def chose(self, label: str) -> None:
        """Name the answer, for the question's card."""
        self.choice = label

    def pressed(self, press: int) -> None:
        """Record the hash of the press that caused this, so that it counts once."""
        self.press = press

    def is_about(self, whom: Who) -> None:
        self.whom = whom

    def belongs_to(self, scene: int) -> None:
        """Give the history rows the privacy of this scene, in place of the channel's."""
        self.scene = scene

    def ends_scene_for(self, characters: Iterable[int]) -> None:
        """Keep what the scene's end clears out of these characters' next recap."""
        self.scene_ended_for.update(characters)


@dataclass
class Permit:
    """How far an action may reach into other channels' scenes. `reach.check` enforces it."""

    anywhere: bool = False
    named_nobody: bool = False
    followed: int | None = None
    offer: OtherUndo | None = None

    def allow_anywhere(self) -> None:
        self.anywhere = True

    def names(self, *, someone: bool) -> None:
        """Say whether the caller named a character. A GM who names someone may reach them anywhere."""
        self.named_nobody = not someone

    def follows(self, action: int) -> None:
        """Allow the scenes that `action` reached, because this one undoes it or uses its button."""
        self.followed = action

    def asks_first(self, offer: OtherUndo) -> None:
        """Offer a GM this undo to confirm, if the action turns out to reach another scene."""
        self.offer = offer
