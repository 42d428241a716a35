"""Progress clocks. Filling a clock is announced, and has no other effect."""

from collections.abc import Iterable
from dataclasses import replace

from bot.engine import events as ev
from bot.engine import limits
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.names import fold, valid_name
from bot.engine.sheet import Clock


def make(name: str, size: int, beside: Iterable[Clock], most: int, *, hidden: bool = False) -> Clock:
    """Return an empty clock with no id yet. `beside` is the existing clocks, and `most` is how many are allowed."""
    name, others = valid_name(name), list(beside)
    if twin := next((other for other in others if fold(other.name) == fold(name)), None):
        raise InputError(f"There is already a clock called {twin.name}. Pick another name, or use /clock remove first.")
    if len(others) >= most:
        raise LimitError(f"There are already {most} clocks, which is the limit. Make room with /clock remove.")
    return Clock(0, name, limits.within("A clock's size", size, limits.SHORTEST, limits.TRACK), hidden=hidden)


def tick(clock: Clock, amount: int) -> ev.ClockTicked:
    """Add or remove ticks, stopping at empty or full. Raise `RuleError` if nothing changes."""
    ticks = min(max(clock.ticks + amount, 0), clock.size)
    if ticks == clock.ticks:
        raise RuleError(f"That leaves {clock.name} as it is, at {ticks}/{clock.size}.")
    return ev.ClockTicked(replace(clock, ticks=ticks), clock.ticks)


def resized(clock: Clock, size: int) -> Clock:
    if limits.within("A clock's size", size, limits.SHORTEST, limits.TRACK) < clock.ticks:
        raise RuleError(f"{clock.name} has {clock.ticks} ticks, so it cannot be smaller. Take some off first.")
    return replace(clock, size=size)
