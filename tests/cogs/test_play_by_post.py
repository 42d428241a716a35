"""Play by post: a GM who has stepped away is called, and whoever is waited for is reminded."""

import pytest
import simcord

from bot.engine.errors import RefusedError
from cogs.chores import REMINDER_ROUND
from tests.evening import menu, new, settled, thread
from tests.simulated import Seen, told

HOUR = 3600


async def call_and_leave(table, minutes=11):
    call = await table.gm("gm call", character="party", approach="finesse")
    await table.env.advance_time(minutes * 60)
    return call


async def pings(table, action):
    """Whom an action's new messages ping."""
    before = {each.id for each in table.shown_to(table.ana).messages}
    await action
    return Seen([each for each in table.shown_to(table.ana).messages if each.id not in before]).pinged


async def test_a_gm_who_stepped_away_is_pinged_at_the_last_answer_and_not_the_first(table):
    call = await call_and_leave(table)
    assert await pings(table, table.ana.press(call, "Roll")) == []
    assert await pings(table, table.ben.press(call, "Roll")) == [table.gm.id]


async def test_a_typed_last_answer_pings_the_gm_too(table):
    await table.ana.press(await call_and_leave(table), "Roll")
    assert await pings(table, table.ben("roll", approach="finesse")) == [table.gm.id]


async def test_a_gm_who_is_there_is_not_pinged(table):
    call = await call_and_leave(table, minutes=9)
    await table.ana.press(call, "Roll")
    assert await pings(table, table.ben.press(call, "Roll")) == []


async def test_the_gm_is_pinged_once_until_they_act_again(table):
    first = await table.gm("gm call", character="Mira", approach="force")
    second = await table.gm("gm call", character="Tobin", approach="guile")
    await table.env.advance_time(HOUR)
    assert await pings(table, table.ana.press(first, "Roll")) == [table.gm.id]
    assert await pings(table, table.ben.press(second, "Roll")) == []


@pytest.fixture
async def by_post(table, monkeypatch):
    """A table that reminds after two hours, by the simulation's clock."""
    monkeypatch.setattr(table.env.bot.clock, "now", table.env.now)
    await table.gm("campaign settings", remind_after=2)
    return table


async def reminders(table, hours=3, channel=None):
    """Let time pass, and give what the bot then posts by itself."""
    stored = table.env.backend.messages[(channel or table.channel).id]
    before = set(stored)
    await settled(table)
    table.env.backend.advance_clock(hours * HOUR)
    await table.env.advance_time(REMINDER_ROUND.total_seconds())
    return Seen([simcord.ResponseMessage(table.env, each) for id_, each in stored.items() if id_ not in before])


async def test_a_channel_gets_one_message_for_all_who_are_waited_for_and_only_once(by_post):
    await by_post.gm("gm panic", character="Mira")
    await by_post.gm("turn start", character="Tobin")
    assert (await reminders(by_post, hours=1)).messages == []
    posted = await reminders(by_post, hours=1)
    assert (len(posted.messages), sorted(posted.pinged)) == (1, [by_post.ana.id, by_post.ben.id])
    assert ("Mira: [Fight" in posted, "Tobin: [their turn]" in posted) == (True, True)
    assert (await reminders(by_post, hours=48)).messages == []


async def test_nobody_is_reminded_at_0_hours(by_post):
    await by_post.gm("campaign settings", remind_after=0)
    await by_post.gm("gm panic", character="Mira")
    assert (await reminders(by_post, hours=200)).messages == []


async def test_only_a_gm_sets_the_hours(by_post):
    assert (await by_post.ana("campaign settings", remind_after=1)).refuses("GM")


async def test_whoever_has_answered_is_not_reminded(by_post):
    await by_post.ana.press(await call_and_leave(by_post), "Roll")
    assert (await reminders(by_post)).pinged == [by_post.ben.id]


@pytest.mark.parametrize("how", ["away", "dead"])
async def test_nobody_who_is_away_or_dead_is_reminded(by_post, how):
    await by_post.gm("gm call", character="party", approach="finesse")
    await by_post.gm("turn start", character="Mira")
    if how == "away":
        await by_post.ana.press(await by_post.ana("sheet"), "Away")
    else:
        await by_post.gm("character retire", character="Mira", fate="dies")
    posted = await reminders(by_post)
    passes_it_on = [by_post.gm.id] * (how == "dead")
    assert (posted.pinged, "Mira" in posted) == ([*passes_it_on, by_post.ben.id], False)


async def test_the_gm_is_reminded_of_a_foes_turn(by_post):
    await by_post.gm("gm npc", name="Ghoul")
    await by_post.gm("turn start", character="Ghoul")
    assert (await reminders(by_post)).pinged == [by_post.gm.id]


async def test_no_secret_is_reminded_of(by_post):
    gm = by_post.gm
    await gm("gm condition add", character="Mira", name="Cursed", secret="player", remind_after=1)
    await gm("turn start", character="Mira")
    await gm("turn end")
    assert (await by_post.character("Mira")).questions
    await gm("gm npc", name="Spy", hidden=True)
    await gm("gm panic", character="Spy")
    await gm("turn start", character="Spy")
    await gm("gm npc", name="Ghoul", veiled=True)
    await gm("gm harm", character="Ghoul", type="physical", amount=6)
    assert (await reminders(by_post)).messages == []


async def test_a_private_scene_is_reminded_in_its_own_thread_alone(by_post):
    crypt = thread(by_post, "crypt", private=True)
    gm = by_post.gm.in_channel(crypt)
    await gm("gm scene start", name="Crypt", character="Mira", private=True)
    await gm("gm call", character="Mira", approach="guile", note="the idol")
    await by_post.gm("turn start", character="Tobin")
    outside = await reminders(by_post)
    assert (outside.pinged, "Mira" in outside, "idol" in outside) == ([by_post.ben.id], False, False)
    assert by_post.env.backend.messages[crypt.id][crypt.last_message.id].ping_user_ids == [by_post.ana.id]
    assert "waits for you" in crypt.last_message.content


async def test_a_gm_passes_the_turn_on_from_a_reminder(by_post):
    await by_post.gm("turn start", character="Mira")
    picker = told(await by_post.gm.press(await reminders(by_post), "Pass the turn on"))
    await by_post.gm.pick(picker, next(each for each in menu(picker) if "Tobin" in each))
    await settled(by_post)
    left = by_post.shown_to(by_post.ana).public
    assert ("Mira's turn" in left, "Tobin's turn" in left) == (False, True)
    assert (await reminders(by_post)).pinged == [by_post.ben.id]


async def test_a_player_cannot_give_anothers_character_the_turn_from_a_reminder(by_post):
    await by_post.gm("turn start", character="Mira")
    picker = told(await by_post.ben.press(await reminders(by_post), "Pass the turn on"))
    assert told(await by_post.ben.pick(picker, menu(picker)[-1])).refuses("GM")


async def test_a_reminder_whose_turn_has_passed_says_so(by_post):
    turn = await by_post.gm("turn start", character="Mira")
    posted = await reminders(by_post)
    assert "Tobin's turn" in new(await by_post.ana.pick(turn, menu(turn)[0]))
    assert told(await by_post.gm.press(posted, "Pass the turn on")).refuses("That turn is over")


async def test_a_campaign_that_cannot_be_read_keeps_no_other_from_its_reminders(by_post, monkeypatch):
    other, game = await by_post.simulation.add_server("Another"), by_post.simulation.game
    await other.ana("character create", name="Wren")
    await other.gm("campaign settings", remind_after=2)
    await other.gm("gm panic", character="Wren")
    view = game.view

    async def refusing_the_first(caller, *rest):
        if caller.server == by_post.guild.id:
            raise RefusedError("That campaign is gone.")
        return await view(caller, *rest)

    monkeypatch.setattr(game, "view", refusing_the_first)
    assert (await reminders(other)).pinged == [other.ana.id]
