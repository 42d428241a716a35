"""What law 5 keeps from its readers: a move for each kind of secret. Cy plays Vesna, and is no reader."""

from dataclasses import replace

from bot.engine.terms import Approach, Ask, Secret
from tests.laws import controls, moves
from tests.laws.evening import PLAYERS, Place, Press, Typed

OPENING = [
    Typed("cy", "character create", {"name": "Vesna"}),
    Typed("gm", "gm condition add", {"character": "Mira", "name": "Marked", "secret": Secret.PLAYER, "track": 6}),
]
NAMES = ["Shade", "Mira", "Rat", "Rat 2", "Mirabel", "Thug", "Thug 3", "Ghoul"]
ABOUT_ANYONE = ("Harm: ", "Treated: ")  # News of secrets comes with the reply to any command.
CLOCKS = ["Doom", "Alarm", "Ambush"]
CONDITIONS = ["Poisoned", "Poisoned", "Winded", "Bleeding", "Cursed"]
ON_A_HIDDEN_NPC = [moves.give_harm, moves.set_track, moves.ask, moves.give_condition, moves.change_condition]
ON_A_HIDDEN_NPC += [moves.act, moves.take_turn, moves.pass_time, moves.come_and_go, moves.look]
ON_A_HIDDEN_NPC += [moves.set_the_scene, moves.chase, moves.keep_clocks, moves.keep_secrets]
SUGGESTING = [("sheet", "character"), ("undo", "character"), ("condition", "name"), ("rules", "topic")]
SUGGESTING += [("clock tick", "name"), ("roll", "target"), ("gm npc", "name"), ("gm notes", "character")]
SUGGESTING += [("gm condition remove", "name"), ("gm reveal", "character"), ("clock edit", "name")]


class Keeper:
    """Plays secrets under a `NoTrace`."""

    def __init__(self, law, rng):
        self.law, self.full, self.rng, self.pick = law, law.full, rng, rng.choice
        self.kinds = [self.hidden_npc, self.hidden_clock, self.notes, self.bestiary, self.condition, self.shared]
        self.kinds += [self.private_roll, self.private_scene, self.veil, self.change_of_player, self.character_file]

    async def play_one(self):
        weights = {self.hidden_npc: 8, self.private_scene: 6, self.condition: 5, self.shared: 3, self.hidden_clock: 3}
        [kind] = self.rng.choices(self.kinds, [weights.get(each, 1) for each in self.kinds])
        await kind()
        typed = self.pick(NAMES + CLOCKS + CONDITIONS)[: self.rng.randint(0, 5)]
        await self.law.check_suggestions(self.pick(PLAYERS), *self.pick(SUGGESTING), typed)

    async def look_around(self):
        """Have the readers ask for all that sums a campaign up."""
        for command in ("party", "recap"):
            await self.law.play_shared(Typed(self.pick(PLAYERS), command), 0)
        for who in PLAYERS:
            for command in ("history", "pending", "character export"):
                await self.law.play_shared(Typed(who, command), 0)

    async def look_at(self, character):
        """Have a reader, who is their player if they can be, read up on someone who has just been given a secret."""
        own = [who for who in PLAYERS if self.full.people[who].id == character.player]
        who, named = self.pick(own or PLAYERS), self.named(character)
        await self.law.play_shared(Typed(who, "sheet", named | {"private": True}), 0)
        await self.law.play_shared(Typed(who, "history", named), 0)

    async def hidden_npc(self):
        characters = self.full.state.characters
        cast = [each for id_, each in characters.items() if id_ in self.law.secrets and each.hidden]
        c = moves.Chooser(self.rng, self.full, cast)
        c.anyone = c.gm
        if not cast or c.chance(0.15):
            name = self.pick(NAMES)  # Boxes would write its kind, which a visible namesake would then take after.
            npc = {"name": name, "hidden": True} | ({"boxes": 2} if name == "Ghoul" else {})
            await self.secretly(Typed(c.gm, "gm npc", npc, self.pick([Place.TABLE, Place.TABLE, Place.THREAD])))
        elif c.chance(0.25) and (buttons := self.buttons_on_hidden_npcs(c.gm)):
            await self.secretly(self.pick(buttons[-8:]))
        else:
            step = await self.secretly(self.on_a_hidden_npc(c))
            if step.move.command == "character delete" and step.reply.labels:
                await self.secretly(Press(c.gm, step.drawn[0], "Delete for good"))

    def on_a_hidden_npc(self, c):
        # Starting a turn ends the open one, which is something that a secret may do to a visible character.
        shared = (each for id_, each in self.full.state.characters.items() if id_ not in self.law.secrets)
        barred = {"gm reveal", "gm assign", "gm scene start", "turn end"}
        barred |= {"turn start"} if any(each.turn_in for each in shared) else set()
        while (move := c.draw(dict.fromkeys(ON_A_HIDDEN_NPC, 1))).command in barred or "character" not in move.options:
            pass
        options = {key: value for key, value in move.options.items() if key != "target"}  # A foe may be visible.
        return replace(move, options=options | {"character": f"{self.pick(c.cast).name} · hidden"})

    def buttons_on_hidden_npcs(self, who):
        """List the buttons that commands on them posted. A menu of foes could reach a visible character."""
        shared = set(self.law.twins.values())
        return [
            Press(who, copy, label)
            for copy in self.full.within_reach(who)
            if copy.owner and copy.step not in shared and "· hidden" in str(self.full.steps[copy.step].move)
            for label, (control, _) in controls.labels(copy.components).items()
            if control["type"] == controls.BUTTON
            and not label.startswith(("Next", "Save", "Reveal", "View as", *ABOUT_ANYONE))
        ]

    async def hidden_clock(self):
        state = self.full.state
        known = [({}, each) for id_, each in state.clocks.items() if id_ in self.law.secrets]
        known += [(self.named(owner), each) for owner in self.in_sight for each in owner.clocks]
        known = sorted((pair for pair in known if pair[1].hidden), key=lambda pair: pair[1].name)
        if not known or self.rng.random() < 0.4:
            whose = self.pick([{}, *map(self.named, self.in_sight[:3])])
            await self.gm("clock add", name=self.pick(CLOCKS), size=3, hidden=True, **whose)
            return
        whose, clock = self.pick(known)
        verb, options = self.pick([("tick", {}), ("tick", {}), ("remove", {}), ("edit", {"size": 5})])
        await self.gm(f"clock {verb}", name=f"{clock.name} · hidden", **whose, **options)

    async def notes(self):
        await self.gm("gm notes", text="The priest lies", **self.pick([{}, *map(self.named, self.in_sight)]))

    async def bestiary(self):
        await self.gm("gm npc", name=self.pick(["Ghoul", "Ambusher"]), count=0, force=self.rng.randint(1, 3))
        await self.law.check_suggestions(self.pick(PLAYERS), "gm npc", "name", "")

    async def condition(self):
        if self.in_sight:
            await self.secret_condition(self.pick(self.in_sight), Secret.GM)

    async def shared(self):
        if vesna := await self.confidant():
            await self.secret_condition(vesna, Secret.PLAYER)
            await self.secretly(Typed("cy", "pending"))

    async def secret_condition(self, who, secret):
        c = moves.Chooser(self.rng, self.full)
        held = [each for each in who.conditions if each.is_secret and each.name in CONDITIONS]
        if held and c.chance(0.4):
            verb = self.pick(["remove", "tick", "edit"])
            options = {"note": "slow"} if verb == "edit" else {}
            await self.gm(f"gm condition {verb}", name=self.pick(held).handle, **self.named(who), **options)
            return
        terms = c.some(0.4, turns=[1, 2], remind_after=[1], track=[2, 6], note=["nightshade"])
        # What a secret does to an NPC's rolls may show.
        name, penalty = (self.pick(CONDITIONS), "physical") if who.player else ("Poisoned", "none")
        await self.gm("gm condition add", name=name, secret=secret, penalty=penalty, **self.named(who), **terms)
        await self.look_at(who)

    async def private_roll(self):
        if (vesna := await self.confidant()) and self.rolls_unseen(vesna):
            options = {"approach": self.pick(list(Approach))}
            await self.secretly(Typed("cy", "roll", options | {"private": True}))
            await self.secretly(Typed("cy", "roll", options, Place.PRIVATE_THREAD))
            await self.look_at(vesna)

    async def private_scene(self):
        """Hold one in both evenings, since its cast is seen to be elsewhere. Only one has its name and its business."""
        if not (vesna := await self.confidant()):
            return
        inside = Place.PRIVATE_THREAD
        scene = self.full.state.scene_in(self.full.private_thread.id)
        if not scene or vesna.scene != scene.id:
            start = (
                Typed("gm", "gm scene start", {"name": each} | self.named(vesna), inside) for each in ("Vault", "Yard")
            )
            await self.law.play_apart(*start)
        elif self.rng.random() < 0.15:
            await self.end_the_scene()
            return
        if not self.full.state.scene_in(self.full.private_thread.id):
            return
        business = [
            Typed("gm", "gm npc", {"name": self.pick(["Warden", "Mirabel", "Rat 2"])}, inside),
            Typed("gm", "clock add", {"name": self.pick(CLOCKS), "size": 4}, inside),
            Typed("gm", "gm call", self.named(vesna) | {"note": "the lock"}, inside),
            Typed("gm", "gm chase", self.named(vesna) | {"against": "the wardens"}, inside),
            Typed("cy", "roll", {"approach": "guile"}, inside),
        ]
        running = {id_ for each in self.full.state.chases.values() if not each.ended for id_ in each.runners}
        for move in self.rng.sample(business, 3):
            if move.command == "gm chase" and vesna.actions:  # They would lapse, which her sheet shows.
                continue
            if move.command in ("gm npc", "clock add") or (self.rolls_unseen(vesna) and vesna.id not in running):
                step = await self.secretly(move)
                chases = [each for each in step.posted if "End it (GM)" in controls.labels(each.components)]
                if chases:  # Nobody runs in two, so it would keep a GM from starting one that the table sees.
                    await self.law.play_shared(Typed(self.pick(PLAYERS), self.pick(["party", "recap", "pending"])), 0)
                    await self.secretly(Press("gm", chases[-1], "End it (GM)"))

    async def end_the_scene(self):
        end = Typed("gm", "gm scene end", place=Place.PRIVATE_THREAD)
        await self.law.play_apart(end, end)

    async def veil(self):
        """Bring in a veiled foe with other numbers in each evening, and take it away before its looks would differ."""
        wraith, is_extra = {"character": "Wraith"}, self.rng.random() < 0.5

        async def apart(command, in_full, in_bare, face=None, **both):
            pair = (Typed("gm", command, both | each) for each in (in_full, in_bare))
            return await self.law.play_apart(*pair, face=face)

        numbers = [{"force": force, "boxes": boxes * is_extra} for force, boxes in [(3, 8), (2, 6)]]
        await apart("gm npc", *numbers, name="Wraith", veiled=True)
        await apart("gm harm", {}, {}, type="physical", amount=2, **wraith)
        if not is_extra:
            await apart("gm mark", {"box": "fatigue"}, {"box": "fog"}, **wraith)
        await apart("roll", {}, {}, face=4, approach="force", **wraith)
        await self.gm("character edit", guile=3, **wraith)
        for command in ("sheet", "history"):
            await self.law.play_shared(Typed(self.pick(PLAYERS), command, wraith), 0)
        asked = await apart("character delete", {}, {}, **wraith)
        await self.law.play_apart(*(Press("gm", each.drawn[0], "Delete for good") for each in asked))

    async def change_of_player(self):
        """Hand Cy's character to a reader, once the secrets that Cy shared are only history."""
        if not (vesna := await self.confidant()):
            return
        await self.shared()
        if self.full.state.scene_in(self.full.private_thread.id):
            await self.end_the_scene()
        twin = next(each for each in self.law.bare.state.characters.values() if each.name == vesna.name)
        for held in self.full.state.characters[vesna.id].conditions:
            if held.is_secret and held.name in CONDITIONS and held.handle not in [e.handle for e in twin.conditions]:
                await self.gm("gm condition remove", name=held.handle, **self.named(vesna))
        who = self.pick(PLAYERS)
        await self.law.play_shared(Typed("gm", "gm assign", self.named(vesna) | {"player": who}), 0)
        for command in ("history", "character export"):
            await self.law.play_shared(Typed(who, command, self.named(vesna)), 0)

    async def character_file(self):
        """Have a GM export someone, secrets and all, and import them under another name."""
        if self.in_sight:
            export = Typed("gm", "character export", self.named(self.pick(self.in_sight)))
            await self.through_a_file(export, "character import", name=f"Echo {len(self.full.steps)}")

    async def campaign_file(self):
        """Go on in a new campaign, which each evening makes from its own export."""
        await self.through_a_file(Typed("gm", "campaign export"), "campaign import", into="A new campaign")

    async def through_a_file(self, export, command, **options):
        steps = await self.law.play_apart(export, export)
        if all(step.reply.messages[0].attachments for step in steps):
            files = [{"file": ("file.json", await step.reply.file())} for step in steps]
            await self.law.play_apart(*(Typed("gm", command, options | file) for file in files))

    @property
    def in_sight(self):
        """Those in play whom both evenings show in full, the players' characters first."""
        shared = (each for id_, each in self.full.state.characters.items() if id_ not in self.law.secrets)
        found = (each for each in shared if not (each.hidden or each.veiled or each.retired))
        return sorted(found, key=lambda each: (not each.player, each.name))

    async def confidant(self):
        """Give Cy's character, who is made anew if need be."""
        cy = self.full.people["cy"].id
        if cy not in self.full.state.active:
            await self.law.play_shared(Typed("cy", "character create", {"name": f"Vesna {len(self.full.steps)}"}), 0)
        return self.full.state.active.get(cy)

    def rolls_unseen(self, character):
        """Tell whether a roll would leave a sheet as it is, and answer nothing that the table saw asked."""
        scene = self.full.state.scene_in(self.full.private_thread.id)
        return all(
            q.ask is Ask.REMINDER or (q.ask is Ask.CALL and scene and q.scene == scene.id) for q in character.questions
        )

    def named(self, character):
        has_namesake = sum(each.name == character.name for each in self.full.state.characters.values()) > 1
        return {"character": character.name + " · visible" * has_namesake}

    async def gm(self, command, **options):
        return await self.secretly(Typed("gm", command, options))

    async def secretly(self, move):
        return await self.law.play_secret(move, self.rng.random())
