"""A campaign from its making to its deletion and its return from a file."""

import gzip
import json
import random

import pytest

from bot.engine import limits
from bot.play import campaigns
from bot.play.caller import Caller
from bot.store.formats import decoding
from tests.sheets import asks
from tests.simulated import remember, told


@pytest.fixture
async def north(table):
    """The GM in a second campaign's channel. It has house rules, a hidden NPC and a waiting panic."""
    channel = table.guild.create_text_channel("north")
    gm = table.gm.in_channel(channel)
    await gm.press(await gm("campaign create", name="The North"), "Use here")
    await gm.press(await gm("campaign rules", file=("r.toml", b"[rulings]\nrest_clears = 4")), "Apply")
    await gm("gm npc", name="Shade", hidden=True)
    await table.ana.in_channel(channel)("character create", name="Wren")
    await gm("gm harm", character="Wren", type="mental", amount=5)
    return gm


async def main_of(table):
    stored = await table.stored()
    return dict(stored.characters), stored.house, stored.campaign


async def test_a_campaign_comes_back_from_its_export_and_main_is_untouched(table, north, simulation):
    main, file = await main_of(table), await (await north("campaign export")).file()
    await north.press(await north("campaign delete"), "Delete")
    asked = await north("campaign import", file=("north.json", file))
    assert (asked.is_private, asked.labels) == (True, ["New campaign", "Merge", "Cancel"])
    await simulation.restart()
    assert "Shade" not in (await north.press(asked, "New campaign")).public.everything
    back = await table.stored(north.channel)
    assert (back.campaign.name, back.campaign.gm_users) == ("The North", (north.id,))
    assert await (await north("campaign export")).file() == file
    ana = table.ana.in_channel(north.channel)
    await ana.press(await ana("pending"), "Flight")
    sheets = (await table.stored(north.channel)).characters.values()
    assert {each.name: asks(each) for each in sheets} == {"Wren": ["flight"], "Shade": []}
    assert await main_of(table) == main


async def test_merge_adds_the_file_to_this_campaign_and_cancel_does_nothing(table, north):
    main, file = await main_of(table), ("north.json", await (await north("campaign export")).file())
    await table.gm.press(await table.gm("campaign import", file=file), "Cancel")
    assert (await main_of(table))[:2] == main[:2]
    await table.gm.press(await table.gm("campaign import", file=file), "Merge")
    stored = await table.stored()
    assert (len(stored.characters), stored.rules.number("rest_clears"), stored.campaign.name) == (4, 4, "Main")


async def test_cancel_forgets_its_own_file_and_no_later_one(table):
    async def kept():
        return await table.env.bot.game.database.read(lambda db: db.execute("SELECT count(*) FROM uploads").fetchone())

    file = ("c.json", b'{"name": "North", "characters": [{"name": "Wren"}]}')
    first, second = [await table.gm("campaign import", file=file) for _ in range(2)]
    await table.gm.press(first, "Cancel")
    assert await kept() == (1,)
    await table.gm.press(second, "Cancel")
    assert await kept() == (0,)


@pytest.mark.parametrize(
    ("command", "options", "label"),
    [
        ("campaign import", {"file": ("c.json", b'{"name": "North", "characters": [{"name": "Wren"}]}')}, "Merge"),
        ("character delete", {"character": "Mira"}, "Delete for good"),
        ("campaign delete", {}, "Delete for good"),
    ],
)
async def test_a_cancel_that_comes_after_the_confirmation_does_not_say_that_it_cancelled(
    table, command, options, label
):
    asked = await table.gm(command, **options)
    late = remember(asked, "Cancel")
    await table.gm.press(asked, label)
    reply = await table.gm.press_as_it_was(late)
    assert ("Confirmed" in asked, "Cancelled" in reply, told(reply).refuses("")) == (True, False, True)


@pytest.mark.parametrize(("command", "options"), [("character delete", {"character": "Mira"}), ("campaign delete", {})])
async def test_a_confirmation_that_comes_after_the_cancel_erases_nothing(table, command, options):
    asked = await table.gm(command, **options)
    late = remember(asked, "Delete for good")
    await table.gm.press(asked, "Cancel")
    assert told(await table.gm.press_as_it_was(late)).refuses("cancelled first")
    assert "Mira" in await table.ana("party")


async def test_an_export_that_would_hold_too_much_to_import_is_refused(table, monkeypatch):
    monkeypatch.setattr(limits, "HELD_IN_A_FILE", 2)
    await table.gm("gm condition add", character="party", name="Winded")
    assert "reads this file" in await table.gm("campaign export")
    await table.gm("gm panic", character="Mira")
    assert told(await table.gm("campaign export")).refuses("A file holds 2 conditions, marks and questions")


async def test_a_file_that_is_refused_unread_does_not_wait_for_another_servers(table, simulation):
    bot = simulation.env.bot
    async with bot.campaign_files.front, bot.small_files.front:
        assert (await table.ana("campaign import", file=("c.json", b"{}"))).refuses("GM")
        assert (await table.ana("campaign rules", file=("r.toml", b"a = 1"))).refuses("GM")
        assert (await table.ana("character import", file=("c.json", b" " * (limits.FILE_BYTES + 1)))).refuses("KiB")


async def test_a_refused_merge_leaves_new_campaign_to_press(table):
    asked = await table.gm("campaign import", file=("main.json", await (await table.gm("campaign export")).file()))
    assert told(await table.gm.press(asked, "Merge")).refuses("already has a character")
    await table.gm.press(asked, "New campaign")
    assert (await table.stored()).campaign.name == "Main 2"


async def test_the_question_before_a_deletion_says_what_follows_and_carries_the_export(table, north):
    await table.gm("campaign gm add", who=table.ben.actor)
    await table.ben("campaign gm remove", who=table.gm.actor)
    asked = await north("campaign delete")
    assert (f"<#{north.channel.id}>" in asked, "no GM here afterwards" in asked) == (True, True)
    assert await asked.file() == await (await north("campaign export")).file()
    await north.press(asked, "Delete")
    assert (await table.stored(north.channel)).campaign.gm_users == (table.ben.id,)


async def test_main_keeps_its_gms_when_it_is_deleted(table):
    await table.gm("campaign gm add", who=table.ben.actor)
    await table.ben.press(await table.ben("campaign delete"), "Delete")
    stored = await table.stored()
    assert (dict(stored.characters), set(stored.campaign.gm_users)) == ({}, {table.ben.id, table.gm.id})


async def test_the_first_listing_lists_the_caller_too_and_each_reply_names_its_campaign(table):
    made = await table.gm("campaign create", name="The North")
    assert ("The North" in made, made.labels) == (True, ["Use here"])
    assert "added to Main" in await table.gm("campaign gm add", who=table.ben.actor)
    assert set((await table.stored()).campaign.gm_users) == {table.gm.id, table.ben.id}
    assert "now play The North" in await table.gm.press(made, "Use here")


async def test_a_bot_is_neither_a_gm_nor_a_player(table):
    robot = table.guild.add_member(table.env.create_user("Robot", bot=True))
    assert (await table.gm("campaign gm add", who=robot)).refuses("a bot")
    assert (await table.gm("gm assign", character="Mira", player=robot)).refuses("a bot")


@pytest.mark.parametrize(("kind", "who"), [("character", "ana"), ("campaign", "gm")])
async def test_every_kind_of_question_waits_again_after_an_import(table, simulation, kind, who):
    mira = {"character": "Mira"}
    await table.gm("gm condition add", **mira, name="Winded", remind_after=1)
    await table.ana("turn start")
    await table.ana("turn end")
    await table.gm("gm mark", **mira, box="maimed")
    await table.ana("harm", type="stress", amount=2)
    await table.gm("gm harm", **mira, type="physical", resistible=True, threat=2, note="a fall", wound="a gash")
    await table.gm("gm call", **mira, approach="guile", action="compel", note="the guard")
    await table.ana.press(await table.gm("gm panic", **mira), "Freeze")
    await table.gm("gm panic", **mira)
    file = await (await getattr(table, who)(f"{kind} export")).file()
    other = await simulation.add_server("Elsewhere")
    assert "/pending" in await getattr(other, who)(f"{kind} import", file=("f.json", file))
    assert sorted(asks(await other.character("Mira"))) == sorted(asks(await table.character("Mira")))
    assert await (await getattr(other, who)(f"{kind} export")).file() == file
    answers = [("Freeze", "Done"), ("Winded", "Keep"), ("Fight /", "Flight"), ("Stress", "Fog"), ("Stress", "Fog")]
    for about, label in [*answers, ("to resist", "Take it"), ("called roll", "Roll")]:
        listed = await other.gm("pending")
        [menu] = [labels for labels in listed.labels if isinstance(labels, list)]
        [item] = [item for item in menu if about in item and (about != "Freeze" or "Fight /" not in item)]
        await other.gm.pick(listed, item)
        await other.gm.press(listed, label)
    assert asks(await other.character("Mira")) == ["describe", "flight"]


async def fill_up(table, note):
    characters = [
        {"name": f"Rat {n}", "conditions": [{"name": f"Curse {m}", "note": note()} for m in range(20)]}
        for n in range(5)
    ]
    await table.gm("campaign import", file=("c.json", json.dumps({"characters": characters}).encode()))


async def test_a_large_campaign_is_exported_compressed_and_imports(table, simulation, monkeypatch):
    await fill_up(table, lambda: "x" * limits.NOTE)
    monkeypatch.setattr(decoding, "CAMPAIGN", decoding.CAMPAIGN._replace(sent=10_000))
    exported = await table.gm("campaign export")
    name, file = exported.messages[0].attachments[0].filename, await exported.file()
    assert name.endswith(".json.gz")
    other = await simulation.add_server("Elsewhere")
    await other.gm("campaign import", file=(name, file))
    assert await (await other.gm("campaign export")).file() == file


async def test_an_export_that_is_too_large_even_compressed_names_the_backup(table, monkeypatch):
    dice = random.Random(1)
    await fill_up(table, lambda: dice.randbytes(limits.NOTE // 2).hex())
    monkeypatch.setattr(decoding, "CAMPAIGN", decoding.CAMPAIGN._replace(sent=10_000))
    assert (await table.gm("campaign export")).refuses("harmtrack backup")
    asked = await table.gm("campaign delete")
    assert (asked.refuses("harmtrack backup"), asked.messages[0].attachments) == (True, [])


async def test_a_campaign_that_would_take_too_long_to_save_is_refused_with_the_limit(table, monkeypatch):
    monkeypatch.setattr(limits, "STORED_BYTES", 1 << 9)
    file = b'{"characters": [{"name": "Ash"}, {"name": "Bo"}]}'
    assert (await table.gm("campaign import", file=("c.json", file))).refuses("MiB of sheets")
    assert len(await table.characters()) == 2


async def test_a_compressed_file_is_unpacked_only_up_to_the_limit(table):
    file = gzip.compress(b'{"characters": []}' + b" " * limits.UNPACKED_BYTES, 1)
    assert (await table.gm("campaign import", file=("c.json.gz", file))).refuses("more than 64 MiB")


async def test_another_code_page_is_read_as_windows_1252_and_the_reply_shows_the_name(table):
    member = '{"name": "Łucja"}'
    assert "£ucja" in (await table.ana("character import", file=("c.json", member.encode("cp1250")))).text
    file = ("c.json", f'{{"characters": [{member}]}}'.encode("cp1250"))
    assert "£ucja" in (await table.gm("campaign import", file=file, into="A new campaign")).text


@pytest.mark.parametrize("name", ["Émile", "Jörg “Süß” Müller", "Conceição", "Þórður", "Zoë — Œil"])
async def test_a_name_in_windows_1252_is_read(table, name):
    await table.ana("character import", file=("c.json", f'{{"name": "{name}"}}'.encode("cp1252")))
    assert await table.character(name)


@pytest.mark.parametrize("interrupted", [False, True])
async def test_the_bot_finishes_erasing_a_large_campaign_by_itself(table, simulation, monkeypatch, interrupted):
    async def rows():
        return await simulation.game.database.read(lambda db: db.execute("SELECT count(*) FROM history").fetchone()[0])

    await table.gm("gm npc", name="Bandit", count=9)
    monkeypatch.setattr("bot.store.upkeep._PIECE", (("subjects", 2), ("history", 2)))
    if interrupted:
        gm = Caller(action=1, at=0, server=table.guild.id, channel=1, parent=1, user=table.gm.id, has_gm_role=True)
        await simulation.game.act(gm, campaigns.delete)
        assert await rows()
        await simulation.restart()
    else:
        asked = await table.gm("campaign delete")
        await table.gm.press(asked, asked.labels[0])
    assert await rows() == 1  # It says that a campaign was erased.
