"""Describes a change of house rules."""

from collections.abc import Iterator
from dataclasses import fields

from bot.engine.rules import HARM_TRACK, Entry, Rules


def changes(old: Rules, new: Rules) -> list[str]:
    """Return one line for each changed ruling, changed condition field, and added or dropped condition."""
    difference = old.departures(new)
    return [
        *(_ruling(key, old.number(key), value) for key, value in difference.rulings.items()),
        *(line for entry in difference.conditions for line in _entry_changes(old.entry(entry.name), entry)),
        *(f"Drops {name}. Anyone who has it keeps it." for name in difference.dropped),
    ]


def _ruling(key: str, old: int, new: int) -> str:
    game = f", so the table plays {'the Harm track' if new else 'conditions alone'}" if key == HARM_TRACK else ""
    return f"{key}: {old} → {new}{game}"


def _entry_changes(old: Entry | None, new: Entry) -> Iterator[str]:
    if old is None:
        yield f"Adds {new.name} ({new.tier.label}). {new.meaning}".strip()
        old = Entry(new.name, new.tier, new.meaning)
    for field in fields(Entry):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if before != after:
            yield f"{new.name}, {field.name}: {_shown(before)} → {_shown(after)}"


def _shown(value: object) -> str:
    return (", ".join(value) if isinstance(value, tuple) else str(value)) or "none"
