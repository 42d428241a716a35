"""Draws the summary of an undo or redo: what was undone or redone, and the resulting state."""

from dataclasses import replace

from bot.engine import events as ev
from bot.engine.names import counted, listed
from bot.play.state.report import Part
from bot.play.views.replies import Summary
from bot.text import deeds, markdown, wording
from bot.text.markdown import escape
from bot.text.wording import DOT

_STEPS = ev.TookBack | ev.BroughtBack
_FOR_NAMES = 500


def draw(summary: Summary) -> tuple[str, list[str]]:
    """Return the plain title and the markdown lines under it."""
    rules, is_undo = summary.rules, summary.whole.deed is deeds.UNDONE
    gone = [part for part in summary.parts if part.character.id in summary.removed]
    back = [part for part in summary.parts if part.before is None]
    groups = {
        "enter" if is_undo else "cleared away": _several(gone),
        "cleared away" if is_undo else "enter": _several(back),
    }
    alone = [part for part in summary.parts if not any(part in group for group in groups.values())]
    steps = [step for each in (summary.whole, *alone) for step in each.events if isinstance(step, _STEPS)]
    what = [DOT.join([step.what, *(step.details if isinstance(step, ev.BroughtBack) else ())]) for step in steps]
    what += [f"{counted(len(group), 'extra')} {how}" for how, group in groups.items() if group]
    whole = replace(summary.whole, deed=None, events=_state(summary.whole.events))
    lines = [escape(line.text) for line in whole.told(rules).lines]
    for part in alone:
        told, name = replace(part, deed=None, events=_state(part.events)).told(rules), part.character.name
        said = " ".join(line.text for line in told.lines) or (f"{name} is back." if part in back else "")
        lines += [escape(said if said.startswith(name) else f"{name}: {said}")] if said else []
    lines += [
        markdown.fitted([escape(wording.roll_call(each.character.name for each in group))], _FOR_NAMES)
        for group in groups.values()
        if group
    ]
    return f"{'Undone' if is_undo else 'Redone'}: {listed(dict.fromkeys(what))}", lines


def _several(parts: list[Part]) -> list[Part]:
    """Return the parts that are about extras if there are at least two, or else an empty list."""
    extras = [part for part in parts if part.character.is_extra]
    return extras if extras[1:] else []


def _state(events: list[ev.Event]) -> list[ev.Event]:
    return [event for event in events if not isinstance(event, _STEPS)]
