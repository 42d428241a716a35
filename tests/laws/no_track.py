"""A table that has never had the Harm track on reads no word of it, but in Start here and a pointer to the ruling."""

import re

from bot.engine.rules import TRACK_IS_OFF
from bot.engine.terms import Approach, Result
from tests.laws.evening import Press

_IN_ANY_CASE = "fatigue|fog|approach(es)?|threats?|panic\\w*|chases?|unharmed|stress|pools?(?!:)|ratings?|harm track"
WORDS = re.compile(rf"\b((?i:{_IN_ANY_CASE})|{'|'.join(each.label for each in (*Approach, *Result))}|Clash|\d+[dt])\b")
_SHOWN = ("title", "label", "description", "placeholder", "content", "name")


class NoTrack:
    def __init__(self, evening):
        self.evening = evening

    async def check(self, step):
        if step.before.rules.has_track or (isinstance(step.move, Press) and step.move.label == "Start here"):
            return
        for each in step.drawn:
            check_silent("\n".join([each.text, *words_on(each.components)]))
            for file in each.message.attachments:
                if file.filename.endswith((".md", ".txt")):
                    check_silent((await file.read()).decode())
        check_silent("\n".join(words_on(step.forms)))

    async def check_suggestions(self):
        """Read all that a GM is suggested, since a player is suggested no more."""
        for command in self.evening.server.env.bot.tree.walk_commands():
            for option in (each for each in getattr(command, "parameters", ()) if each.autocomplete):
                found = await self.evening.people["gm"].suggestions(command.qualified_name, option.display_name)
                check_silent("\n".join(words_on(found)))


def check_silent(text):
    found = [line for line in text.splitlines() if WORDS.search(line) and TRACK_IS_OFF not in line]
    assert not found, f"the track shows in {found}"


def words_on(payload):
    """Give all that a person reads on some controls, forms or suggestions."""
    if isinstance(payload, dict):
        yield from (payload[key] for key in _SHOWN if isinstance(payload.get(key), str))
        payload = list(payload.values())
    for each in payload if isinstance(payload, list) else ():
        yield from words_on(each)
