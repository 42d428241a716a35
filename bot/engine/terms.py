"""The game's vocabulary. The values are stored and sit in posted buttons, so they never change."""

from enum import StrEnum, auto
from functools import cached_property


class Term(StrEnum):
    """A word of the game."""

    @cached_property
    def label(self) -> str:
        """The word as players read it."""
        return self.value.capitalize()


class Side(Term):
    """A half of the Harm track."""

    PHYSICAL = auto()
    MENTAL = auto()

    @cached_property
    def approaches(self) -> tuple["Approach", ...]:
        """The three approaches that this side's threat falls on."""
        return tuple(approach for approach in Approach if approach.side is self)


class Approach(Term):
    """A way of doing things, rated in dice."""

    FORCE = auto()
    DISCIPLINE = auto()
    FINESSE = auto()
    GUILE = auto()
    INTUITION = auto()
    EMPATHY = auto()

    @cached_property
    def side(self) -> Side:
        """The side whose threat this approach carries."""
        physical = self in (Approach.FORCE, Approach.DISCIPLINE, Approach.FINESSE)
        return Side.PHYSICAL if physical else Side.MENTAL


class Box(Term):
    """A place on the Harm track. Fatigue and Fog hold four marks, the others one."""

    FATIGUE = auto()
    FOG = auto()
    EXHAUSTED = auto()
    WOUNDED = auto()
    MAIMED = auto()
    PANICKED = auto()
    UNSTABLE = auto()


class Harm(Term):
    """A type of harm."""

    PHYSICAL = auto()
    MENTAL = auto()
    STRESS = auto()
    FATIGUE = auto()
    FOG = auto()


class Action(Term):
    """What a roll is for."""

    BASIC = auto()
    CLASH = auto()
    CHASE = auto()
    COMPEL = auto()
    CONTACT = auto()
    GAMBIT = auto()
    REACTION = auto()


class Result(Term):
    """How a roll went, worst first."""

    DIRE = auto()
    BOTCHED = auto()
    MESSY = auto()
    GOOD = auto()
    PERFECT = auto()


class Response(Term):
    """An answer to panic."""

    FIGHT = auto()
    FLIGHT = auto()
    FREEZE = auto()


class Tier(Term):
    """How serious a condition is. The mark that Maimed leaves is the only permanent one."""

    MINOR = auto()
    MAJOR = auto()
    LASTING = auto()
    PERMANENT = auto()


class Lasts(Term):
    """A duration that replaces the one of a condition's tier."""

    SCENE = auto()
    TURNS = auto()
    CLEARED = auto()


class Secret(Term):
    """Who knows of a condition, besides the GMs."""

    NO = auto()
    GM = auto()
    PLAYER = auto()
    UNTOLD = auto()  # As PLAYER, on a sheet that a GM is shown before the player has been told. It is never stored.


class Look(Term):
    """How hurt a veiled NPC is, as the table sees it."""

    UNHURT = auto()
    HURT = auto()
    BADLY_HURT = "badly hurt"
    DOWN = auto()


class Fate(Term):
    """How a character leaves play."""

    RETIRES = auto()
    DIES = auto()


class Spend(Term):
    """What leftover Impact buys a character who is breaking free."""

    LOOSEN = auto()
    REPOSITION = auto()


class Ask(Term):
    """What a question waits for. A chosen response waits as one until it is used."""

    PANIC = auto()
    STRESS = auto()
    DESCRIBE = auto()
    RESIST = auto()
    REMINDER = auto()
    CALL = auto()
    FIGHT = auto()
    FLIGHT = auto()
    FREEZE = auto()
