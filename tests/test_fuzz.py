"""Every parser of our own gives a value or a refusal, and never another exception."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine import dice, names
from bot.engine.errors import RefusedError
from bot.engine.sheet import Character
from bot.play import conditions
from bot.play.caller import Caller
from bot.play.lookup import roster
from bot.play.lookup.held import finder
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.store import campaigns, schema
from bot.store.formats import campaign_file, character_file, rules_file
from bot.ui import controls
from tests.sheets import RULES, LoadedDice, give, mira

FIXTURES = Path(__file__).parent / "fixtures" / "release-1"
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=30)
WORDS = ["Wound", "Restrained", "Winded", "minor", "lasting", "turns", "scene", "all", "wounded", "3", "", "party"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 5) | st.floats() | ANY_TEXT | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "length", "x"]), inner, max_size=2)
    ),
    max_leaves=4,
)


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | ANY_TEXT, max_size=8).map("".join)


@st.composite
def mutated_json(draw, name):
    """A real export with a few of its values replaced or removed."""
    root = json.loads((FIXTURES / name).read_bytes())
    for _ in range(draw(st.integers(1, 3))):
        node = root
        while node:
            key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
            if not isinstance(node[key], dict | list) or draw(st.integers(0, 5)) == 0:
                node[key] = draw(VALUES)
                break
            node = node[key]
    return json.dumps(root).encode()


@st.composite
def mutated_bytes(draw, name):
    data = (FIXTURES / name).read_bytes()
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=4)) + data[at + draw(st.sampled_from([0, 1, 9, 10**6])) :]


@st.composite
def mutated_toml(draw):
    lines = (FIXTURES / "house-rules.toml").read_text(encoding="utf-8").splitlines()
    at = draw(st.sampled_from([number for number, line in enumerate(lines) if " = " in line and line[0] != "#"]))
    value = draw(VALUES.map(json.dumps) | st.sampled_from(["1979-05-27", "07:32:00", "inf", "{ a = 1 }"]))
    lines[at] = f"{lines[at].partition(' = ')[0]} = {value}"
    return "\n".join(lines).encode()


@given(mixed("d", "t", "D", "6", "3", "0", "+", " ", "-", "٣", "²"))
@settings(max_examples=500)
def test_pools(text):
    with suppress(RefusedError):
        pool = dice.parse_pool(text)
        assert dice.parse_pool(str(pool)) == pool


@given(mixed("Mira", "mi", ",", " ", "party", "·", "hidden", "Broken", "(arm)", "force"))
@settings(max_examples=300)
def test_name_lists(text):
    character = give(give(mira(), "Broken", note="arm"), "Broken", note="sword")
    db = sqlite3.connect(":memory:")
    db.executescript("".join(schema.MIGRATIONS))
    caller = Caller(action=1, at=0, server=1, channel=1, parent=1, user=1, has_gm_role=True)
    table = Table(db, caller, campaigns.load(db, 1), RULES, None, RULES, LoadedDice())
    table.characters.update({1: character, 2: Character(2, "mira", character.ratings, hidden=True)})
    assert len(suggestions.characters(table, text, suggestions.Names.GM_ONLY, several=True, retired=False)) <= 3
    with suppress(RefusedError):
        assert roster.several(table, text)
    with suppress(RefusedError):
        assert finder([character], text, RULES)(character) in character.conditions
    with suppress(RefusedError):
        assert len(conditions.penalty(text)) <= 6
    with suppress(RefusedError):
        name = names.valid_character_name(text)
        assert (names.split(name), names.unlabel(name), names.valid_name(name)) == ([name], name, name)
    db.close()


@given(
    st.sampled_from([kind.__struct_config__.tag for kind in controls.KINDS]) | ANY_TEXT,
    st.lists(
        st.integers().map(str) | st.sampled_from(["0", "1", "force", "clash", "null", "1e400", "sheet"]) | ANY_TEXT,
        max_size=9,
    ),
)
@settings(max_examples=500)
def test_button_ids(tag, parts):
    with suppress(RefusedError):
        assert isinstance(controls.parse(":".join([tag, *parts])), controls.KINDS)


@given(mutated_json("character.json") | mutated_bytes("character.json") | st.binary())
@settings(max_examples=400)
def test_character_files(data):
    try:
        exported = character_file.write(character_file.sheet_from_file(character_file.parse(data), RULES), RULES)
    except RefusedError:
        return
    assert (
        character_file.write(character_file.sheet_from_file(character_file.parse(exported), RULES), RULES) == exported
    )


@given(mutated_json("campaign.json") | mutated_bytes("campaign.json"))
@settings(max_examples=300)
def test_campaign_files(data):
    try:
        imported = campaign_file.read(data, RULES)
    except RefusedError:
        return
    assert (
        campaign_file.read(
            campaign_file.write(imported.name, imported.house, RULES.under(imported.house), imported.characters, set()),
            RULES,
        ).house
        == imported.house
    )


@given(mutated_toml() | mutated_bytes("house-rules.toml") | st.binary())
@settings(max_examples=300)
def test_house_rules(data):
    try:
        house = rules_file.read(data, RULES)
    except RefusedError:
        return
    assert rules_file.read(rules_file.write(RULES.under(house)), RULES) == house
