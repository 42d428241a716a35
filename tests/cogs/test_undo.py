from tests.evening import adopt
from tests.sheets import asks, parse_marks
from tests.simulated import remember, told

MIRA = {"character": "Mira"}


async def test_undo_takes_back_one_whole_action_with_its_answers_and_then_the_one_before(table):
    start = await table.characters()
    await table.gm("gm condition add", character="Mira", name="Winded")
    middle = await table.characters()
    prompts = await table.gm("gm harm", character="party", type="mental", amount=6, resistible=True)
    fight = told(await table.ana.press(told(await table.ana.press(prompts, "Take")), "Fight"))
    roll = remember(fight, "Roll")
    undone = await table.gm("undo")
    assert await table.characters() == middle
    assert "Tobin faces 6 Mental harm" in undone
    assert "Mira fights" in undone
    late = (await table.ana("odds", pool="1")).messages[0]  # The card is gone, but a client may still show it.
    assert told(await table.ana.press_as_it_was((late, *roll[1:]))).refuses("no longer needed")
    await table.gm("undo")
    assert await table.characters() == start
    assert (await table.gm("undo")).refuses("nothing of yours to undo")


async def test_undoing_an_answer_asks_the_question_again(table):
    await table.ana.press(await table.gm("gm panic", character="Mira"), "Fight")
    await table.ana.press(await table.ana("undo"), "Flight")
    assert asks(await table.character("Mira")) == ["flight"]


async def test_a_later_change_to_the_same_character_is_named_and_the_gm_may_undo_both(table):
    start = await table.characters()
    await table.gm("gm harm", character="Mira", type="physical")
    await table.ana("roll", approach="force")
    await table.ana("condition", name="Winded")
    before = await table.characters()
    refusal = await table.gm("undo")
    assert refusal.refuses("Mira: Winded")
    assert await table.characters() == before
    await table.gm.press(refusal, "Undo both")
    assert await table.characters() == start


async def test_undo_both_asks_again_if_still_more_has_happened(table):
    await table.gm("gm harm", character="Mira", type="physical")
    await table.ana("harm", type="fog")
    refusal = await table.gm("undo")
    await table.ana("harm", type="fog")
    again = await table.gm.press(refusal, "Undo both")
    assert (again.labels, (await table.character("Mira")).marks) == (["Undo all 3"], parse_marks("F1 G2"))


async def test_a_player_in_the_way_of_the_gm_is_told_and_offered_nothing(table):
    await table.ana("harm", type="fog")
    await table.gm("gm harm", character="Mira", type="physical")
    refusal = await table.ana("undo")
    assert (refusal.refuses("Mira takes 1 Physical harm"), refusal.labels) == (True, [])


async def test_a_players_roll_is_not_theirs_to_take_back_but_the_action_before_it_is(table):
    await table.ana("harm", type="fog")
    await table.ana("roll", approach="force")
    refusal = await table.ana("undo")
    assert refusal.refuses("only the GM can take back")
    await table.ana.press(refusal, "Undo: Mira takes 1 Fog")
    assert (await table.character("Mira")).marks == {}


async def test_a_gm_who_names_a_character_takes_back_anyones_last_action_on_them(table):
    await table.ana.press(
        await table.gm("gm harm", character="Mira", type="mental", resistible=True, amount=9), "Resist"
    )
    await table.ben("harm", type="fog")
    assert (await table.ana("undo")).refuses("only the GM")
    assert "Take it" in (await table.gm("undo", character="Mira")).labels
    assert [(await table.character(name)).marks for name in ("Mira", "Tobin")] == [{}, parse_marks("G1")]


async def test_someone_who_is_no_longer_a_gm_cannot_undo_what_they_did_as_one(table):
    await table.gm("gm harm", character="Mira", type="fog")
    await table.gm("campaign gm add", who=table.ben.actor)
    assert "no longer a GM" in await table.gm("campaign gm remove", who=table.gm.actor)
    assert (await table.gm("undo", character="Mira")).refuses("Only their player or the GM")
    assert (await table.gm.press(await table.gm("undo"), "Undo: Mira takes")).refuses("Only a GM")


async def test_undo_never_makes_two_characters_of_one_name(table):
    await table.ana("character edit", name="Sable")
    await table.ben("character create", name="Mira")
    assert (await table.ana("undo")).refuses("already has a character named Mira")


async def test_the_advice_on_an_undo_that_a_name_blocks_works(table):
    await table.ana("character edit", name="Sable")
    await table.ben("character create", name="Mira")
    refusal = await table.ana("undo")
    assert refusal.refuses("/character edit")
    await table.ben("character edit", name="Wren")
    await table.ana.press(refusal, "Try again")
    assert (await table.character("Mira")).player == table.ana.id


async def test_the_advice_on_an_undo_that_a_rating_blocks_works(table):
    await adopt(table, "[rulings]\nmax_rating = 8")
    await table.ana("character edit", force=7)
    refusal = await table.gm("undo")
    assert refusal.refuses("/undo character:Mira")
    await table.gm("undo", **MIRA)
    await table.gm.press(refusal, "Try again")
    assert (await table.stored()).rules.number("max_rating") == 5


async def test_an_undo_says_in_one_sentence_which_boxes_are_back(table):
    await table.gm("gm harm", character="Mira", type="physical", amount=5)
    undone = await table.gm("undo")
    assert "Mira is back at Fatigue 0, Fog 0, and no longer Exhausted." in undone
    assert "Mira is back at Fatigue 4, Fog 1, and Exhausted again." in await table.gm.press(undone, "Redo")
