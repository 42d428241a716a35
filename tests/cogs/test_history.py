"""What /history shows."""

import re

from tests.evening import adopt

MIRA = {"character": "Mira"}


async def test_the_history_says_who_and_which(table):
    await table.gm("gm assign", **MIRA, player=table.ben.actor)
    assert f"<@{table.ben.id}>" in await table.gm("history", **MIRA)
    friend = table.person("Finn")
    await table.gm("campaign gm add", who=friend.actor)
    changed = {"harm": 4, "heavy_harm": 5, "rest_clears": 4, "wound_track": 3}
    await adopt(table, "[rulings]\n" + "".join(f"{key} = {value}\n" for key, value in changed.items()))
    history = await table.gm("history")
    assert f"<@{friend.id}>" in history
    assert all(f"{key}: " in history for key in changed)


async def test_looking_at_the_settings_writes_no_history(table):
    before = (await table.gm("history")).text
    await table.gm("campaign settings")
    assert (await table.gm("history")).text == before


async def test_history_is_paged_and_says_who_did_what_and_when(table):
    for _ in range(6):
        await table.ana("roll", approach="force")
    await table.gm("gm harm", character="Tobin", type="fog", note="the well speaks")
    await table.gm("undo")
    page = await table.ben("history")
    assert page.is_private
    text = re.sub(r"<t:\d+:R>", "when", page.text)
    assert f"Tobin takes 1 Fog\n-# when · GM <@{table.gm.id}> · undone" in text
    assert f"Undone · Tobin\n-# when · GM <@{table.gm.id}> · Tobin is back at Fog 0" in text
    assert f"Mira · Force · 2d0t\n-# when · Player <@{table.ana.id}>" in text
    assert "Mira joins the party" in await table.ben.press(page, "Older")
    assert page.labels == ["Newer"]
    assert "Mira" not in await table.ben("history", character="Tobin")
