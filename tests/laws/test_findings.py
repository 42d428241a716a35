"""Faults that a random evening found, each cut down to the few steps that show it."""

from tests.simulated import Seen


async def test_deleting_a_hidden_npc_does_not_edit_the_board(table):
    await table.gm("gm npc", name="Shade", hidden=True)
    await table.gm("gm board")
    await table.env.advance_time(3)
    [board] = [each for each in table.shown_to(table.ana).messages if "keeps itself up to date" in Seen([each])]
    edited = board._message.edited_timestamp
    await table.gm.press(await table.gm("character delete", character="Shade"), "Delete for good")
    await table.env.advance_time(3)
    assert board._message.edited_timestamp == edited
    await table.gm.press(await table.gm("character delete", character="Tobin"), "Delete for good")
    await table.env.advance_time(3)
    assert "Tobin" not in Seen([board])
