import asyncio
import gzip
import json
import re
import tracemalloc
from functools import partial
from types import SimpleNamespace

import pytest

from bot.dispatch import client
from bot.engine import limits
from bot.engine.errors import InputError, RefusedError
from bot.engine.rules import HouseRules
from bot.play import transfer
from bot.store.formats import campaign_file, character_file, decoding, rules_file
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
        (
            {"zzz": "x"},
            "npc, hidden, retired, fate, fate_by_gm, veiled, notes, player_notes, private_notes, format, version.",
        ),
        ({"conditions": [{"name": "Hex", "penalty": "zzz"}]}, 'guile, intuition, mental, physical, not "zzz"'),
        ({"NAME": "x"}, "name is given twice"),
        ({"name": "a, b"}, "At name: A name cannot contain a comma"),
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
        ({"waiting": [{"ask": "stress"}] * 3000}, "At waiting: the limit is 1,000, and there are 3,000."),
        ({"name": "a " * 501}, "At name: that is 1,002 characters, and no text in a file can pass 1,000."),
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
        ("rest_clears = 3", "rest_clears 3", f"line {STANDARD.splitlines().index('rest_clears = 3') + 1},"),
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
        ("# Harmtrack's", "```toml\n# Harmtrack's", "line 1, column 1: invalid statement. TOML has no code fences"),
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
    with pytest.raises(RefusedError):
        read(text.encode())


def campaign(data):
    return campaign_file.read(data, RULES)


def house(data):
    return rules_file.read(data, RULES)


@pytest.mark.parametrize(
    ("read", "make", "message"),
    [
        (character, lambda: gzip.compress(b"[" + b"1," * (3 << 20), 1), "unpacks to more than 4 MiB"),
        (character, lambda: gzip.compress(b"[" + b"1," * 100_000), "more than 100,000 brackets and commas"),
        (campaign, lambda: gzip.compress(b"[" + b"{}," * 750_000), "more than 1,500,000 brackets and commas"),
        (campaign, lambda: b'{"name": "' + b'\\",' * 200_000 + b'"}', "no text in a file can pass 1,000"),
        (campaign, lambda: json.dumps(dict.fromkeys(range(1001))).encode(), "unknown key"),
        (
            campaign,
            lambda: json.dumps({"characters": [{"name": "A", "permanent": [""] * 1000}] * 31}).encode(),
            "the limit is 30,000 conditions, marks and questions",
        ),
        (house, lambda: b"a = [" + b"1," * 100_000, "more than 100,000 brackets and commas"),
        (house, lambda: b"[" + b'"a" . ' * 9 + b"a]", "nested far too deeply"),
        (house, lambda: b"a = {" + b"a." * 9 + b"a = 1}", "nested far too deeply"),
        (house, lambda: gzip.compress(STANDARD.encode()), "compressed"),
    ],
)
def test_a_file_that_would_take_long_is_refused_with_the_limit(read, make, message):
    with pytest.raises(RefusedError, match=message):
        read(make())


def test_a_full_campaign_of_the_fullest_sheets_is_within_the_limit_on_brackets_and_commas():
    every = ["force", "discipline", "finesse", "guile", "intuition", "empathy"]
    entry = {"tier": "major", "meaning": "a", "shown_on": every, "penalty": every, "effort": 1, "impact": 1, "turns": 2}
    terms = {"note": "a, b, c", "penalty": every, "track": {"length": 4}, "turns": 2, "remind_after": 2}
    held = [{"name": f"Hex {n}", "house_rule": {"name": f"Hex {n}"} | entry} | terms for n in range(limits.CONDITIONS)]
    asked = [{"ask": "resist", "harm": "mental", "threat": 1, "note": "a", "resist_with": every}] * limits.WAITING
    sheet = character({"name": "Wren", "conditions": held, "waiting": asked})
    members = [json.loads(character_file.write(sheet, RULES))] * limits.CHARACTERS
    unpacked = decoding.unpack(decoding.pack({"characters": members}, decoding.CAMPAIGN), decoding.CAMPAIGN)
    assert unpacked.count(b'"Wren"') == limits.CHARACTERS


async def test_a_large_refused_file_is_never_built_in_the_bots_memory():
    data = b"[" + b"[]," * 45_000 + b"[]]"
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="not a list"):
            await transfer.read_character(transfer.Upload(len(data), lambda: asyncio.sleep(0, data)))
        _, as_an_upload = tracemalloc.get_traced_memory()
        json.loads(data)
        _, when_parsed_here = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert as_an_upload < when_parsed_here / 2


async def test_files_are_read_one_at_a_time_and_servers_take_turns():
    line, steps = client.UploadQueue(), []

    async def send(server):
        async with line.place(server), line.front:
            steps.append(server)
            await asyncio.sleep(0)
            steps.append(server)

    await asyncio.gather(*map(send, [1, 1, 1, 2]))
    assert steps == [1, 1, 2, 2, 1, 1, 1, 1]


def test_house_rules_of_the_largest_size_need_no_quotes():
    text = b"[rulings]\nrest_clears = 4\n" + b"# A note.\n" * limits.FILE_BYTES
    assert house(text[: limits.FILE_BYTES]).rulings == {"rest_clears": 4}


@pytest.mark.parametrize("note", ["½ Pint™", "+AGEAYgBj-", "~{<:Ky2;S{~}", "<meta charset=windows-1252> é", "🐉" * 300])
def test_an_export_is_read_as_utf_8_whatever_its_notes_look_like(note):
    given = {"name": "Wren", "conditions": [{"name": "Hex", "note": note}]}
    assert character(character_file.write(character(given), RULES)).conditions[0].note == note


def test_house_rules_in_toml_1_1_are_read():
    assert house(b"rulings = {\n  rest_clears = 4,\n}").rulings == {"rest_clears": 4}


def test_a_meaning_full_of_dots_is_read():
    [entry] = house(
        f'{STANDARD}[[conditions]]\nname = "Hex"\ntier = "major"\nmeaning = "{"." * 200}"'.encode()
    ).conditions
    assert entry.meaning == "." * 200


@pytest.mark.parametrize("arrived", [False, True])
async def test_a_file_keeps_another_servers_waiting_only_once_it_has_arrived(arrived):
    line, sent, saved = client.UploadQueue(), asyncio.Event(), asyncio.Event()

    async def receive(server, read, until):
        async with line.upload(server, SimpleNamespace(size=1, read=read)) as upload:
            await upload.download()
            await until()

    if arrived:
        sent.set()
    first = asyncio.create_task(receive(1, sent.wait, saved.wait))
    second = asyncio.create_task(receive(2, partial(asyncio.sleep, 0), partial(asyncio.sleep, 0)))
    for _ in range(10):
        await asyncio.sleep(0)
    assert second.done() != arrived
    sent.set()
    saved.set()
    await asyncio.gather(first, second)
