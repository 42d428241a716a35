"""A seeded state machine that plays random sequences of every action."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from bot.dispatch import replies
from bot.engine.conditions import Terms
from bot.engine.errors import RefusedError
from bot.engine.restrained import Struggle
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Ask, Box, Harm, Lasts, Response, Spend, Tier
from bot.play import answers, characters, conditions, harm, rolling, scenes, turns, undo
from bot.play.game import Game
from bot.play.lookup.held import labels
from bot.play.state.listing import listing_of
from bot.play.state.records import Shortlist
from bot.play.views import waiting
from bot.store.database import open_database
from bot.store.formats import character_file
from bot.ui import gathered
from bot.ui.posts import Post
from cogs import pages
from tests.allowed import check_campaign
from tests.direct import GM, Direct
from tests.sheets import RULES, LoadedDice

LONG_NAME, SECRET = "_" * 64, "Shade"
ONE = st.sampled_from(["Mira", "Mira", LONG_NAME, SECRET])
SOME = ONE | st.sampled_from(["party", f"Mira, {SECRET}"])
NOTE = st.sampled_from(["", "arm", "*" * 300])
CONDITION = st.sampled_from([*(entry.name for entry in RULES.conditions), "Cursed", "*" * 64])
APPROACH = st.sampled_from(Approach)
ATTEMPT = st.builds(Attempt, st.sampled_from(Action), st.integers(-2, 3), st.integers(0, 3))
TERMS = st.builds(
    Terms,
    tier=st.sampled_from([None, None, Tier.MINOR, Tier.MAJOR, Tier.LASTING]),
    note=st.none() | NOTE,
    penalty=st.none() | st.tuples(APPROACH),
    lasts=st.sampled_from([None, None, None, *Lasts]),
    turns=st.sampled_from([None, None, 1, 2]),
    track=st.none() | st.integers(0, 3),
    remind_after=st.none() | st.integers(0, 2),
)
CHOICES = {
    Ask.PANIC: list(Response),
    Ask.STRESS: ["fatigue", "fog"],
    Ask.RESIST: ["take", "force", "guile"],
    Ask.REMINDER: ["escalate", "keep", "clear"],
    Ask.CALL: list(Approach),
    Ask.FIGHT: ["force", "discipline"],
    Ask.FREEZE: ["roll", "done"],
    Ask.FLIGHT: [answers.CHASE, answers.NO_CHASE],
}


def check_limits(card):
    arguments = Post(card).as_message()
    assert len(card.text or "") <= 2000
    if embed := card.embed:
        assert (len(embed.title or "") <= 256, len(embed.description or "") <= 4096, len(embed) <= 6000) == (True,) * 3
    rows = arguments["view"].to_components() if card.items else []
    items = [item for row in rows for item in row["components"]]
    assert len(rows) <= 5
    assert len({item["custom_id"] for item in items}) == len(items)
    assert all(len(item["custom_id"]) <= 100 and len(item.get("label", "")) <= 80 for item in items)
    assert card.private or SECRET not in f"{card.text}{embed and embed.to_dict()}{items}"


def sheets_and_party(table):
    return [pages.party(table), *(pages.sheet(table, id_, private=False) for id_ in table.characters)]


def cards_after(table, report):
    """Draw an action's reply, its prompts, and the GM's list with each item chosen in turn."""
    found = waiting.items(table, Shortlist())
    return [
        *replies.summarise(report, "Gwen"),
        *replies.with_cards(table, report, "Gwen", pressed=False, in_reach=True),
        *(replace(gathered.draw_prompt(table.id, each), private=each.character.hidden) for each in report.prompts),
        *(replies.what_waits(table, Shortlist(), item.id) for item in found),
        pages.screen(table),
    ]


class Play(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        folder = self.stack.enter_context(tempfile.TemporaryDirectory())
        database = self.runner.run(self.stack.enter_async_context(open_database(Path(folder, "play.db"))))
        self.direct = Direct(Game(database, RULES, LoadedDice()))
        self.states = [{}]
        self.exported = []  # Most steps leave most sheets as they were, and an export is slow to read.
        self.act(characters.create, "Mira", {Approach.FINESSE: 3})
        self.act(characters.create, LONG_NAME, {})
        self.act(characters.create_npcs, SECRET, 1, {}, hidden=True)
        self.act(characters.assign, "Mira", 2)

    def act(self, use_case, *args, **options):
        """Play an action as the GM, and check that what was in memory is what loads back."""
        seen, tables = [], []

        def play(table):
            use_case(table, *args, **options)
            table.characters.read_all()
            tables.append(table)

        async def run():
            try:
                report = await self.direct.act(GM, play)
            except RefusedError:
                seen[:] = [self.states[-1]]
            else:
                [played] = tables  # The game adds to a use case's changes before it saves them.
                seen[:] = [dict(played.characters)]
                self.states[-1:] = [] if use_case is undo.undo else [self.states[-1], seen[0]]
                for card in await self.direct.game.view(played.caller, lambda table: cards_after(table, report)):
                    check_limits(card)
            table = await self.direct.look()
            assert table.characters == seen[0] == self.states[-1]
            assert table.index == {id_: listing_of(each) for id_, each in table.characters.items()}
            for card in await self.direct.game.view(table.caller, sheets_and_party):
                check_limits(card)

        self.runner.run(run())

    def cast(self):
        """Ids are random, so a seeded run picks from the characters in order of name."""
        return sorted(self.states[-1].values(), key=lambda character: character.name)

    def questions(self):
        return [question for character in self.cast() for question in character.questions]

    def holdings(self):
        return [(each.id, label) for each in self.cast() for label in labels(each)]

    @staticmethod
    def pick(data, options):
        return options[data.draw(st.integers(0, len(options) - 1))]

    @rule(
        who=SOME,
        blow=st.builds(Blow, st.sampled_from(Harm), st.integers(1, 9), NOTE, NOTE, st.none() | APPROACH),
        resistible=st.booleans(),
    )
    def give_harm(self, who, blow, resistible):
        self.act(harm.give, who, blow, resistible=resistible)

    @rule(
        who=SOME,
        box=st.sampled_from(Box),
        marks=st.none() | st.integers(0, 4),
        use_case=st.sampled_from([harm.heal, harm.mark]),
    )
    def heal_or_mark(self, who, box, marks, use_case):
        self.act(use_case, who, box, marks)

    @rule(who=SOME, approach=APPROACH, attempt=ATTEMPT, note=st.none() | NOTE)
    def roll_or_call(self, who, approach, attempt, note):
        if note is None:
            self.act(rolling.roll, who, approach, attempt)
        else:
            self.act(rolling.call, who, approach, attempt, note)

    @precondition(questions)
    @rule(data=st.data())
    def answer(self, data):
        question = self.pick(data, self.questions())
        if question.ask is Ask.DESCRIBE:
            self.act(answers.describe, question.id, 0, answers.Description("deep", Approach.FORCE, 1))
        else:
            self.act(
                answers.answer,
                question.id,
                question.step,
                data.draw(st.sampled_from([*CHOICES[question.ask], "dismiss"])),
            )

    @rule(who=SOME, name=CONDITION, terms=TERMS | st.just(Terms()))
    def add_condition(self, who, name, terms):
        self.act(conditions.add, who, name, terms)

    @precondition(holdings)
    @rule(data=st.data(), terms=TERMS, other=st.none() | CONDITION)
    def change_condition(self, data, terms, other):
        who, label = self.pick(data, self.holdings())
        everything = ", ".join(name for id_, name in self.holdings() if id_ == who)
        changes = [
            (conditions.remove, label),
            (conditions.edit, label, terms),
            (conditions.tick, label, 1),
            (conditions.upgrade, label, other),
            (conditions.downgrade, label, other),
            (conditions.combine, everything, other or "Injured", None),
        ]
        use_case, *rest = self.pick(data, changes)
        self.act(use_case, who, *rest)

    @rule(
        who=ONE,
        use_case=st.sampled_from(
            [
                harm.ask_panic,
                turns.start_turn,
                turns.end_turn,
                scenes.end_scene,
                scenes.breather,
                conditions.restrain,
                conditions.loosen,
            ]
        ),
    )
    def story(self, who, use_case):
        self.act(use_case, who)

    @rule(who=ONE, use_case=st.sampled_from([characters.retire, characters.use, characters.use]))
    def retire_or_return(self, who, use_case):
        self.act(use_case, who)

    @rule(
        who=ONE,
        impact=st.none() | st.integers(0, 5),
        struggle=st.builds(Struggle, st.sampled_from(Spend), st.booleans()),
    )
    def break_free(self, who, impact, struggle):
        self.act(
            conditions.break_free, who, impact, None if impact is not None else Approach.FORCE, Attempt(), struggle
        )

    @rule(who=ONE, actions=st.integers(0, 3), box=st.sampled_from([Box.EXHAUSTED, Box.PANICKED]))
    def downtime(self, who, actions, box):
        self.act(scenes.open_downtime, None, actions)
        self.act(scenes.rest, who, None)
        self.act(scenes.recover, who, box)

    @precondition(lambda self: len(self.states) > 5)
    @rule()
    def take_back(self):
        self.act(undo.undo, None)

    @invariant()
    def the_state_is_one_that_the_rules_allow_and_survives_an_export(self):
        check_campaign(self.states[-1].values(), RULES)
        for character in [each for each in self.states[-1].values() if each not in self.exported]:
            self.exported.append(character)
            exported = character_file.write(character, RULES)
            imported = character_file.sheet_from_file(character_file.parse(exported), RULES)
            assert (
                character_file.write(replace(imported, player=character.player, hidden=character.hidden), RULES)
                == exported
            )

    def teardown(self):
        try:
            for _ in self.states[1:]:
                self.act(undo.undo, None)
            assert self.states == [{}]
        finally:
            self.runner.run(self.stack.aclose())
            self.runner.close()


TestPlay = Play.TestCase
TestPlay.settings = settings(max_examples=8, stateful_step_count=40)
