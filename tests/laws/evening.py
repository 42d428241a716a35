"""One server's evening: it plays a move, and records all that a law needs to judge it."""

import copy
import random
from dataclasses import dataclass, field
from enum import StrEnum

import simcord

from bot.engine.names import fold
from bot.engine.rules import HouseRules, Rules
from bot.play.state.subjects import BESTIARY, CAMPAIGN_NOTES, CHASE, CLOCK, ONLY, RECAP_OF_SCENE, SCENE, WITNESS
from bot.store import history
from tests.evening import locked_channel, thread
from tests.laws import controls
from tests.simulated import Seen

GMS, PLAYERS = ("gm", "other_gm"), ("ana", "ben")
_KINDS = (CLOCK, SCENE, CHASE, RECAP_OF_SCENE, BESTIARY, CAMPAIGN_NOTES, WITNESS)


class Place(StrEnum):
    TABLE = "channel"
    THREAD = "thread"
    PRIVATE_THREAD = "private thread"


@dataclass(frozen=True)
class Typed:
    """A command. It holds nothing of one server, so two evenings can play it."""

    who: str
    command: str
    options: dict = field(default_factory=dict)
    place: Place = Place.TABLE

    def __str__(self):
        shown = {key: value[0] if key == "file" else str(value) for key, value in self.options.items()}
        return f"{self.who} in the {self.place}: /{self.command} {shown}"


@dataclass(frozen=True)
class Copy:
    """A message as someone's client once showed it."""

    message: simcord.ResponseMessage
    components: list
    text: str
    owner: str | None  # Who alone can see it.
    step: int
    is_new: bool  # It was posted in that step, and not edited.
    place: Place

    @property
    def pinged(self):
        return Seen([self.message]).pinged


@dataclass(frozen=True)
class Press:
    """A button, or a choice from a menu, with any form that it opens."""

    who: str
    copy: Copy
    label: str
    left_open: bool = False  # Its form is not filled in until a `Submit`.
    command = None

    @property
    def place(self):
        return self.copy.place

    def __str__(self):
        return f"{self.who}: [{self.label}] from step {self.copy.step}, {self.copy.text[:60]!r}"


@dataclass(frozen=True)
class Submit(Press):
    """A form that the same press left open in an earlier step."""

    opened_in: int = 0

    def __str__(self):
        return f"{super().__str__()}, in the form left open at step {self.opened_in}"


@dataclass(frozen=True)
class State:
    id: int
    name: str
    house: HouseRules
    rules: Rules
    characters: dict
    history: list  # Newest first.
    standing: set  # The actions that can be undone, even those whose words went with a deleted character.
    keys: dict  # The card that each question is on.
    copies: dict  # The card that each followed message shows.
    clocks: dict  # The campaign's own.
    scenes: dict
    chases: dict
    recaps: dict
    bestiary: dict
    notes: str  # On the campaign.
    witnesses: set  # A scene and a player, for each who has been in its cast.
    gms: set
    undone_scenes: tuple  # The private ones whose start was undone.
    every_scene: dict  # With those of unnamed play in a private place.

    def scene_of(self, character):
        scene = self.scenes.get(character.scene)
        return scene if scene and scene.is_open else None

    def scene_in(self, channel):
        return next((each for each in self.scenes.values() if each.is_open and each.channel == channel), None)

    def cast(self, channel):
        here = self.scene_in(channel)
        return [each for each in self.characters.values() if not each.retired and self.scene_of(each) == here]

    @property
    def active(self):
        """Each player's active character: the one chosen last, and of two that tie, the last by name."""
        ranked = sorted(self.characters.values(), key=lambda each: (each.chosen, fold(each.name)))
        return {each.player: each for each in ranked if each.player and not each.retired}

    @property
    def subjects(self):
        things = self.characters | self.clocks | self.scenes | self.chases | self.bestiary
        return {"name": self.name, "house": self.house, "notes": self.notes, **things}


@dataclass(frozen=True)
class Step:
    number: int
    move: Typed | Press
    user: int
    channel: int
    before: State
    after: State
    reply: Seen
    forms: list
    drawn: list[Copy]  # Each message that was posted or edited.

    @property
    def changed(self):
        """Each subject that differs, with what it was and what it is."""
        old, new = self.before.subjects, self.after.subjects
        return {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}

    @property
    def logged(self):
        known = {(row.id, row.action) for row in self.before.history}
        return [row for row in self.after.history if (row.id, row.action) not in known]

    @property
    def posted(self):
        return [each for each in self.drawn if each.is_new]

    @property
    def text(self):
        return "\n".join(each.text for each in self.drawn)


class Evening:
    def __init__(self, server, *, locked=False):
        self.server = server
        other_gm = server.person("Gil", server.gm_role)
        self.people = {"gm": server.gm, "other_gm": other_gm, "ana": server.ana, "ben": server.ben}
        self.people["cy"] = server.person("Cy")
        self.gm_ids = {server.gm.id, other_gm.id, server.gm_role.id}
        self.thread = thread(server, "aside")
        self.private_thread = (
            locked_channel(server, *self.people.values()) if locked else private_thread(server, self.people.values())
        )
        self.channels = dict(zip(Place, (server.channel, self.thread, self.private_thread), strict=True))
        self.steps, self.copies, self.open_forms = [], [], {}
        self.state = None
        self._shown, self._owners = {}, {}

    @classmethod
    async def start(cls, simulation, *, locked=False):
        """With `locked`, a channel that @everyone cannot view stands in for the private thread."""
        evening = cls(await simulation.add_server(), locked=locked)
        await evening.server.env.settle()
        evening.state = await state_of(evening.server, evening.gm_ids)
        return evening

    async def play(self, move, seed, unfilled=(), face=None):
        """Play a move. The seed settles its dice, unless all show one `face`, and what goes into any form."""
        person, rng = self.people[move.who].in_channel(self.channel_of(move)), random.Random(seed)
        self.server.simulation.dice.load(*(face or rng.randint(1, 6) for _ in range(40)))
        if isinstance(move, Typed):
            people = {key: self.people[who].actor for key, who in move.options.items() if key == "player"}
            replies = [await person(move.command, **move.options | people)]
        elif isinstance(move, Submit):
            replies = [self.open_forms.pop(move.opened_in)]
        else:
            replies = [await controls.use(person, move.copy, move.label)]
        if getattr(move, "left_open", False) and replies[-1].result.modal:
            self.open_forms[len(self.steps)] = replies[-1]
        while replies[-1].result.modal and len(self.steps) not in self.open_forms:
            replies.append(await controls.fill(person, replies[-1], rng, unfilled))
        await self._let_edits_settle()
        before, self.state = self.state, await state_of(self.server, self.gm_ids)
        forms = [reply.result.modal for reply in replies[:-1]]
        drawn = self._drawn(move.who)
        step = Step(len(self.steps), move, person.id, person.channel.id, before, self.state, replies[-1], forms, drawn)
        self.steps.append(step)
        self.copies += [each for each in step.drawn if controls.labels(each.components)]
        return step

    async def read_on(self, step):
        """Give the pages of any reply that was too long for its message. Reading them is no step of the evening."""
        person, pages = self.people[step.move.who], []
        for each in step.posted:
            if "Read it all" in controls.labels(each.components):
                seen = await controls.use(person, each, "Read it all")
                pages.append(seen.text)
                while "Next" in seen.labels:
                    seen = await person.press(seen, "Next")
                    pages.append(seen.text)
                self._drawn(step.move.who)
        return "\n".join(pages)

    def channel_of(self, move):
        return self.channels[move.place]

    def within_reach(self, who):
        """List every copy with a control that someone has been shown, oldest first."""
        there = self.messages
        return [each for each in self.copies if each.owner in (None, who) and each.message.id in there]

    def transcript(self, last=12):
        return "\n".join(f"{step.number} {step.move}\n      {step.reply.text[:500]!r}" for step in self.steps[-last:])

    @property
    def messages(self):
        stored = self.server.env.backend.messages
        return {id_: message for each in self.channels.values() for id_, message in stored.get(each.id, {}).items()}

    async def _let_edits_settle(self):
        """Wait for the edits that follow in the background. They are paced, so many take longer."""
        query = "SELECT 1 FROM copies WHERE behind > 0"
        for _ in range(5):
            await self.server.env.advance_time(3)
            if not await self.server.simulation.game.database.read(lambda db: db.execute(query).fetchone()):
                return

    def _drawn(self, who):
        drawn = []
        for id_, stored in self.messages.items():
            if id_ not in self._shown or self._shown[id_] != stored.edited_timestamp:
                is_new = id_ not in self._shown
                self._shown[id_] = stored.edited_timestamp
                message = simcord.ResponseMessage(self.server.env, stored)
                owner = self._owners.setdefault(id_, who if message.ephemeral else None)
                components = copy.deepcopy(stored.components)
                text = Seen([message]).text
                [place] = (place for place, each in self.channels.items() if each.id == stored.channel_id)
                drawn.append(Copy(message, components, text, owner, len(self.steps), is_new, place))
        return drawn


def private_thread(server, people):
    made, backend = thread(server, "cellar", private=True), server.env.backend
    for id_ in (backend.bot_user.id, *(each.id for each in people)):
        backend.add_thread_member(made.id, id_)
    return made


async def state_of(server, gms=()):
    table = await server.stored()

    def read(db):
        rows = history.page(db, table.id, character=None, player=None, skip=0, count=-1)
        kinds = db.execute("SELECT action, kind FROM history WHERE campaign_id = ? AND NOT undone", (table.id,))
        standing = {action for action, kind in kinds if kind in history.UNDOABLE}
        copies = dict(db.execute("SELECT message_id, card FROM copies WHERE campaign_id = ?", (table.id,)))
        return rows, standing, copies

    rows, standing, copies = await server.simulation.game.database.read(read)
    keys = {
        question.id: table.key_of(each, question) for each in table.characters.values() for question in each.questions
    }
    clocks, scenes, chases, recaps, bestiary, notes, witnesses = await server.simulation.game.view(
        table.caller, lambda table: [dict(table.subjects(kind)) for kind in _KINDS]
    )
    return State(
        id=table.id,
        name=table.name,
        house=table.house,
        rules=table.rules,
        characters=dict(table.characters),
        history=rows,
        standing=standing,
        keys=keys,
        copies=copies,
        clocks=clocks,
        scenes={id_: each for id_, each in scenes.items() if each.name},
        chases=chases,
        recaps=recaps,
        bestiary=bestiary,
        notes=notes[ONLY].text if notes else "",
        witnesses={(each.scene, each.player) for each in witnesses.values()},
        gms=set(gms),
        undone_scenes=table.campaign.undone_scenes,
        every_scene=scenes,
    )
