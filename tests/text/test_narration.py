"""Every kind of event has words."""

from dataclasses import fields, replace

import pytest

from bot.engine import events as ev
from bot.engine.audience import GMS, Audience
from bot.engine.chases import Chase
from bot.engine.dice import Pool, Throw
from bot.engine.plain_dice import Total, parse
from bot.engine.rules import Rules
from bot.engine.sheet import Attempt, Blow, Character, Clock, Condition, Extra, Project, Question
from bot.engine.terms import Approach, Ask, Box, Harm, Look, Response, Result, Side, Spend, Tier
from bot.text import deeds, narration
from tests.sheets import RULES

HELD = Condition(1, "Soaked", Tier.MAJOR, note="to the skin", track=Project(length=4, ticks=1))
SAMPLES = {
    int: 2,
    bool: False,
    str: "words",
    tuple[str, ...]: ("words",),
    tuple[tuple[int, str], ...]: ((2, "Impact"),),
    tuple[Approach, ...]: (Approach.FORCE,),
    tuple[Condition, ...]: (HELD,),
    Approach: Approach.FORCE,
    Approach | None: Approach.FORCE,
    Attempt: Attempt(),
    Audience: GMS,
    Blow | None: Blow(Harm.PHYSICAL, 1),
    Box: Box.FOG,
    Character: Character(1, "Ghoul", dict.fromkeys(Approach, 1)),
    Character | None: None,
    Chase: Chase(1, 1, 6, ()),
    Clock: Clock(1, "Alarm", 4),
    Condition: HELD,
    Condition | None: HELD,
    Extra: Extra(3, 1),
    Look: Look.HURT,
    Question: Question(Ask.PANIC),
    Response: Response.FIGHT,
    Result: Result.GOOD,
    Rules: RULES,
    Side | None: Side.PHYSICAL,
    Spend: Spend.LOOSEN,
    Throw: Throw(Pool(1, 0), (4,), ()),
    Total: Total(parse("1d8"), (5,), ()),
    ev.BuiltPool: ev.BuiltPool((ev.Source(1, "Force"),), ()),
}
KINDS = [
    kind
    for kind in vars(ev).values()
    if isinstance(kind, type)
    and issubclass(kind, ev.Event)
    and kind not in (ev.Event, ev.ConditionEvent, ev.ClockEvent)
]


def sample(kind):
    if kind is ev.RulesChanged:
        return kind(RULES, replace(RULES, conditions=RULES.conditions[1:]))
    return kind(*(SAMPLES[field.type] for field in fields(kind)))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_event_has_words(kind):
    if kind is ev.Resisted:  # It is told in the verdict of its roll.
        assert narration.tell(None, "Mira", "", [sample(ev.Rolled), ev.Resisted(2, 2)], RULES).verdict.endswith(
            "Mira takes all 2"
        )
    elif kind is ev.NeedsApproval:
        assert narration.tell(None, "Mira", "", [sample(kind), sample(ev.Rolled)], RULES).verdict.startswith("words")
    else:
        assert narration.tell(None, "", "", [sample(kind)], RULES).lines


@pytest.mark.parametrize(("about", "start"), [("Soaked", "New (to"), ("Dazed", "New: Soaked (to")])
def test_a_new_condition_is_named_only_if_the_headline_does_not_name_it(about, start):
    told = narration.tell(deeds.GAINS, "Mira", about, [ev.Gained(HELD)], RULES)
    assert told.lines[0].text == f"{start} the skin) · Major · track 1/4"
