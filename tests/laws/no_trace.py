"""Law 5: a secret leaves no trace. One evening is played twice, and only once with its secrets.

A hidden NPC that both evenings have can be revealed. The secrets are those that only one has.
"""

import json
import re
from dataclasses import replace

from tests.laws import controls, moves
from tests.laws.evening import GMS, PLAYERS, Press, Typed
from tests.laws.no_guess import listed

SECRET_NAMES = ["Shade", "Mira", "Rat", "Rat 2", "Mirabel", "Thug", "Thug 3"]
SECRET_CLOCKS = ["Doom", "Alarm", "Ambush"]
ON_A_SECRET = [moves.give_harm, moves.set_track, moves.ask, moves.give_condition, moves.change_condition]
ON_A_SECRET += [moves.act, moves.take_turn, moves.pass_time, moves.come_and_go, moves.look]
ON_A_SECRET += [moves.set_the_scene, moves.chase, moves.keep_clocks]
SUGGESTING = [("sheet", "character"), ("undo", "character"), ("condition", "name"), ("rules", "topic")]
SUGGESTING += [("clock tick", "name"), ("roll", "target")]


class NoTrace:
    def __init__(self, full, bare):
        self.full, self.bare = full, bare
        self.secrets = set()
        self.twins = {}  # The number of a step in the full evening, by its number in the bare one.

    async def play_shared(self, move, seed):
        """Play a move of the bare evening in both, unless a secret rightly stands in its way."""
        if not (mirrored := self.mirror(move)):
            return
        step = await self.full.play(mirrored, seed)
        if self.only_met_a_secret(step):
            assert not [each for each in step.drawn if each.owner is None], "a secret's refusal is public"
            return
        bare = await self.bare.play(move, seed)
        self.twins[bare.number] = step.number
        with_them, without = for_players(self.full, step), for_players(self.bare, bare)
        assert with_them == without, f"players can tell:\n{with_them}\n{without}"

    async def play_secret(self, rng):
        """Have a GM do something that concerns only secrets."""
        move = self.secret_move(rng)
        step = await self.full.play(move, rng.random(), unfilled=["target"])
        self.secrets |= step.after.subjects.keys() - step.before.subjects.keys()
        assert not for_players(self.full, step), f"players were shown {for_players(self.full, step)}"
        if step.move.command == "character delete" and step.reply.labels:
            step = await self.full.play(Press(move.who, step.drawn[0], "Delete for good"), 0)
            assert not for_players(self.full, step), f"players were shown {for_players(self.full, step)}"

    async def check_suggestions(self, rng):
        who, (command, option) = rng.choice(PLAYERS), rng.choice(SUGGESTING)
        typed = rng.choice(SECRET_NAMES + SECRET_CLOCKS)[: rng.randint(0, 5)]
        full, bare = [await each.people[who].suggestions(command, option, typed) for each in (self.full, self.bare)]
        assert full == bare, f"suggestions for {typed!r} differ:\n{full}\n{bare}"

    def secret_move(self, rng):
        characters = self.full.state.characters
        cast = [each for id_, each in characters.items() if id_ in self.secrets]
        chooser = moves.Chooser(rng, self.full, cast)
        chooser.anyone = chooser.gm
        if not cast or chooser.chance(0.1):
            npc = {"name": rng.choice(SECRET_NAMES), "hidden": True} | chooser.some(boxes=[1, 2])
            return chooser.placed(Typed(chooser.gm, "gm npc", npc))
        if chooser.chance(0.2):
            return self.on_a_secret_clock(chooser)
        if chooser.chance(0.25) and (answers := self.secret_controls(chooser.gm)):
            return rng.choice(answers[-8:])
        # Starting a turn ends the open one, which is something that a secret may do to a visible character.
        turn_is_open = any(each.turn_in for id_, each in characters.items() if id_ not in self.secrets)
        barred = {"gm reveal", "gm assign", "gm scene start", "turn end", *(["turn start"] if turn_is_open else [])}
        while (
            move := chooser.draw(dict.fromkeys(ON_A_SECRET, 1))
        ).command in barred or "character" not in move.options:
            pass
        options = {key: value for key, value in move.options.items() if key != "target"}  # A foe may be visible.
        return replace(move, options=options | {"character": f"{rng.choice(cast).name} · hidden"})

    def on_a_secret_clock(self, c):
        names = [each.name for id_, each in self.full.state.clocks.items() if id_ in self.secrets]
        if not names or c.chance(0.2):
            return Typed(c.gm, "clock add", {"name": c.pick(SECRET_CLOCKS), "size": 3, "hidden": True})
        return Typed(c.gm, c.pick(["clock tick", "clock tick", "clock remove"]), {"name": c.pick(sorted(names))})

    def secret_controls(self, who):
        """List the buttons that secret commands posted. A menu of foes could reach a visible character."""
        shared = set(self.twins.values())
        return [
            Press(who, copy, label)
            for copy in self.full.within_reach(who)
            if copy.step not in shared and "· hidden" in str(self.full.steps[copy.step].move)
            for label, (control, _) in controls.labels(copy.components).items()
            if control["type"] == controls.BUTTON and "Next" not in label
        ]

    def mirror(self, move):
        if isinstance(move, Typed):
            state, channel = self.full.state, self.full.channel_of(move).id
            typed = [move.options[key] for key in ("character", "target") if key in move.options]
            asked = [replace(move, options={"character": each}) for each in typed]
            named = {each.id for one in asked for each in listed(one, state, channel)}
            return None if named & self.secrets else move
        text = neutral(self.bare, move.copy.text)
        alike = [
            [
                each
                for each in evening.steps[number].drawn
                if each.owner == move.copy.owner and neutral(evening, each.text) == text
            ]
            for evening, number in [(self.bare, move.copy.step), (self.full, self.twins[move.copy.step])]
        ]
        if len(alike[0]) != len(alike[1]):  # Only a GM's private card can differ.
            return None
        copy = alike[1][alike[0].index(move.copy)]
        there = move.label in controls.labels(copy.components) and copy in self.full.within_reach(move.who)
        return replace(move, copy=copy) if there else None

    def only_met_a_secret(self, step):
        about = {row.subject_id for row in step.logged if row.subject_id}
        if (step.changed.keys() | about) - self.secrets:
            return False
        if step.move.who not in GMS:
            return step.reply.is_private and "something private" in step.text
        asks_first = step.move.command in ("campaign rules", "character delete") and "Cancel" in step.reply.labels
        return all(each.owner for each in step.drawn) and not asks_first


def for_players(evening, step):
    """Give all that a step showed to any player, with the ids that differ between two servers taken out."""
    shown = [
        [
            each.owner,
            each.in_thread,
            each.message.content,
            each.message._message.embeds,
            each.components,
            [file.filename for file in each.message.attachments],
            each.message._message.ping_user_ids + each.message._message.ping_role_ids,
        ]
        for each in step.drawn
        if each.owner not in GMS
    ]
    forms = step.forms if step.move.who in PLAYERS else []
    return [neutral(evening, json.dumps(each, ensure_ascii=False)) for each in shown + forms]


def neutral(evening, text):
    known = {str(person.id): who for who, person in evening.people.items()} | {str(evening.server.gm_role.id): "GM"}
    text = re.sub(r'"custom_id": "[^"]*"|<t:\d+', "", text)
    return re.sub(r"\d{8,}", lambda found: known.get(found[0], "id"), text)
