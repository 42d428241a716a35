"""Every word that the bot prints can be looked up."""

import re

import pytest

from bot.engine.terms import Action, Approach, Box, Harm, Response, Result, Side
from bot.text import topics
from tests.sheets import RULES

UNDEFINED = ["Effort", "Impact", "Engagement", "distance band", "disadvantage", "GM Action", "Chirurgeon", "Run"]
TERMS = [term.label for kind in (Action, Approach, Box, Harm, Response, Result, Side) for term in kind]


def title(seen):
    return seen.messages[0].embeds[0].title


async def test_each_word_of_the_game_is_a_topic_of_its_own(table):
    for word in [*TERMS, *UNDEFINED, "Harm track", "3d2t", "Grappling", "project track", "permanent mark"]:
        assert title(await table.ana("rules", topic=word)).lower() == word.lower()


async def test_the_words_of_a_scene_are_found_as_the_cards_print_them(table):
    printed = "Chase clock extra down scene round away cast tick target group runners opposition"
    for word in [*printed.split(), "Clear away"]:
        assert word.lower() in title(await table.ana("rules", topic=word)).lower()
    chase = await table.ana("rules", topic="chase")
    assert "the first to fill theirs wins" in chase
    assert "you gain three ticks" in chase


async def test_disadvantage_is_told_at_the_campaigns_own_price(table):
    assert "Its disadvantage" not in await table.ana("rules", topic="Off-Balance")
    await table.gm("campaign rules", ruling="minor_threat", value=2)
    assert "Its disadvantage is +2t" in await table.ana("rules", topic="Off-Balance")
    assert "Its disadvantage" not in await table.ana("rules", topic="Winded")
    assert "2t for a Minor's disadvantage or 0t for a Major's" in await table.ana("rules", topic="disadvantage")


async def test_a_word_that_is_left_to_the_table_says_what_the_bot_does(table):
    for word in UNDEFINED:
        assert "Ruling: The bot" in await table.ana("rules", topic=word)


async def test_the_small_words_that_cards_print_are_topics(table):
    printed = "pool, dice, light harm, Break free, bonus, rating, action type, party, box, cut, NPC"
    for word in printed.split(", "):
        assert title(await table.ana("rules", topic=word)).lower() == word.lower()


async def test_a_reaction_is_explained_before_its_results(table):
    assert "resist" in (await table.ana("rules", topic="Reaction")).text.partition("Perfect")[0].lower()


@pytest.mark.parametrize("who", ["ana", "gm"])
async def test_help_has_the_way_in_as_buttons_and_commands_that_can_be_tapped(table, who):
    shown = await getattr(table, who)("help")
    assert shown.labels == ["Start here", "Join", "Sheet", "GM screen"]
    ids = {each.name: str(each.id) for each in await table.env.bot.tree.fetch_commands()}
    tapped = re.findall(r"</(\w+)[a-z ]*:(\d+)>", shown.messages[0].content)
    assert len(tapped) > 5
    assert ([ids[name] for name, _ in tapped], "`/" in shown) == ([id_ for _, id_ in tapped], False)


async def test_a_newcomer_joins_from_help(table):
    cy = table.person("Cy")
    assert "Wren joins" in await cy.fill(await cy.press(await cy("help"), "Join"), name="Wren")


async def test_the_harm_track_has_every_box_in_order_with_what_it_brings(table):
    shown = await table.ana("rules", topic="harm track")
    order = ["Fatigue, once all 4", "Exhausted", "Wounded", "Maimed", "Fog, once all 4", "Panicked", "Unstable"]
    assert sorted(order, key=shown.text.index) == order
    assert "Maimed: +1t; the Scar condition; a permanent mark." in shown
    assert "Panicked: +1t; Fight, Flight or Freeze." in shown


async def test_a_result_says_how_it_is_rolled_and_what_it_means_in_each_action(table):
    shown = await table.ana("rules", topic="messy")
    assert "Success at a price. The highest die is 4 or 5" in shown
    assert "In a Clash: both sides take light harm." in shown


@pytest.mark.parametrize("command", ["rules", "help"])
async def test_any_pool_finds_the_notation(table, command):
    for typed in ("2d1t", "+1t", "-1d", "4D"):
        assert title(await table.ana(command, topic=typed)) == "3d2t"


async def test_help_finds_a_rule_unless_a_command_has_that_very_name(table):
    assert (await table.ana("help", topic="freeze")).text == (await table.ana("rules", topic="Freeze")).text
    assert title(await table.ana("help", topic="panic")) == "Panic"
    assert title(await table.ana("help", topic="/panic")) == "/gm panic"
    rest = await table.ana("help", topic="Rest")
    assert title(rest) == "/rest"
    assert "/rules topic:Rest" in rest
    assert (await table.ana("help", topic="freze")).refuses("Did you mean Freeze?")


async def test_help_suggests_a_players_commands_first_and_the_rules_too(table):
    offered = [choice["value"] for choice in await table.ana.suggestions("help", "topic")]
    assert offered[:5] == ["player", "GM", "character create", "roll", "sheet"]
    assert not [name for name in offered if name.startswith(("gm ", "campaign "))]
    assert (await table.ana.suggestions("help", "topic", "freez"))[0]["value"] == "Freeze"


async def test_every_rules_topic_is_shown_with_its_rulings_marked(table):
    for topic, sections in topics.index(RULES).items():
        shown = await table.ana("rules", topic=topic)
        assert shown.text.count("Ruling:") == sum(bool(section.ruling) for section in sections)
        assert not re.search(r"\btexts?\b|\bsources?\b|rulebook|Augur", shown.text)
        assert "{" not in shown
        assert "(s)" not in shown
    assert "Ruling: It costs 1 action, adds 1 tick to every track and clears up to 3" in await table.ana(
        "rules", topic="rest"
    )
