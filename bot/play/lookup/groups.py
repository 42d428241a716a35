"""Runs one command on several characters, skipping and reporting those that it does not apply to."""

from collections.abc import Callable, Sequence

from bot.engine.errors import LimitError, NotFoundError, RefusedError, RuleError
from bot.engine.names import listed
from bot.engine.sheet import Character
from bot.play.state.table import Table

_WITH_REASONS = 3


def each(table: Table, characters: Sequence[Character], do: Callable[[Character], object]) -> None:
    """Call `do` on each character, and raise only if all are refused. `do` must raise before it changes anything."""
    skipped: list[tuple[Character, RefusedError]] = []
    for character in characters:
        try:
            do(character)
        except (RuleError, LimitError, NotFoundError) as error:
            skipped.append((character, error))
    if skipped and len(skipped) == len(characters):
        first = skipped[0][1]
        reasons = list(dict.fromkeys(str(error) for _, error in skipped))
        raise type(first)(" ".join(reasons[:_WITH_REASONS])) from first
    for sentence in _told(skipped):  # Whispered, since the reason may be a secret.
        table.whisper(sentence)


def _told(skipped: list[tuple[Character, RefusedError]]) -> list[str]:
    if len(skipped) > _WITH_REASONS:
        return [f"Skipped {listed(character.name for character, _ in skipped)}, whom that does not fit."]
    return [f"Skipped {character.name}. {error}" for character, error in skipped]
