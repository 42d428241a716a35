"""The kinds of NPC that a campaign remembers."""

import pytest

from tests.evening import boxes, choices, copy_of, held, on_screen, readable, upload
from tests.simulated import told


async def kinds(gm):
    return {each["name"]: each for each in (await (await gm("campaign export")).json()).get("bestiary", [])}


@pytest.mark.parametrize(
    "given", [{"force": 3}, {"boxes": 2}, {"portrait": "https://a.example/g.png"}, {"veiled": True}]
)
async def test_the_first_npc_with_something_to_remember_writes_its_kind(table, given):
    await table.gm("gm npc", name="Passer-by")
    await table.gm("gm npc", name="Ghoul", count=2, **given)
    assert list(await kinds(table.gm)) == ["Ghoul"]


async def test_a_later_npc_takes_what_is_left_out_and_changes_no_kind(table):
    await table.gm("gm npc", name="Ghoul", count=2, force=3, guile=2, boxes=4)
    before = await kinds(table.gm)
    made = await table.gm("gm npc", name="Ghoul", force=1)
    assert ("bestiary" in made, "bestiary" in made.public) == (True, False)
    ghoul = await table.character("Ghoul 3")
    assert (ghoul.ratings["force"], ghoul.ratings["guile"], ghoul.extra.boxes) == (1, 2, 4)
    await table.gm("gm npc", name="Ghoul", boxes=0)
    assert (await table.character("Ghoul 4")).extra is None
    assert await kinds(table.gm) == before


async def test_a_count_of_0_only_writes_the_kind_and_players_learn_nothing(table):
    before = await readable(table.ana)
    assert (await table.gm("gm npc", name="Ghoul", count=0, boxes=2)).is_private
    await table.gm("gm npc", name="Ghoul", count=0, boxes=3)
    assert ((await kinds(table.gm))["Ghoul"]["extra"]["boxes"], await boxes(table)) == (3, {})
    assert await readable(table.ana) == before
    assert [each["value"] for each in await table.gm.suggestions("gm npc", "name", "gh")] == ["Ghoul"]
    assert await table.ana.suggestions("gm npc", "name", "gh") == []


async def test_save_keeps_notes_and_secret_conditions_and_no_marks(table):
    await table.gm("gm npc", name="Ghoul", boxes=3, notes="was the miller")
    await table.gm("gm condition add", character="Ghoul", name="Fears fire", secret="gm")
    await table.gm("gm condition add", character="Ghoul", name="Winded")
    await table.gm("gm harm", character="Ghoul", type="physical", amount=3)
    assert (await table.gm.press(await table.gm("sheet", character="Ghoul", private=True), "Save")).is_private
    await table.gm.press(await table.gm("gm scene end"), "Clear away")
    await table.gm("gm npc", name="Ghoul")
    assert (await boxes(table), await held(table, "Ghoul")) == ({"Ghoul": 0}, ["Fears fire"])
    assert (await table.character("Ghoul")).notes == "was the miller"
    known = table.shown_to(table.ana).everything + await readable(table.ana, "Ghoul")
    assert ("fire" in known, "miller" in known) == (False, False)


async def test_foes_writes_a_kind_with_its_ratings_and_brings_it_in_with_a_pick_and_a_count(table):
    await on_screen(table.gm, "Foes", name="Ghoul", count="0", boxes="3", ratings="3 1 2 0 1 0", hidden="veiled")
    form = await table.gm.pick(await on_screen(table.gm, "Foes"), "Ghoul")
    await table.gm.fill(form, kind=choices(form, "kind")["Ghoul"], count="2")
    ghoul = await table.character("Ghoul 2")
    assert (list(ghoul.ratings.values()), ghoul.extra.boxes, ghoul.veiled) == ([3, 1, 2, 0, 1, 0], 3, True)
    await table.gm.fill(await table.gm.pick(await on_screen(table.gm, "Foes"), "A new kind"), name="Rat")
    assert list(await kinds(table.gm)) == ["Ghoul", "Rat"]


@pytest.mark.parametrize("ratings", ["strong", "1 1 1 1 1 1 1", "99 1 1 1 1 1"])
async def test_foes_refuses_ratings_that_it_cannot_use(table, ratings):
    assert told(await on_screen(table.gm, "Foes", name="Ghoul", ratings=ratings)).is_private
    assert (await boxes(table), await kinds(table.gm)) == ({}, {})


async def test_forget_leaves_the_npcs_and_is_undone_and_redone(table):
    await table.gm("gm npc", name="Ghoul", boxes=2)
    listed = await on_screen(table.gm, "Bestiary")
    await table.gm.pick(listed, "Forget Ghoul")
    assert ("Ghoul" in listed, await boxes(table)) == (False, {"Ghoul": 0})
    undone = await table.gm("undo")
    assert (undone.is_private, list(await kinds(table.gm))) == (True, ["Ghoul"])
    await table.gm.press(undone, "Redo")
    assert await kinds(table.gm) == {}


async def test_undoing_the_first_npc_takes_its_kind_back_too(table):
    await table.gm("gm npc", name="Ghoul", boxes=2)
    await table.gm("undo")
    assert await kinds(table.gm) == {}


async def test_a_written_bestiary_merges_and_travels(table):
    ghoul = {"name": "Ghoul", "veiled": True, "notes": "old", "conditions": [{"name": "Fears fire", "secret": "gm"}]}
    await table.gm("gm npc", name="Rat", count=0, boxes=1)
    merged = await table.gm("campaign import", file=upload({"bestiary": [ghoul]}))
    assert ("Ghoul" in merged, "Ghoul" in merged.public) == (True, False)
    here = await kinds(table.gm)
    assert (list(here), here["Ghoul"]["veiled"], here["Ghoul"]["notes"]) == (["Ghoul", "Rat"], True, "old")
    assert await kinds((await copy_of(table)).gm) == here


async def test_a_marked_kind_in_a_file_is_refused(table):
    file = upload({"bestiary": [{"name": "Ghoul", "harm": {"fog": 1}}]})
    assert (await table.gm("campaign import", file=file)).refuses("unmarked")


async def test_a_full_bestiary_refuses_a_kind_and_never_an_npc(table):
    await table.gm("campaign import", file=upload({"bestiary": [{"name": f"{n}{'x' * 55}"} for n in range(200)]}))
    assert (await table.gm("gm npc", name="Ghoul", count=0, boxes=2)).refuses("200")
    assert (await table.gm("campaign import", file=upload({"bestiary": [{"name": "Ghoul"}]}))).refuses("200")
    assert "Ghoul" in (await table.gm("gm npc", name="Ghoul", boxes=2)).public
    assert len(await kinds(table.gm)) == 200
    for label in ("Bestiary", "Foes"):
        assert "More choices" in (await on_screen(table.gm, label)).labels


async def test_a_redo_does_not_bring_back_a_second_kind_of_one_name(table):
    await table.gm("gm npc", name="Ghoul", force=4, count=0)
    undone = await table.gm("undo")
    await table.gm("gm npc", name="Ghoul", force=5, count=0)
    assert told(await table.gm.press(undone, "Redo")).refuses("another kind has taken its place")
