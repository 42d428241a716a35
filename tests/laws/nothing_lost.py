"""Law 1: what an action takes away is named in its reply and its history, and no headline is untrue."""

import re

from bot.engine.terms import Ask
from tests.laws import knowing
from tests.laws.evening import Press

WORDS_FOR = {
    Ask.PANIC: "Fight, Flight or Freeze",
    Ask.STRESS: "Stress",
    Ask.DESCRIBE: "describe|description",
    Ask.RESIST: "resist",
    Ask.REMINDER: "reminder",
    Ask.CALL: "call",
    Ask.FIGHT: "Fight",
    Ask.FLIGHT: "Flight",
    Ask.FREEZE: "Freeze|Frozen",
}
CLAIMS = {
    r" heals$": lambda old, new: marked(new) < marked(old),
    r" is cleared$": lambda old, new: len(new.conditions) < len(old.conditions),
    r" (gets worse|eases|ticks|combine)$": lambda old, new: new.conditions != old.conditions,
    r" escalates$": lambda old, new: (new.conditions, new.ignored) != (old.conditions, old.ignored),
    r" is free$": lambda old, new: old.restraint and not new.restraint,
    r" retires$": lambda old, new: new.retired and not old.retired,
    r" is away$": lambda old, new: new.away and not old.away,
    r" is back$": lambda old, new: (old.away and not new.away) or (old.retired and not new.retired),
    r" is revealed$": lambda old, new: old.audience != new.audience,
    r" is hidden( again)?$": lambda old, new: new.hidden and not old.hidden,
    r" is unveiled$": lambda old, new: old.veiled and not new.veiled,
}


class NothingLost:
    def __init__(self, evening):
        self.evening = evening

    async def check(self, step):
        reply = f"{step.text}\n{await self.evening.read_on(step)}"
        for id_ in step.before.characters.keys() & step.after.characters.keys():
            old, new = step.before.characters[id_], step.after.characters[id_]
            rows = [row for row in step.logged if row.subject_id == id_ and row.action == step.logged[0].action]
            places = {"history": ("\n".join(row.summary for row in rows), old, new)}
            if (
                not old.offstage
                and knowing.knows(step.before, step.user, old)
                and knowing.knows(step.after, step.user, new)
            ):
                sheets = (knowing.sheet_for(step.before, step.user, each) for each in (old, new))
                places["reply"] = (reply, *sheets)
            for place, (text, was, now) in places.items():
                for words in losses(was, now, step.before.rules, unsaid_notes(step, old)):
                    assert re.search(words, text, re.IGNORECASE), (
                        f"{new.name} lost {words!r}, and the {place} is silent"
                    )
                unsaid = [q.ask for q in dropped(was, now) if not re.search(WORDS_FOR[q.ask], text, re.IGNORECASE)]
                answered = 1 if isinstance(step.move, Press) or any(row.cause for row in rows) else 0
                assert len(unsaid) <= answered, f"{new.name} lost {unsaid}, and the {place} is silent"
            for row in rows:
                for claim, is_true in CLAIMS.items():
                    assert not re.search(claim, row.headline) or is_true(old, new), f"untrue: {row.headline}"
        check_the_campaigns_own(step, reply)


def check_the_campaigns_own(step, reply):
    for old, new in (step.changed[id_] for id_ in step.changed.keys() & step.before.clocks.keys()):
        history = "\n".join(row.summary for row in step.logged)
        for place, text in {"history": history, "reply": reply}.items():
            is_named = (new and new.ticks >= old.ticks) or old.name in text
            assert is_named, f"the clock {old.name} lost something, and the {place} is silent"
    gone = [step.before.bestiary[id_].name for id_ in step.before.bestiary.keys() - step.after.bestiary.keys()]
    for words in gone + ["notes"] * (step.before.notes not in step.after.notes):
        for text in ("\n".join(row.summary for row in step.logged), reply):
            assert words.lower() in text.lower(), f"{words} went without a word"


def unsaid_notes(step, sheet):
    """An undo repeats no note, and nothing repeats one that was typed in a private scene."""
    if any(row.kind == "undo" for row in step.logged):
        return [each.note for each in sheet.conditions]
    private = [text for text, scene in sheet.words if knowing.is_private(step.before, scene)]
    return [each.note for each in sheet.conditions if any(text in each.note for text in private)]


def losses(old, new, rules, unsaid):
    """Give a pattern for each mark, condition or part of one that has gone."""
    yield from (box.label for box, marks in old.marks.items() if new.marks.get(box, 0) < marks)
    ticks = {each.id: each.ticks for each in new.clocks}
    yield from (re.escape(each.name) for each in old.clocks if ticks.get(each.id, -1) < each.ticks)
    if old.notes not in new.notes or old.player_notes not in new.player_notes:
        yield "notes"
    if old.extra and new.extra and new.extra.marked < old.extra.marked:
        yield r"box|\d/\d"
    for was in old.conditions:
        now = next((each for each in new.conditions if (each.id, each.name) == (was.id, was.name)), None)
        concealed = (each for each in new.conditions if each.is_secret and not old.condition(each.id))
        now = now or next((each for each in concealed if each.name == was.name), None)  # It is numbered anew.
        if now is None:
            yield re.escape(was.name)
            continue
        if was.note not in now.note and not any(was.note in each for each in unsaid):
            yield re.escape(was.note)
        for approach in set(was.penalty_in(rules)) - set(now.penalty_in(rules)):
            yield f"-1d.*({approach}|{approach.side}|all|every)" if rules.has_track else "-1d"
        if was.track and was.track.ticks > (now.track.ticks if now.track else 0):
            yield "tick"


def marked(character):
    return character.extra.marked if character.extra else sum(character.marks.values())


def dropped(old, new):
    waiting = {question.id for question in new.questions}
    return [question for question in old.questions if question.id not in waiting]
