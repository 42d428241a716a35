"""Draws a named scene with its cast, and the recap of those that went before."""

from collections.abc import Iterator

import discord

from bot.engine.names import listed
from bot.engine.terms import Look, Tier
from bot.engine.veils import Glimpse
from bot.play.views.live import SceneCard
from bot.play.views.recap import Chapter, Story
from bot.text import markdown, wording
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import cards, controls, paging, pickers, tracks, turns
from bot.ui.cards import Card


def draw(shown: SceneCard) -> Card:
    """Draw a scene's card, from which the GM brings others in."""
    scene = shown.scene
    if scene is None:
        return Card("That scene was taken back.")
    if not scene.is_open:
        return Card(f"{bold(scene.name)} has ended.")
    cast = ", ".join(each.name + (" (away)" if each.away else "") for each in shown.cast) or "nobody yet"
    others = [pickers.option_for(each) for each in shown.others]
    other_way = "Make public (GM)" if scene.private else "Make private (GM)"
    items = [
        *turns.shortcuts(shown.campaign),
        cards.button(other_way, controls.SwitchScene(shown.campaign, scene.id, not scene.private)),
        *pickers.menu("Bring someone in (GM)", controls.JoinScene(shown.campaign, scene.id), others),
    ]
    footer = (
        "Private: only the GMs and its cast can read of it elsewhere. Sheets stay public."
        if scene.private
        else "Public"
    )
    embed = cards.embed(f"Scene: {scene.name}", markdown.fitted([f"**Cast:** {escape(cast)}"]), footer=footer)
    return Card(embed=embed, items=items)


def recap(story: Story, number: int = 0, *, private: bool) -> Card:
    """Draw the last scenes, and then where things stand."""
    blocks = [block for chapter in story.chapters for block in _chapter(chapter)]
    blocks += ["\n**Where things stand**", *(list(_standing(story)) or ["Nobody is hurt, and nothing waits."])]
    return paging.page(
        f"Recap: {story.name}", blocks, controls.Page(story.campaign, "recap", story.scenes, number), private=private
    )


def _chapter(chapter: Chapter) -> Iterator[str]:
    recap = chapter.recap
    facts = [bold(recap.name or ("A scene" if recap.ended else "This scene"))]
    if recap.channel:
        facts.append(f"in <#{recap.channel}>")
    if when := recap.started or recap.ended:
        facts.append(f"<t:{when}:f>")
    yield "\n" + DOT.join(facts if recap.ended else [*facts, "so far"])
    for told in chapter.characters:
        yield f"- {bold(told.headline)}: {escape(DOT.join(line.text for line in told.lines))}"
    for chase in recap.chases:
        yield f"- {escape(wording.chase_result(chase))}" + (f" *“{escape(chase.note)}”*" if chase.note else "")
    if not (chapter.characters or recap.chases):
        yield "- Nobody came to any lasting change."


def _standing(story: Story) -> Iterator[str]:
    for character in story.characters:
        lasting = [held for held in character.conditions if held.track or held.tier is not Tier.MINOR]
        lines = [escape(wording.name(held, story.rules) + wording.details(held, story.rules)) for held in lasting]
        lines += map(tracks.clock, character.clocks)
        for question in character.questions:
            since = discord.utils.format_dt(discord.utils.snowflake_time(question.cause), "R")
            lines.append(f"Waiting: {escape(tracks.waiting(character, question))}, asked {since}")
        is_whole = (
            character.look is Look.UNHURT
            if isinstance(character, Glimpse)
            else character.extra and not character.extra.marked
        )
        marks = [] if is_whole else wording.marks(character, story.rules)
        if marks or lines:
            yield "\n  ".join([f"- {bold(character.name)}{DOT}{listed(marks) or 'unharmed'}", *lines])
    yield from (f"- {tracks.clock(clock)}" for clock in story.clocks)
