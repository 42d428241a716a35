"""Law 4: what is exported imports the same, into an empty campaign."""

import re
from dataclasses import asdict, replace

from bot.engine import words
from bot.engine.terms import Ask, Response, Tier
from bot.play.caller import Caller
from bot.play.views import recap
from bot.ui.recap import journal
from tests.laws import knowing
from tests.laws.evening import GMS, state_of


class RoundTrip:
    def __init__(self, evening, elsewhere):
        self.evening, self.elsewhere = evening, elsewhere

    async def check(self, step):
        if step.move.command == "campaign export":
            await self.check_campaign(step)
        elif step.move.command == "character export" and step.reply.messages[0].attachments:
            await self.check_character(step)

    async def check_campaign(self, step):
        gm, file = self.elsewhere.gm, await step.reply.file()
        left = ["history", "GMs", "channels", "turns", *["Chases"] * step.after.rules.has_track]
        assert all(word in step.reply for word in left), "what stays behind is unsaid"
        imported = await gm("campaign import", file=("campaign.json", file))
        assert "is imported" in imported, f"its own export was refused: {imported}"
        there, again = await state_of(self.elsewhere), await (await gm("campaign export")).file()
        await self.check_story()
        await self.empty()
        assert (there.name, there.rules) == (step.after.name, step.after.rules), "the name or the rules differ"
        assert clocks(there) == clocks(step.after), "the campaign's clocks differ"
        assert there.notes == step.after.notes, "the campaign's notes differ"
        assert len(there.bestiary) == len(step.after.bestiary), "the bestiary differs"
        assert len(there.characters) == len(step.after.characters), "the characters differ"
        for part in (cast, bestiary):
            here, arrived = part(step.after), part(there)
            for key, sheets in here.items():
                assert key in arrived, f"{key} did not arrive"
                if len(sheets) == 1:  # Secret namesakes, who all go as hidden, are numbered apart.
                    check_same(sheets[0], arrived[key][0])
        assert again == file, "the second export differs"

    async def check_story(self):
        """Each reader's Journal has the same scenes in both servers."""

        def scenes(table):
            text = journal(recap.story(table, 0, table.viewer)).decode().partition("## Where things stand")[0]
            return re.sub(r"(?m)^\*[^*\n]*\*$|^## (A|This) scene$", "", text)  # An open scene goes as an ended one.

        game = self.elsewhere.simulation.game
        for who, person in self.evening.people.items():
            reader = Caller(action=0, at=0, server=0, channel=1, parent=1, user=person.id, has_gm_role=who in GMS)
            here, there = [
                await game.view(replace(reader, server=each.guild.id), scenes)
                for each in (self.evening.server, self.elsewhere)
            ]
            assert here == there, f"{who}'s Journal was\n{here}\nand is\n{there}"

    async def check_character(self, step):
        if "whose house rules have" in step.reply:
            return
        gm, sent = self.elsewhere.gm, await step.reply.json()
        imported = await gm("character import", file=("character.json", await step.reply.file()))
        assert "is imported" in imported, f"its own export was refused: {imported}"
        there = await state_of(self.elsewhere)
        await self.empty()
        [(key, [arrived])] = cast(there).items()
        assert key[0] == sent["name"]
        known = {id_: knowing.sheet_for(step.after, step.user, each) for id_, each in step.after.characters.items()}
        if len(sheets := cast(replace(step.after, characters=known))[key]) == 1:
            check_same(sheets[0], arrived, but=("player", "active", "entry", "penalty"))  # Other rules apply there.

    async def empty(self):
        await self.elsewhere.gm.press(await self.elsewhere.gm("campaign delete"), "Delete for good")


def check_same(sent, arrived, but=()):
    for key, value in sent.items():
        same = key.endswith(but) or value == arrived[key]
        assert same, f"{sent['name']}'s {key} left as {value}, and came as {arrived[key]}"


def clocks(state):
    found = (as_filed(state, each) for each in state.clocks.values())
    return sorted((each.name.rstrip(" 0123456789"), each.size, each.ticks, each.hidden) for each in found)


def as_filed(state, thing):
    """A private scene's NPCs and clocks go as hidden."""
    return replace(thing, id=0, hidden=knowing.is_secret(state, thing), made_in=0)


def bestiary(state):
    return {each.name: [portable(each, state)] for each in state.bestiary.values()}


def cast(state):
    found = {}
    for each in state.characters.values():
        sheet = portable(each, state) | {"active": each in state.active.values()}
        found.setdefault((each.name, sheet["hidden"]), []).append(sheet)
    return found


def portable(character, state):
    """Give every field of a sheet, less its ids and what belongs to a turn, a scene or the history."""
    character, rules = as_filed(state, character), state.rules
    travels = (q for q in character.questions if not (q.ask is Ask.CALL and knowing.is_private(state, q.scene)))
    travels = (words.without(q, words.texts_in(q)) if knowing.is_private(state, q.scene) else q for q in travels)
    character = replace(character, questions=tuple(travels), ignored=())
    character = words.noted(character, character, 0)
    held = sorted(character.conditions, key=lambda each: each.tier is Tier.PERMANENT)
    place = {0: 0} | {each.id: at for at, each in enumerate(held, 1)}
    of_a_turn = {"counting": False, "new_duration": False, "new_reminder": False}
    questions = [
        replace(each, id=0, cause=0, step=0, scene=0, condition=place[each.condition], mark=place[each.mark])
        for each in sorted(character.questions, key=lambda each: each.ask if each.ask in list(Response) else "")
    ]
    conditions = [
        replace(each, id=0, entry=each.entry_in(rules), penalty=each.penalty_in(rules), **of_a_turn) for each in held
    ]
    of_a_card = {"turn": 0, "downtime": 0, "rested": False}
    of_a_scene = {"turn_in": None, "scene": 0, "round": 0, "since": None, "last_lost": 0}
    of_a_scene |= {
        "last_secret_lost": 0,
        "words": {text for text, at in character.words if knowing.is_private(state, at)},
    }
    clocks = tuple(
        replace(each, id=0, made_in=not each.hidden and knowing.is_private(state, each.made_in))
        if character.player
        else as_filed(state, each)
        for each in character.clocks
    )
    sheet = asdict(replace(character, id=0, chosen=0, former_player=None, clocks=clocks, **of_a_card, **of_a_scene))
    listed = {"condition": conditions, "question": questions}
    fields = {
        f"{kind} {at} {key}": value
        for kind, things in listed.items()
        for at, each in enumerate(things, 1)
        for key, value in asdict(each).items()
    }
    return sheet | {"conditions": [each.name for each in held], "questions": [each.ask for each in questions]} | fields
