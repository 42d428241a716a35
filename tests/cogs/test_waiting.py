"""Law 11: whatever waits is on one list, which every place reads."""

import pytest

from bot.engine.audience import PUBLIC
from bot.play import waiting
from tests.cogs.test_play_by_post import HOUR, by_post, pings, reminders  # noqa: F401
from tests.evening import MESSY, settled
from tests.simulated import told


async def test_a_new_kind_is_one_declaration_and_shows_in_all_six_places(by_post, monkeypatch):  # noqa: F811
    def soaked(table):
        for each in table.characters.values():
            if any(held.name == "Shaken" for held in each.conditions):
                key = waiting.Key(waiting.CardKind.BOARD)
                yield waiting.Item(
                    id=7, since=2**50, name=each.name, what="a towel", audience=PUBLIC, about=(each.id,), key=key
                )

    await by_post.gm("gm board")
    await by_post.gm("gm npc", name="Rat")
    monkeypatch.setattr(waiting, "_KINDS", [*waiting._KINDS, soaked])
    await by_post.env.advance_time(HOUR)
    by_post.env.bot.get_cog("Reminders")._rounds.cancel()
    assert await pings(by_post, by_post.ana("condition", name="Shaken")) == [by_post.gm.id]
    listed = await by_post.gm("pending")
    assert ("a towel" in listed, "a towel" in await by_post.ana("sheet")) == (True, True)
    assert "Waiting (1)" in (await by_post.gm("gm screen")).labels
    assert told(await by_post.gm.press(listed, "Nudge")).public.messages
    await by_post.env.bot.get_cog("Reminders")._remind(by_post.guild.id, (await by_post.stored()).id)
    assert "a towel" in by_post.shown_to(by_post.ana)[-1]


async def test_a_chase_roll_is_listed_reminded_and_made_from_the_list(by_post):  # noqa: F811
    await by_post.gm("gm chase", character="party")
    by_post.simulation.dice.load(*MESSY * 2)
    await by_post.ana.press(await by_post.ana("pending"), "Roll Finesse")
    assert "Nothing is waiting" in await by_post.ana("pending")
    assert (await reminders(by_post)).pinged == [by_post.ben.id]
    next_round = await pings(by_post, by_post.ben.press(await by_post.ben("pending"), "Roll Force"))
    assert {by_post.ana.id, by_post.ben.id} <= set(next_round)
    assert (await reminders(by_post)).pinged == [by_post.ana.id, by_post.ben.id]


async def test_a_quick_chase_round_posts_nothing_more(table):
    card = await table.gm("gm chase", character="Mira")
    table.simulation.dice.load(*MESSY)
    assert (await table.ana.press(card, "Roll Finesse")).result.followups == []


async def test_downtime_actions_wait_until_done(by_post):  # noqa: F811
    card = await by_post.gm("gm downtime")
    await by_post.ana.press(await by_post.ana("pending"), "Done")
    assert (await reminders(by_post)).pinged == [by_post.ben.id]
    assert await pings(by_post, by_post.ben.press(card, "Done")) == [by_post.gm.id]
    assert (card.labels, "Mira is done" in card) == ([], True)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("gm harm", {"type": "physical"}),
        ("gm harm", {"type": "physical", "resistible": True}),
        ("turn start", {}),
        ("gm chase", {}),
    ],
)
async def test_downtime_actions_lapse_when_danger_starts(table, command, options):
    await table.ana("harm", type="fog")
    await table.gm("gm downtime")
    assert "2 Downtime actions unspent" in (await table.gm(command, character="Mira", **options)).public
    assert (await table.ana("rest")).refuses("no Downtime actions")
    assert (await table.character("Tobin")).actions == 2


@pytest.mark.parametrize("next_command", ["pending", "gm screen", "dice"])
async def test_the_gm_is_shown_once_what_a_players_action_did_to_a_secret(table, next_command):
    await table.gm("gm condition add", character="Tobin", name="Poisoned", secret="gm")
    await table.gm("gm condition add", character="Mira", name="Hexed", secret="gm", turns=1)
    await table.ana.pick(await table.ana("turn start"), "Tobin")
    await settled(table)
    assert not any(word in table.shown_to(table.ben).everything for word in ("Poisoned", "Hexed"))
    news = (await table.gm(next_command, **{"pool": "1"} if next_command == "dice" else {}))[-1]
    assert (news.is_private, "Hexed clears" in news) == (True, True)
    assert "Hexed" not in await table.gm("pending")
    await table.gm.fill(await table.gm.press(news, "Harm: Poisoned"), type="physical")
    assert (await table.character("Tobin")).marks


@pytest.mark.parametrize(("command", "options"), [("roll", {"approach": "guile"}), ("dice", {"pool": "1d20"})])
async def test_the_gm_hears_of_a_private_roll_and_gets_no_reminder(by_post, command, options):  # noqa: F811
    await by_post.ana(command, private=True, note="his purse", **options)
    assert (await reminders(by_post)).messages == direct_messages(by_post) == []
    assert "his purse" in await by_post.gm("pending")


def direct_messages(table):
    backend = table.env.backend
    return [each.content for each in backend.messages.get(backend.get_dm_channel(table.gm.id).id, {}).values()]


async def test_a_secret_that_waits_reminds_the_gm_by_direct_message(by_post):  # noqa: F811
    await by_post.gm("gm condition add", character="Mira", name="Poisoned", secret="gm")
    await by_post.ana("turn start")
    await by_post.ana("turn end")
    assert "Mira" not in await reminders(by_post)
    assert direct_messages(by_post) == ["A secret in **Main** waits for you. Use /pending where you play."]


async def test_a_turn_that_a_player_ends_leaves_the_next_one_waiting_for_the_gm(table):
    await table.gm("turn start", character="Mira")
    await table.ana("turn end")
    assert "The next turn" in await table.gm("pending")
    await table.ana("undo")
    assert "The next turn" not in await table.gm("pending")


async def test_private_rolls_do_not_crowd_out_a_secret_that_waits(table):
    await table.gm("gm condition add", character="Tobin", name="Poisoned", secret="gm")
    await table.ben("turn start")
    for _ in range(26):
        await table.ana("dice", pool="1", private=True)
        await table.env.advance_time(5)
    assert "Poisoned" in await table.gm("pending")


async def test_a_chase_roll_from_the_list_says_how_it_went(table):
    await table.gm("gm chase", character="party", length=2)
    table.simulation.dice.load(6, 1, 1)
    assert "The Chase is over" in await table.ana.press(await table.ana("pending"), "Roll Finesse")
