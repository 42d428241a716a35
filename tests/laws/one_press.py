"""Law 8: a press does what its card showed, once.

Each press that counts is sent again before its card is redrawn, and `moves.replay` sends old ones.
"""

import re

from bot.ui import controls as ids
from tests.laws import controls
from tests.laws.evening import Press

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
        assert type(control) in now, f"a press counted on a card that had closed: {last.text!r}"
        if isinstance(control, ids.ApplyHarm):
            shown, given = (OFFERED.findall(each.text.partition("For the GM:")[2]) for each in (move.copy, last))
            assert shown == given, f"Apply showed {shown}, and gave {given}"
