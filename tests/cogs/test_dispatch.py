import asyncio
import re

import pytest
from discord import app_commands
from msgspec import inspect, structs

from bot.dispatch import client
from bot.play import rolling
from bot.play.state.report import Who
from bot.store.files import UnavailableError
from bot.ui import controls, live, summaries
from bot.ui.cards import Card
from bot.ui.posts import Post
from tests.cogs.test_permissions import CONTROLS
from tests.simulated import Seen


@pytest.fixture
def slow(simulation, monkeypatch):
    """Hold every trip to the database for five seconds, or only the first that each task makes."""

    def install(*, only_first=False):
        stalled = set()
        for name in ("read", "write"):
            quick = getattr(simulation.game.database, name)

            async def held(*work, quick=quick):
                if not (only_first and asyncio.current_task() in stalled):
                    stalled.add(asyncio.current_task())
                    await simulation.env.external_wait(asyncio.sleep(5), reason="a slow disk")
                return await quick(*work)

            monkeypatch.setattr(simulation.game.database, name, held)

    return install


async def late(table, action):
    result = await action
    await table.env.advance_time(2)  # simcord refuses a first response after three seconds.
    assert result.acknowledged
    for _ in range(5):  # A reply that holds a live card takes several trips.
        await table.env.advance_time(5)
    return Seen([message for message in (result.response, *result.followups) if message], result)


async def test_a_late_command_is_deferred_privately_and_its_public_part_follows(table, slow):
    await table.gm("gm npc", name="Shade", hidden=True)
    slow()
    for named in ("Mira", "Shade, Tobin"):
        seen = await late(
            table, table.gm.actor.slash(table.channel, "gm harm", character=named, type="mental", amount=5)
        )
        assert seen[0].is_private
        assert (seen.public.labels, len(seen.public.pinged)) == (["Fight", "Flight", "Freeze"], 1)
        assert "Shade" not in seen.public


async def test_a_late_refusal_a_late_file_and_a_late_form_stay_private(table, slow):
    await table.gm("gm restrain", character="Mira")
    slow()
    assert (await late(table, table.ana.actor.slash(table.channel, "rest"))).refuses("no Downtime")
    assert (await (await late(table, table.ana.actor.slash(table.channel, "character export"))).json())[
        "name"
    ] == "Mira"
    assert (await late(table, table.ana.actor.slash(table.channel, "breakfree"))).refuses("too slow to open")


async def test_a_late_press_still_edits_its_prompt_and_a_late_refusal_leaves_it_alone(table, slow):
    prompt = await table.gm("gm panic", character="Mira")
    slow(only_first=True)  # simcord cannot settle while the keeper waits its turn behind a stalled press.
    assert (await late(table, table.ben.actor.click(prompt.messages[0], label="Fight")))[-1].refuses("another player's")
    await late(table, table.ana.actor.click(prompt.messages[0], label="Fight"))
    assert ("Mira fights" in prompt, prompt.labels) == (True, [])


async def test_an_unexpected_error_is_logged_with_the_reference_that_the_reply_repeats(table, monkeypatch, caplog):
    monkeypatch.setattr(rolling, "record", lambda *_: 1 / 0)
    reply = await table.ana("roll", approach="force")
    assert reply.refuses("nothing changed")
    assert re.search(r"under (\w+)", reply.text)[1] in caplog.text
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


async def test_an_action_whose_live_card_cannot_be_drawn_is_said_to_be_saved(table, monkeypatch, caplog):
    monkeypatch.setattr(live, "draw", lambda *_, **__: 1 / 0)
    assert (await table.gm("gm panic", character="Mira")).refuses("That was saved")
    assert (await table.character("Mira")).questions
    caplog.clear()


async def test_an_action_whose_summary_cannot_be_drawn_is_said_to_be_saved(table, monkeypatch, caplog):
    monkeypatch.setattr(summaries, "draw", lambda *_: 1 / 0)
    assert (await table.gm("gm harm", character="Mira", type="physical")).refuses("That was saved")
    assert (await table.character("Mira")).marks
    caplog.clear()


async def test_a_user_past_30_commands_in_10_seconds_is_told_to_slow_down_and_nobody_else_is(table):
    await table.env.advance_time(10)
    results = [await table.ana.actor.slash(table.channel, "dice", pool="1") for _ in range(31)]
    assert [result.ephemeral for result in results] == [False] * 30 + [True]
    assert "Slow down" in results[-1].response.content
    assert not (await table.ben("dice", pool="1")).is_private
    await table.env.advance_time(10)
    assert not (await table.ana("dice", pool="1")).is_private


async def test_commands_are_synced_once_however_often_the_bot_restarts(table, simulation):
    for _ in range(10):
        await simulation.restart()
    assert sum(request.method == "PUT" for request in table.env.http_requests) == 1
    table.env.backend.commands.clear()
    await simulation.restart()
    assert "Mira" in await table.ana("sheet")


async def test_commands_fit_discords_limits(simulation):
    def size(node):
        texts = [node["name"], node.get("description", ""), str(node.get("value", ""))]
        assert len(texts[1]) <= 100
        assert "…" not in texts[1]
        children = node.get("options", []) + node.get("choices", [])
        assert len(children) <= 25
        return sum(map(len, texts)) + sum(map(size, children))

    tree = simulation.env.bot.tree
    assert max(size(command.to_dict(tree)) for command in tree.get_commands()) < 7000


async def test_every_control_has_a_handler_and_fits_in_100_characters(simulation):
    assert set(controls.KINDS) - {controls.TryAgain} == simulation.env.bot.get_cog("Router").handlers.keys()
    # Any other id is taken to be as long as Discord's own.
    drawn_ids = {
        "campaign": 2**52,
        "character": 2**40,
        "offer": 2**40,
        "question": 2**40,
        "owner": 2**40,
        "clock": 2**40,
        "minor": 2**32,
        "key": 2**32,
        "shown": 2**32,
        "page": 999,
    }
    drawn_ids |= {"bonus": -20, "threat": 20}
    texts = {"choice": "all-fatigue", "card": f"reminder/{2**63 - 1}/1", "task": "end-scene", "pool": "20d20t"}
    texts["shortlist"] = f"a{2**63 - 1}"

    with_forms = {kind for kind, *_, values in CONTROLS if isinstance(values, dict)}

    def longest_of(field):
        match field.type:
            case inspect.IntType(ge=least, le=most):
                return drawn_ids.get(field.name) or (least if least < 0 else most)
            case inspect.BoolType():
                return True
            case inspect.EnumType(cls=choices) | inspect.LiteralType(values=choices):
                return max(choices, key=len)
        return texts[field.name]

    for kind in controls.KINDS:
        longest = kind(**{field.name: longest_of(field) for field in inspect.type_info(kind).fields})
        checksums = "c" * (16 if kind in with_forms else 9)  # On a shared card, `shown` is 9 digits longer.
        if kind is controls.BreakFree:  # It is on a summary, or has a command's options, and never both.
            longest = structs.replace(longest, origin=0)
        assert len(controls.stamped(longest.custom_id, checksums)) <= 100, kind
        assert controls.parse(longest.custom_id) == longest


async def test_help_gives_a_player_and_a_gm_their_first_three_commands_and_any_commands_options(table):
    assert re.findall(r"\d\. .*?<(/.*?):\d+>", (await table.ana("help")).text) == [
        "/character create",
        "/roll",
        "/sheet",
    ]
    assert re.findall(r"\d\. .*?<(/.*?):\d+>", (await table.gm("help")).text) == [
        "/gm harm",
        "/gm call",
        "/gm scene end",
    ]
    for command in table.env.bot.tree.walk_commands():
        if isinstance(command, app_commands.Command):
            assert command.description in await table.ana("help", topic=f"/{command.qualified_name}")


@pytest.mark.parametrize(
    ("command", "options"), [("sheet", {}), ("roll", {"approach": "force"}), ("harm", {"type": "fog"}), ("rest", {})]
)
async def test_a_newcomer_is_told_how_to_make_a_character(table, command, options):
    assert (await table.person("New")(command, **options)).refuses("/character create")


async def test_suggestions_have_a_limit_of_their_own(table):
    offered = [await table.ana.suggestions("sheet", "character") for _ in range(client.MOST_SUGGESTIONS + 1)]
    assert (all(offered[:-1]), offered[-1]) == (True, [])
    assert await table.ben.suggestions("sheet", "character")
    assert "Mira takes" in await table.ana("harm", type="fog")
    await table.env.advance_time(client.FLOOD_SECONDS)
    assert await table.ana.suggestions("sheet", "character")


async def test_an_action_whose_cards_cannot_be_read_is_told_with_the_way_to_them(table, monkeypatch):
    async def unavailable(*_):
        raise UnavailableError("is too busy")

    with monkeypatch.context() as patch:
        patch.setattr(table.simulation.game.database, "read", unavailable)
        assert "/pending has whatever waits" in (await table.gm("gm call", character="Mira")).public
    assert "Roll Force" in (await table.ana("pending")).labels


def test_a_gm_who_is_also_the_player_waited_for_is_allowed_one_mention():
    allowed = Post(Card("Describe it."), players=[7], gm=Who(7)).as_message()["allowed_mentions"]
    assert allowed.to_dict()["users"] == [7]
