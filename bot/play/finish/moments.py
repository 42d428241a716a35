"""Records for the recap what no sheet shows afterwards: rolls with a note, and clocks that filled."""

from bot.engine import events as ev
from bot.engine.plain_dice import Total
from bot.play import recap
from bot.play.state.records import NO_ONE
from bot.play.state.table import Table
from bot.store.history import UNDOABLE
from bot.text.narration import Line, Told


def note(table: Table) -> None:
    """Record this action's noted rolls and filled clocks, if the channel was shown them."""
    report = table.report
    if table.log.kind not in UNDOABLE or report.is_private or table.in_private_thread:
        return
    parts = table.public.only(report.parts.values())
    for whose, events in [(NO_ONE, report.whole.events), *((part.character.id, part.events) for part in parts)]:
        for event in ev.only(ev.ClockTicked, events):
            if event.clock.ticks == event.clock.size and table.public.inside(table.scene_id).sees(event):
                recap.keep(table, whose, Told(event.clock.name, []), recap.FILLED)
    for part in parts:
        asked = part.before.questions if part.before else ()
        called_for = next((each.note for each in asked if each.id in table.answered and each.note), "")
        is_resisting = ev.only(ev.Resisted, part.events)  # A Resist's note describes the harm, not an attempt.
        if not is_resisting and (result := _result(part.events)) and (tried := report.note or called_for):
            recap.keep(table, part.character.id, Told(part.character.name, [Line(result)]), recap.TRIED, tried)


def _result(events: list[ev.Event]) -> str | None:
    for event in events:
        match event:
            case ev.Rolled() | ev.BotchedByFreeze() | ev.RolledUnseen():
                return event.result.label
            case ev.PoolRolled(throw):
                return throw.result.label
            case ev.SumRolled(Total(total=total)) | ev.TotalUnseen(total):
                return str(total)
    return None
