"""Law 5, for words: a note that is typed in a private place shows nowhere else, until its scene is made public."""

import re
from dataclasses import replace

from tests.laws import knowing
from tests.laws.evening import Place, Typed

_WORD = re.compile(r"hush\d+x")


class StaysHere:
    def __init__(self, evening):
        self.evening, self.typed_in, self.readers = evening, {}, {}

    def marked(self, move):
        """Give each note of a command in the private place a word of its own."""
        if not isinstance(move, Typed) or move.place is not Place.PRIVATE_THREAD:
            return move
        keys = [key for key in ("note", "wound", "against") if move.options.get(key, "-") != "-"]
        return replace(move, options=move.options | dict.fromkeys(keys, f"hush{len(self.evening.steps)}x"))

    async def check(self, step):
        after, word = step.after, f"hush{step.number}x"
        if word in str(step.move) and step.logged:
            self.typed_in[word] = step.logged[0].scene or 0
        self.typed_in = {word: scene for word, scene in self.typed_in.items() if knowing.is_private(after, scene)}
        for each in after.characters.values():
            for found in _WORD.findall(str(each)):
                self.readers.setdefault(found, set()).add(each.player)
        for each in (each for each in step.drawn if each.place is not Place.PRIVATE_THREAD):
            user = each.owner and self.evening.people[each.owner].id
            files = [(await file.read()).decode() for file in each.message.attachments]
            for found in set(_WORD.findall(" ".join([each.text, str(each.components), *files]))) & self.typed_in.keys():
                known = any(knowing.knows_scene(state, user, self.typed_in[found]) for state in (step.before, after))
                is_theirs = user and (user in self.readers.get(found, ()) or user == self._author(found))
                assert known or is_theirs, f"{each.owner or 'the channel'} reads {found} in {each.text!r}"

    def _author(self, word):
        return self.evening.steps[int(word[4:-1])].user
