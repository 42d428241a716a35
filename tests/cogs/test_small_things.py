"""Conditions that bite, single rulings, plain dice, notes, bonuses, ways to resist, lists and portraits."""

import re

import pytest

PICTURE = "https://example.com/mira.png"


async def threat(table, approach="force", **options):
    """Give the threat of Mira's roll, and all that it says."""
    seen = await table.ana("roll", approach=approach, **options)
    found = re.search(r"\dd(\d)t", seen.text)
    return int(found[1]) if found else 0, seen.text


async def priced(table):
    await table.gm("campaign rules", ruling="minor_threat", value=1)
    await table.gm("campaign rules", ruling="major threat", value=2)


async def held(table, name="Mira"):
    return [condition.name for condition in (await table.character(name)).conditions]


def thumbnail(seen):
    return seen.messages[0].embeds[0].thumbnail.url


async def copy_of(table):
    """Import the campaign into another server."""
    other, exported = await table.simulation.add_server("Another"), await table.gm("campaign export")
    await other.gm("campaign import", file=("well.json", await exported.file()))
    return other


async def test_a_disadvantage_costs_nothing_under_the_standard_rules(table):
    await table.gm("gm condition add", character="Mira", name="Off-Balance, Injured")
    assert (await threat(table))[0] == 0


async def test_only_the_worst_disadvantage_that_a_roll_shows_adds_threat(table):
    await priced(table)
    await table.gm("gm condition add", character="Mira", name="Off-Balance, Distracted, Winded")
    assert [(await threat(table, each))[0] for each in ("force", "intuition", "guile")] == [1, 1, 0]
    assert (await threat(table, action="reaction"))[0] == 1
    await table.gm("gm condition add", character="Mira", name="Injured")
    dice, text = await threat(table)
    assert (dice, "Injured" in text.splitlines()[-1], "Off-Balance" in text.splitlines()[-1]) == (2, True, False)
    assert "Force 2d2t" in await table.ana("sheet")


async def test_a_disadvantage_is_of_the_tier_that_it_is_held_at(table):
    await priced(table)
    await table.gm("gm condition add", character="Mira", name="Off-Balance", tier="major")
    assert (await threat(table))[0] == 2


@pytest.mark.parametrize(
    ("name", "key", "dice"),
    [("Winded", "disadvantage = true", 1), ("Off-Balance", "disadvantage = false", 0), ("Off-Balance", "", 1)],
)
async def test_a_rules_file_says_which_conditions_are_a_disadvantage(table, name, key, dice):
    text = (await (await table.gm("campaign rules")).file()).decode().replace("\ndisadvantage = true", "")
    text = text.replace("minor_threat = 0", "minor_threat = 1").replace(f'name = "{name}"', f'name = "{name}"\n{key}')
    await table.gm.press(await table.gm("campaign rules", file=("rules.toml", text.encode())), "Apply")
    await table.gm("gm condition add", character="Mira", name=name)
    assert (await threat(table))[0] == dice
    other = await copy_of(table)
    assert (f"2d{dice}t" if dice else "2d") in await other.gm("roll", approach="force", character="Mira")


async def test_one_ruling_is_set_beside_the_others_and_undone(table):
    await table.gm("campaign rules", ruling="downtime_actions", value=3)
    assert "minor_threat" in (await table.gm("campaign rules", ruling="minor_threat", value=2)).public
    assert (await table.stored()).house.rulings == {"downtime_actions": 3, "minor_threat": 2}
    await table.gm("undo")
    await table.gm("campaign rules", ruling="downtime_actions", value=2)
    assert (await table.stored()).house.rulings == {}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ruling": "minor_threat", "value": 4}, "from 0 to 3"),
        ({"ruling": "minor_threat"}, "minor_threat is 0"),
        ({"ruling": "minor_threat", "value": 0}, "minor_threat is 0"),
        ({"ruling": "luck", "value": 1}, "No ruling"),
        ({"value": 1}, "the ruling and value options"),
        ({"ruling": "minor_threat", "value": 1, "reset": True}, "no reset"),
        ({"ruling": "max_rating", "value": 2}, "Mira has a rating"),
    ],
)
async def test_a_ruling_that_cannot_be_set_says_why(table, options, words):
    assert (await table.gm("campaign rules", **options)).refuses(words)


async def test_rulings_are_for_a_gm(table):
    assert (await table.ana("campaign rules", ruling="minor_threat", value=1)).refuses("Only a GM")
    assert await table.ana.suggestions("campaign rules", "ruling") == []
    assert (await table.gm.suggestions("campaign rules", "ruling", "minor"))[0]["value"] == "minor_threat"


@pytest.mark.parametrize(
    ("pool", "faces", "total"),
    [
        ("d20", [17], 17),
        ("2d8+1", [3, 8], 12),
        ("1D100", [100], 100),
        ("d4 - 2d6  + 1", [1, 6, 6], -10),
        ("30d6", [2] * 30, 60),
        ("100d1000", [1000] * 100, 100_000),
        ("d2" + "+1" * 29, [1], 30),
    ],
)
async def test_plain_dice_give_a_total_and_roll_again(table, pool, faces, total):
    table.simulation.dice.load(*faces, *faces)
    seen = await table.ana("dice", pool=pool)
    again = await table.ben.press(seen, "Roll again")
    assert [each.messages[0].embeds[0].title for each in (seen, again)] == [f"Total {total}"] * 2
    assert table.simulation.dice.thrown == 2 * len(faces)


async def test_3d6_stays_a_pool_and_shows_its_total(table):
    table.simulation.dice.load(6, 2, 1, 6, 2, 1)
    seen = await table.ana("dice", pool="3d6")
    for each in (seen, await table.ana.press(seen, "Roll again")):
        assert ("Good" in each, "Total 9" in each) == (True, True)
    assert "Total" not in await table.ana("dice", pool="3d2t")


@pytest.mark.parametrize(
    ("pool", "words"),
    [
        ("101d6", "1 to 100"),
        ("60d4+41d8", "1 to 100"),
        ("d1001", "2 to 1000"),
        ("0d8+d4", "1 to 100"),
        ("d0", "2 to 1000"),
        ("d4" + "+1" * 30, "60 characters"),
        ("2d8*3", "2d8+1"),
    ],
)
async def test_plain_dice_past_a_limit_are_refused(table, pool, words):
    assert (await table.ana("dice", pool=pool)).refuses(words)


@pytest.mark.parametrize("action", ["basic", "clash"])
async def test_a_rolls_note_is_shown_and_kept(table, action):
    note = f"*pick* the lock <@{table.ben.id}>"
    seen = await table.ana("roll", approach="finesse", action=action, note=note)
    assert (note in seen, note in seen.raw, table.ben.id in seen.pinged) == (True, False, False)
    assert note in await table.ben("history")


async def test_a_private_rolls_note_stays_private_and_a_long_one_is_refused(table):
    assert (await table.ana("roll", approach="guile", private=True, note="to lie")).is_private
    assert "to lie" not in await table.ben("history")
    assert (await table.ana("roll", approach="guile", note="x" * 301)).refuses("300")


async def test_a_calls_bonus_counts_unless_the_player_gives_one(table):
    async def called():
        return await table.gm("gm call", character="Mira", approach="force", bonus=2)

    call = await called()
    assert "at +2d" in call
    await table.ana.press(call, "Roll")
    assert "Force · 4d" in call
    for options, dice in (({}, 4), ({"bonus": 1}, 3), ({"bonus": 0}, 2)):
        await called()
        assert f"Force · {dice}d" in await table.ana("roll", approach="force", **options)


@pytest.mark.parametrize(("given", "offered"), [("guile", ["Guile"]), ("physical", ["Force", "Discipline", "Finesse"])])
async def test_resist_with_offers_only_those_approaches(table, given, offered):
    labels = [*(f"Resist: {each}" for each in offered), "Take it"]
    card = await table.gm("gm harm", character="party", type="physical", resist_with=given)
    assert card.labels == labels
    table.simulation.dice.load(6, 1)
    await table.ana.press(card, labels[0])
    assert "into none" in card
    assert (await (await copy_of(table)).gm("pending")).labels[: len(labels)] == labels


async def test_a_list_of_conditions_is_given_and_cleared_in_one_action(table):
    await table.gm("gm condition add", character="Mira", name="Cursed")
    await table.gm("gm condition add", character="party", name="winded, Shaken, Winded, Cursed")
    assert await held(table, "Tobin") == ["Winded", "Shaken", "Cursed"]
    cleared = await table.gm("gm condition remove", character="Mira", name="Cursed, Winded")
    assert ("Cursed and Winded are cleared" in cleared, await held(table)) == (True, ["Shaken"])
    await table.gm("undo")
    assert await held(table) == ["Cursed", "Winded", "Shaken"]


async def test_a_list_with_a_slip_changes_nothing(table):
    assert (await table.gm("gm condition add", character="Mira", name="Winded, Shakn")).refuses("Did you mean Shaken")
    assert await held(table) == []
    await table.gm("gm condition add", character="Mira", name="Winded")
    assert (await table.gm("gm condition remove", character="Mira", name="Winded, Shakn")).refuses("Shakn")
    assert await held(table) == ["Winded"]


async def test_a_comma_in_a_conditions_note_makes_no_list(table):
    for note in ("arm, left", "sword"):
        await table.gm("gm condition add", character="Mira", name="Broken", note=note)
    await table.gm("gm condition remove", character="Mira", name="Broken arm, left")
    assert [condition.note for condition in (await table.character("Mira")).conditions] == ["sword"]


async def test_a_portrait_is_on_the_sheet_and_on_rolls_until_it_is_removed(table):
    await table.ana("character edit", portrait=PICTURE)
    seen = [await table.ana("sheet")]
    seen += [await table.ana("roll", approach="force", action=action) for action in ("basic", "clash")]
    seen.append(await (await copy_of(table)).gm("sheet", character="Mira"))
    assert list(map(thumbnail, seen)) == [PICTURE] * 4
    assert "No longer has a portrait" in await table.ana("character edit", portrait="-")
    assert thumbnail(await table.ana("sheet")) is None


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (f"<{PICTURE}>", PICTURE),
        ("Https://example.com/mira.png", PICTURE),
        (
            "https://cdn.discordapp.com/attachments/1/2/a.png?ex=1&hm=2",
            "https://cdn.discordapp.com/attachments/1/2/a.png",
        ),
    ],
)
async def test_a_portraits_link_is_tidied(table, typed, kept):
    assert thumbnail(await table.ana("character create", name="Sable", portrait=typed)) == kept
    assert thumbnail(await table.gm("gm npc", name="Guide", portrait=typed)) == kept


@pytest.mark.parametrize(
    "link",
    [
        "http://example.com/a.png",
        "a.png",
        "https://exam ple.com/a.png",
        "https://example.com:99999/a.png",
        "http\N{LATIN SMALL LETTER LONG S}://example.com/a.png",
        f"{PICTURE}?{'a' * 500}",
    ],
)
async def test_a_portrait_must_be_an_https_link(table, link):
    assert (await table.ana("character edit", portrait=link)).refuses("portrait")


@pytest.mark.parametrize(
    ("link", "kept", "is_page"),
    [
        ("https://example.com/Jörg the%20Bold.PNG?s=2", "https://example.com/J%C3%B6rg%20the%20Bold.PNG?s=2", False),
        ("https://köln.example/a.png", "https://xn--kln-sna.example/a.png", False),
        ("https://example.com/gallery/12", "https://example.com/gallery/12", True),
        ("https://example.com/wiki/File:Mira.png", "https://example.com/wiki/File:Mira.png", True),
    ],
)
async def test_a_portrait_is_taken_encoded_and_with_a_word_if_it_looks_like_a_page(table, link, kept, is_page):
    reply = await table.ana("character edit", portrait=link)
    assert ((await table.character("Mira")).portrait, "own address" in reply) == (kept, is_page)
