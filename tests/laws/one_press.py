"""Law 8: a press does what its card showed, once.

Each press that counts is sent again before its card is redrawn, and `moves.replay` sends old ones.
"""

import re

from bot.ui import controls as ids
from tests.laws import controls, knowing
from tests.laws.evening import Press, Submit

OFFERED = re.compile(r"(\d+ (?:Physical|Mental|Stress)\b)[^.]*? to ")


class OnePress:
    def __init__(self, evening):
        self.evening = evening
        self.counted = set()

    async def check(self, step):
        move = step.move
        if not isinstance(move, Press) or step.forms or not (step.logged or step.changed):
            return
        control, value = controls.labels(move.copy.components)[move.label]
        press = (move.copy.message.id, control["custom_id"], value, move.who)
        assert press not in self.counted, "the same press counted again"
        self.counted.add(press)
        if move.copy.owner is None and controls.asking([control]):
            self.check_meaning(move, ids.parse(control["custom_id"]), step)

    def check_meaning(self, move, control, step):
        """Hold a press from an old drawing against the last drawing of the same message."""
        drawings = (each for earlier in self.evening.steps[: step.number] for each in earlier.drawn)
        *_, last = (each for each in drawings if each.message.id == move.copy.message.id)
        if not controls.labels(last.components) and "discord.com/channels" in last.text:
            return  # It points to a newer copy.
        now = {type(each) for each in controls.asking(last.components)}
        now |= {ids.CardPress} if ids.Answer in now else set()  # A shared card that is down to one character.
        assert type(control) in now, f"a press counted on a card that had closed: {last.text!r}"
        if isinstance(control, ids.ApplyHarm):
            shown, given = (OFFERED.findall(each.text.partition("For the GM:")[2]) for each in (move.copy, last))
            assert shown == given, f"Apply showed {shown}, and gave {given}"


SCENE_FORMS = ("Start scene", "End with a note", "Clear away")


class NotStale:
    """Law 8 for forms and confirmations, judged from the state when each was shown and when it was sent."""

    def __init__(self, evening):
        self.evening = evening

    async def check(self, step):
        move = step.move
        if getattr(move, "label", "") == "Delete for good":
            asked = self.evening.steps[move.copy.step].after.characters
            for id_ in step.before.characters.keys() - step.after.characters.keys():
                shown, erased = (own(step, each[id_]) for each in (asked, step.before.characters))
                assert shown == erased, "a confirmation erased more than it was asked about"
        if not isinstance(move, Submit):
            return
        then, now, title = self.evening.steps[move.opened_in].after, step.before, step.forms[0]["title"]
        if step.changed:
            for id_ in step.changed.keys() & then.characters.keys() if title.startswith(TEXT_FORMS) else ():
                assert texts(then.characters[id_], title) == texts(now.characters[id_], title), "it overwrote a change"
            assert "notes" not in step.changed or then.notes == now.notes, "it overwrote the campaign's notes"
            assert title not in SCENE_FORMS or scene(then, step) == scene(now, step), "it acted on another scene"
        elif "changed while the form" in step.text:
            assert about(then, step, title) != about(now, step, title), "an unrelated change made it stale"


TEXT_FORMS = ("Edit: ", "Notes: ", "My notes: ")


def own(step, character):
    known = knowing.sheet_for(step.before, step.user, character)
    return known.name, known.marks, [each.name for each in known.conditions], known.player_notes


def texts(character, title):
    if title.startswith("Edit"):
        return character.name, character.ratings, character.portrait
    return character.player_notes if title.startswith("My") else character.notes


def scene(state, step):
    here = state.scene_in(step.channel)
    return here.id if here else [id_ for id_, recap in state.recaps.items() if not recap.name]


def about(state, step, title):
    """All that a form could fairly depend on."""
    opened = ids.parse(step.forms[0]["custom_id"])
    character = state.characters.get(getattr(opened, "character", None))
    if title.startswith(TEXT_FORMS):
        return (texts(character, title), state.rules.has_track) if character else state.notes
    if character:
        return character, state.rules
    if title in SCENE_FORMS[:2]:
        return scene(state, step), [(each.id, each.retired, each.audience) for each in state.characters.values()]
    return scene(state, step), state.subjects
