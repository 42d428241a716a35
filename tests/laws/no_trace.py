"""Law 5: a secret leaves no trace. One evening is played twice, and only once with what is kept from three readers.

They are Ana, who shares secrets of her own with the GM, Ben, and the public channels. Cy is in on what they are not:
see `secret_moves`. What both evenings have can be revealed. What only one has never is.
"""

import json
import re
from dataclasses import replace
from itertools import zip_longest

from bot.engine.terms import Secret
from tests.laws import controls, knowing
from tests.laws.evening import GMS, PLAYERS, Place, Typed
from tests.laws.no_guess import listed

CHANNEL = None  # The owner of a public message.
READERS = (*PLAYERS, CHANNEL)


class NoTrace:
    def __init__(self, full, bare):
        self.full, self.bare = full, bare
        self.secrets = set()  # The subjects that only the full evening has.
        self.had_secrets = set()  # The characters that a secret move has changed.
        self.twins = {}  # The number of a step in the full evening, by its number in the bare one.

    async def play_shared(self, move, seed):
        """Play a move of the bare evening in both, unless a secret rightly stands in its way."""
        if not (mirrored := self.mirror(move)):
            return
        step = await self.full.play(mirrored, seed)
        if self.only_met_a_secret(step):
            assert not (await shown(self.full, step))[CHANNEL], "the channel can tell that a secret was met"
        else:
            await self.compare(step, await self.bare.play(move, seed))

    async def play_apart(self, in_full, in_bare, face=None):
        """Play two moves that differ only in what is kept from the readers."""
        steps = await self.full.play(in_full, 0, face=face), await self.bare.play(in_bare, 0, face=face)
        await self.compare(*steps)
        return steps

    async def play_secret(self, move, seed=0):
        """Play in the full evening alone something that no reader may know of."""
        step = await self.full.play(move, seed, unfilled=["target"])
        self.secrets |= step.after.subjects.keys() - step.before.subjects.keys()
        self.had_secrets |= step.changed.keys()
        for reader, seen in (await shown(self.full, step)).items():
            assert not seen, f"{reader or 'the channel'} can tell: {seen}"
        return step

    async def compare(self, step, twin):
        self.twins[twin.number] = step.number
        with_them, without = await shown(self.full, step), await shown(self.bare, twin)
        for reader in READERS:
            same = with_them[reader] == without[reader]
            assert same, (
                f"{reader or 'the channel'} can tell, at {twin.move}:\n{difference(with_them[reader], without[reader])}"
            )

    async def check_suggestions(self, who, command, option, typed, **filled):
        evenings = (self.full, self.bare)
        full, bare = [await each.people[who].suggestions(command, option, typed, **filled) for each in evenings]
        assert full == bare, f"{who} can tell from the suggestions for {typed!r}:\n{full}\n{bare}"

    def mirror(self, move):
        if move.place is Place.PRIVATE_THREAD:
            return None
        if isinstance(move, Typed):
            return None if self.gives_away(move) else move
        text = neutral(self.bare, move.copy.text)
        alike = [
            [
                each
                for each in evening.steps[number].drawn
                if (each.owner, each.place) == (move.copy.owner, move.place) and neutral(evening, each.text) == text
            ]
            for evening, number in [(self.bare, move.copy.step), (self.full, self.twins[move.copy.step])]
        ]
        if len(alike[0]) != len(alike[1]):  # Only a GM's private card can differ.
            return None
        copy = alike[1][alike[0].index(move.copy)]
        there = move.label in controls.labels(copy.components) and copy in self.full.within_reach(move.who)
        return replace(move, copy=copy) if there and move.label != "Save" else None  # A kind would keep the secrets.

    def gives_away(self, move):
        """Tell whether a command names a secret NPC, or hands a reader a character with what their player was told."""
        state, channel, user = self.full.state, self.full.channel_of(move).id, self.full.people[move.who].id
        typed = [move.options[key] for key in ("character", "target") if key in move.options]
        asked = [replace(move, options={"character": each}) for each in typed]
        named = [each for one in asked for each in listed(one, user, state, channel)]
        inside = state.cast(self.full.private_thread.id) if state.scene_in(self.full.private_thread.id) else []
        told = [each for each in named if any(held.secret is Secret.PLAYER for held in each.conditions)]
        told += [each for each in inside if each.id in {one.id for one in named}]
        if move.command == "gm assign" and any(each.player not in self.readers for each in told):
            return True
        has_secrets = any(held.is_secret for each in named for held in each.conditions)
        if has_secrets and "," in move.options.get("name", ""):  # A list may name a made-up condition that is held.
            return True
        if move.command == "undo" and {each.id for each in named} & self.had_secrets:
            return True  # It may find an action that touched only that secret.
        return bool({each.id for each in named} & self.secrets)

    @property
    def readers(self):
        return {self.full.people[who].id for who in PLAYERS}

    def only_met_a_secret(self, step):
        """Tell whether a move was refused over a secret, or was a GM's and took back or changed only secrets."""
        if step.move.who not in GMS:
            is_blocked = "Ask the GM to" in step.text or step.move.who not in READERS
            return is_blocked and step.reply.is_private and not step.changed
        shared = {row.action for number in self.twins.values() for row in self.full.steps[number].logged}
        if (step.before.standing ^ step.after.standing) & shared:
            return False
        if any(row.player in self.readers for row in step.logged):
            return False
        if any(self.in_common(step.before, key) != self.in_common(step.after, key) for key in step.changed):
            return False
        asks_first = step.move.command in ("campaign rules", "character delete") and "Cancel" in step.reply.labels
        return all(each.owner or each.place is Place.PRIVATE_THREAD for each in step.drawn) and not asks_first

    def in_common(self, state, key):
        """Give as much of a subject as the bare evening has too."""
        if key in self.secrets or key == "notes":
            return None
        if (character := state.characters.get(key)) is None:
            return state.subjects.get(key)
        if character.hidden or character.veiled:
            return character  # It is in both, and is given no secret of one alone.
        reader = character.player if character.player in self.readers else 0
        known = knowing.sheet_for(state, reader, character)
        ours = {0, *(id_ for id_, scene in state.scenes.items() if scene.channel != self.full.private_thread.id)}
        asked = (
            q for q in character.questions if q.scene in ours and (not q.condition or known.condition(q.condition))
        )
        clocks = (each for each in character.clocks if each.made_in in ours and not each.hidden)
        return replace(known, questions=tuple(asked), clocks=tuple(clocks), since=None, words=())


async def shown(evening, step):
    """Give all that a step showed to each reader, with the ids that differ between two servers taken out."""
    seen = {reader: [] for reader in READERS}
    for each in step.drawn:
        if each.owner in READERS and each.place is not Place.PRIVATE_THREAD:
            stored = each.message._message
            files = [(file.filename, (await file.read()).decode()) for file in each.message.attachments]
            pings = stored.ping_user_ids + stored.ping_role_ids
            seen[each.owner].append([each.place, stored.content, stored.embeds, each.components, files, pings])
    if step.move.who in PLAYERS:
        seen[step.move.who] += step.forms
    return {who: [neutral(evening, json.dumps(each, ensure_ascii=False)) for each in seen[who]] for who in READERS}


def neutral(evening, text):
    known = {str(person.id): who for who, person in evening.people.items()} | {str(evening.server.gm_role.id): "GM"}
    text = re.sub(r'"custom_id": "[^"]*"|"value": "[a-z-]+:\d[^"]*"|<t:\d+', "", text)
    return re.sub(r"\d{8,}", lambda found: known.get(found[0], "id"), text)


def difference(full, bare):
    """Show where two lists of messages first differ."""
    full, bare = str(full), str(bare)
    at = max(0, next((at for at, pair in enumerate(zip_longest(full, bare)) if len(set(pair)) > 1), 0) - 100)
    return f"{full[at : at + 300]}\n{bare[at : at + 300]}"
