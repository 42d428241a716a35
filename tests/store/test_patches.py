from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bot.engine.rules import HouseRules
from bot.engine.sheet import Blow, Character, Condition, Project, Question
from bot.engine.terms import Approach, Ask, Box, Harm, Tier
from bot.store import history
from bot.store.campaigns import to_json
from tests.sheets import RULES, mira

# Few values, so that two states often share parts.
few, words = st.integers(0, 2), st.sampled_from(["", "deep", '“[é]"\\'])
entries = st.sampled_from(RULES.conditions[:4])


def tuples(items):
    return st.lists(items, max_size=4).map(tuple)


conditions = st.builds(
    Condition,
    few,
    words,
    st.sampled_from(Tier),
    penalty=st.none() | tuples(st.sampled_from(Approach)),
    track=st.none() | st.builds(Project, few, few),
    entry=st.none() | entries,
)
questions = st.builds(
    Question,
    st.sampled_from(Ask),
    id=st.sampled_from([1, 2**63 - 1]),
    blow=st.none() | st.builds(Blow, st.sampled_from(Harm), few),
)
characters = st.builds(
    Character,
    st.just(1),
    words,
    st.dictionaries(st.sampled_from(Approach), few),
    player=st.none() | few,
    marks=st.dictionaries(st.sampled_from(Box), few),
    conditions=tuples(conditions),
    questions=tuples(questions),
)
house_rules = st.builds(HouseRules, st.dictionaries(words, few), tuples(entries), tuples(words))


@given(st.none() | characters, st.none() | characters)
def test_a_patch_leads_back_from_any_sheet_to_any_other(old, new):
    assert history.apply_patch(history.reverse_patch(old, new), new, Character) == old


@given(st.none() | house_rules, st.none() | house_rules)
def test_a_patch_leads_back_from_any_house_rules_to_any_others(old, new):
    assert history.apply_patch(history.reverse_patch(old, new), new, HouseRules) == old


@given(*[tuples(st.sampled_from(mira("", "Winded", "Shaken").conditions))] * 4)
def test_a_patch_leads_back_from_a_change_in_the_middle_of_a_list(start, was, now, end):
    old, new = (replace(mira(), conditions=start + middle + end) for middle in (was, now))
    assert history.apply_patch(history.reverse_patch(old, new), new, Character) == old


def test_a_field_that_was_added_later_counts_in_a_fingerprint_once_it_is_set():
    assert history.fingerprint(replace(mira(), last_lost=1)) != history.fingerprint(mira())


@given(characters, st.none() | characters)
def test_a_whole_sheet_as_release_1_logged_it_is_a_patch_too(old, new):
    assert history.apply_patch(to_json(old), new, Character) == old
