import json
import re

import pytest

from bot.engine.errors import InputError
from bot.engine.rules import HouseRules
from bot.store.formats import campaign_file, character_file, rules_file
from tests.sheets import RULES, held, names, parse_marks

EXAMPLE = """{"format": "harmtrack.character", "version": 1, "name": "Míra",
 "approaches": {"force": 2, "discipline": 1, "finesse": 3, "guile": 1, "intuition": 2, "empathy": 1},
 "harm": {"fatigue": 4, "fog": 1, "boxes": ["exhausted", "wounded"]},
 "permanent": ["two fingers lost"],
 "conditions": [{"name": "Wound", "tier": "lasting", "track": {"ticks": 1, "length": 2}},
                {"name": "Restrained", "tier": "major", "level": 2},
                {"name": "Winded", "tier": "minor"}]}
"""
STANDARD = rules_file.write(RULES).decode()
HOUSE = STANDARD.replace("rest_clears = 3", "rest_clears = 4").replace(
    "minor disadvantage on physical", "é on physical"
)

SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian, no mark": lambda text: text.encode("utf-16-be"),
    "Windows code page": lambda text: text.encode("cp1252"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "keys in capitals": lambda text: re.sub(
        r'"\w+":|^\w+ =|^\[.*', lambda key: key[0].upper(), text, flags=re.MULTILINE
    ).encode(),
    "words in another case": lambda text: re.sub(
        r'"(minor|major|wounded|physical|harmtrack\.\w+)"', lambda word: word[0].title(), text
    ).encode(),
    "numbers in quotes": lambda text: re.sub(r"(?<=[:=] )-?\d+", r'"\g<0>"', text).encode(),
}


def character(data):
    return character_file.sheet_from_file(
        character_file.parse(data if isinstance(data, bytes) else json.dumps(data).encode()), RULES
    )


def test_the_published_example_opens_whole_and_exports_the_same():
    mira = character(EXAMPLE.encode())
    assert mira.marks == parse_marks("F4 G1 Exhausted Wounded")
    assert (held(mira, "Wound").track.ticks, mira.restraint.level) == (1, 2)
    assert json.loads(character_file.write(mira, RULES)) == json.loads(EXAMPLE) | {"npc": True}


def test_only_the_name_is_required_and_a_marked_box_gets_its_condition():
    assert set(character({"name": 42}).ratings.values()) == {1}
    assert names(
        character({"name": "Wren", "harm": {"boxes": "Wounded"}, "conditions": [{"name": "off balance"}]})
    ) == ["Off-Balance", "Wound"]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_result(save):
    assert character(save(EXAMPLE)) == character(EXAMPLE.encode())
    assert rules_file.read(save(HOUSE), RULES) == rules_file.read(HOUSE.encode(), RULES) != HouseRules()


@pytest.mark.parametrize(
    ("text", "cause"), [("{“name”: “Mira”}", "curly"), ('{"name":\u00a0"Mira"}', "no-break space")]
)
def test_json_from_a_word_processor_is_refused_with_the_character_that_is_wrong(text, cause):
    with pytest.raises(InputError, match=cause):
        character(text.encode())


def test_the_rules_that_are_handed_out_read_back_unchanged():
    assert rules_file.read(STANDARD.encode(), RULES) == HouseRules()
    odd = rules_file.read(
        (STANDARD + '[[conditions]]\nname = "A \\"b\\" \\\\ 🐉"\ntier = "major"\nshown_on = []').encode(), RULES
    )
    assert rules_file.read(rules_file.write(RULES.under(odd)), RULES) == odd


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"name": None}, "At the top of the file: the key name is missing"),
        ({"nmae": "x"}, 'unknown key "nmae". Did you mean name?'),
        ({"NAME": "x"}, "name is given twice"),
        ({"name": "a, b"}, "At name: A name cannot hold a comma"),
        ({"harm": {"fatige": 1}}, 'At harm: unknown key "fatige". Did you mean fatigue?'),
        ({"harm": {"fog": 1.5}}, "At harm.fog: expected a whole number from 0 to 4, not 1.5"),
        ({"harm": {"fog": True}}, "not true"),
        ({"harm": {"boxes": ["woonded"]}}, "Did you mean wounded?"),
        ({"approaches": {"force": 6}}, "At approaches.force: A rating must be from 0 to 5"),
        ({"conditions": [{"name": "Wound"}]}, 'add "wounded" to harm.boxes'),
        ({"conditions": [{"name": "Winded", "level": 2}]}, "At conditions #1 (Winded): Only Restrained has a level"),
        ({"conditions": [{"name": "Restrained"}] * 2}, "At conditions #2 (Restrained): A character can have only one"),
        (
            {"conditions": [{"name": "Winded"}, {"name": "winded"}]},
            "At conditions #2 (winded): A character can have only one",
        ),
        ({"conditions": [{"name": "Hex", "track": {"ticks": 2, "length": 2}}]}, "ticks must be from 0 to 1"),
        ({"conditions": [{"name": f"Hex {n}"} for n in range(41)]}, "the limit is 40"),
    ],
)
def test_a_wrong_character_file_is_refused_with_the_place_and_the_cause(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        character({"name": "Wren"} | keys)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rest_clears = 3", "rest_clear = 3", 'At rulings: unknown key "rest_clear". Did you mean rest_clears?'),
        ("rest_clears = 3", "rest_clears = 30", "At rulings.rest_clears: expected a whole number from 0 to 8"),
        ("rest_clears = 3", "rest_clears 3", "line 35"),
        ("default_rating = 1", "default_rating = 6", "cannot be more than max_rating"),
        (
            'upgrade = "Injured"',
            'upgrade = "Inured"',
            'At conditions (Singed).upgrade: there is no condition "Inured". Did you mean Injured?',
        ),
        ('["intuition"', '["intuiton"', "At conditions #1 (Distracted).shown_on #1"),
        ('name = "Exposed"', 'name = "distracted"', "given twice"),
        ('name = "Exposed"', "name = “Exposed”", "curly quotes"),
        ('name = "Exposed"', 'name =\u00a0"Exposed"', "no-break space"),
        ('name = "Exposed"', '\u200bname = "Exposed"', "invisible character"),
        ('name = "Exposed"', 'name = "Wound"', "belongs to the Harm track"),
        ('name = "Restrained"', 'name = "Held"', "Restrained must stay"),
        ("version = 1", "version = 2", "newer Harmtrack"),
    ],
)
def test_wrong_house_rules_are_refused_with_the_place_and_the_cause(old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        rules_file.read(STANDARD.replace(old, new).encode(), RULES)


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (character_file.parse, '{"name": ' + "[" * 10_000 + "]" * 10_000 + "}"),
        (character_file.parse, '{"harm": ' * 10_000 + "1" + "}" * 10_000),
        (character_file.parse, '{"name": "a", "name": "b"}'),
        (character_file.parse, '{"name": ' + "9" * 10_000 + "}"),
        (character_file.parse, " "),
        (lambda data: campaign_file.read(data, RULES), "[" * 1_000_000),
        (lambda data: rules_file.read(data, RULES), "a = " + "[" * 10_000 + "]" * 10_000),
        (lambda data: rules_file.read(data, RULES), "a = " + "{a = " * 10_000 + "1" + "}" * 10_000),
        (lambda data: rules_file.read(data, RULES), "a." * 100_000 + "a = 1"),
        (lambda data: rules_file.read(data, RULES), "[rulings]\nharm = 0x" + "f" * 10_000),
    ],
    ids=range(10),
)
def test_a_hostile_file_is_refused(read, text):
    with pytest.raises(InputError):
        read(text.encode())
