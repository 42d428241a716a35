"""Enums for the game's terms. The values are stored and used in posted buttons, so they must never change."""

from enum import StrEnum, auto
from functools import cached_property


class Term(StrEnum):
    @cached_property
    def label(self) -> str:
        return self.value.capitalize()


class Side(Term):
    PHYSICAL = auto()
    MENTAL = auto()

    @cached_property
    def approaches(self) -> tuple["Approach", ...]:
        """The three approaches that this side's threat applies to."""
        return tuple(approach for approach in Approach if approach.side is self)


class Approach(Term):
    FORCE = auto()
    DISCIPLINE = auto()
    FINESSE = auto()
    GUILE = auto()
    INTUITION = auto()
    EMPATHY = auto()

    @cached_property
    def side(self) -> Side:
        """The side whose threat applies to this approach."""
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
    PHYSICAL = auto()
    MENTAL = auto()
    STRESS = auto()
    FATIGUE = auto()
    FOG = auto()


class Action(Term):
    BASIC = auto()
    CLASH = auto()
    CHASE = auto()
    COMPEL = auto()
    CONTACT = auto()
    GAMBIT = auto()
    REACTION = auto()


class Result(Term):
    """The result of a roll. The members are in order, from worst to best."""

    DIRE = auto()
    BOTCHED = auto()
    MESSY = auto()
    GOOD = auto()
    PERFECT = auto()


class Response(Term):
    FIGHT = auto()
    FLIGHT = auto()
    FREEZE = auto()


class Tier(Term):
    """How serious a condition is. `PERMANENT` is only for the permanent mark that Maimed leaves."""

    MINOR = auto()
    MAJOR = auto()
    LASTING = auto()
    PERMANENT = auto()


class Lasts(Term):
    """How long a condition lasts, when that is set explicitly instead of following from its tier."""

    SCENE = auto()
    TURNS = auto()
    CLEARED = auto()


class Secret(Term):
    """Who knows of a condition, besides the GMs."""

    NO = auto()
    GM = auto()
    PLAYER = auto()
    UNTOLD = auto()  # Shown to a GM in place of PLAYER until the player has been told. It is never stored.


class Look(Term):
    UNHURT = auto()
    HURT = auto()
    BADLY_HURT = "badly hurt"
    DOWN = auto()


class Fate(Term):
    RETIRES = auto()
    DIES = auto()
    OFFSTAGE = auto()  # An NPC who was cleared away. To players this looks the same as a deleted NPC.


class Spend(Term):
    """How a character who is breaking free uses leftover Impact: to loosen the hold, or to change position."""

    LOOSEN = auto()
    REPOSITION = auto()


class Ask(Term):
    """The kind of a question. A chosen Fight, Flight or Freeze is also stored as a question until it is used."""

    PANIC = auto()
    STRESS = auto()
    DESCRIBE = auto()
    RESIST = auto()
    REMINDER = auto()
    CALL = auto()
    FIGHT = auto()
    FLIGHT = auto()
    FREEZE = auto()
