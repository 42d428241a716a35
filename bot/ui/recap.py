"""Draws the recap of recent scenes, and writes the journal, a Markdown file that covers the whole campaign."""

from collections.abc import Iterator
from datetime import UTC, datetime

import discord

from bot.engine.chases import Chase
from bot.engine.names import listed
from bot.engine.terms import Look, Tier
from bot.engine.veils import Glimpse
from bot.play.views.recap import Chapter, Story
from bot.text import wording
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import cards, controls, paging, tracks
from bot.ui.cards import Card

_ALL_WELL = "Nobody is hurt, and nothing waits."


def draw(story: Story, number: int = 0, *, private: bool) -> Card:
    blocks = []
    for chapter in story.chapters:
        recap, when = chapter.recap, chapter.recap.started or chapter.recap.ended
        facts = [bold(_name(chapter)), *[f"<t:{when}:D>"] * bool(when), *["so far"] * (not recap.ended)]
        blocks += ["\n" + DOT.join(facts), *_told(chapter)]
    blocks += ["\n**Where things stand**", *(list(_standing(story, with_times=True)) or [_ALL_WELL])]
    page, journal = controls.Page(story.campaign, "recap", story.scenes, number), controls.Journal(story.campaign)
    return paging.page(f"Recap: {story.name}", blocks, page, [cards.button("Journal", journal)], private=private)


def journal(story: Story) -> bytes:
    """Return the story as UTF-8 Markdown."""
    lines = [f"# {escape(story.name)}"]
    for chapter in story.chapters:
        when = chapter.recap.started or chapter.recap.ended
        facts = [
            *[f"{datetime.fromtimestamp(when, UTC):%Y-%m-%d}"] * bool(when),
            *["so far"] * (not chapter.recap.ended),
        ]
        lines += ["", f"## {escape(_name(chapter))}", "", f"*{', '.join(facts)}*", "", *_told(chapter, gap=True)]
    lines += ["", "## Where things stand", "", *(list(_standing(story, with_times=False)) or [_ALL_WELL])]
    return "\n".join([*lines, ""]).encode()


def _name(chapter: Chapter) -> str:
    return chapter.recap.name or ("A scene" if chapter.recap.ended else "This scene")


def _chase(chase: Chase, runners: list[str]) -> str:
    score = f"{chase.ours} to {chase.theirs}" + (f" against {chase.against}" if chase.against else "")
    told = escape(f"{wording.chase_end(chase, runners)}, {score}.")
    return f"- {told} *“{escape(chase.note)}”*" if chase.note else f"- {told}"


def _told(chapter: Chapter, *, gap: bool = False) -> list[str]:
    recap, alike = chapter.recap, dict[str, list[str]]()
    lines = [
        f"- *{escape(tried)}*: "
        + escape("; ".join(f"{result} for {listed(names)}" for result, names in results.items()))
        for tried, results in chapter.tried.items()
    ]
    for told in chapter.characters:
        alike.setdefault(DOT.join(line.text for line in told.lines), []).append(told.headline)
    lines += [f"- {bold(wording.roll_call(names))}: {escape(what)}" for what, names in alike.items()]
    lines += [_chase(chase, chapter.runners[chase.id]) for chase in recap.chases]
    lines += [f"- {escape(clock)} filled." for clock in chapter.filled]
    own = [f"The GM: *“{escape(recap.note)}”*", *[""] * gap] if recap.note else []
    return own + (lines or ([] if own else ["- Nothing came of it that lasts."]))


def _standing(story: Story, *, with_times: bool) -> Iterator[str]:
    for character in story.characters:
        lasting = [held for held in character.conditions if held.track or held.tier is not Tier.MINOR]
        lines = [escape(wording.name(held, story.rules) + wording.details(held, story.rules)) for held in lasting]
        lines += map(tracks.clock, character.clocks)
        for question in character.questions:
            since = discord.utils.format_dt(discord.utils.snowflake_time(question.cause), "R")
            lines.append(f"Waiting: {escape(tracks.waiting(character, question))}" + f", asked {since}" * with_times)
        if isinstance(character, Glimpse):
            is_whole = character.look is Look.UNHURT
        else:
            is_whole = bool(character.extra and not character.extra.marked)
        marks = [] if is_whole else wording.marks(character, story.rules)
        if marks or lines:
            yield "\n  ".join([DOT.join([f"- {bold(character.name)}", *filter(None, [listed(marks)])]), *lines])
    yield from (f"- {tracks.clock(clock)}" for clock in story.clocks)
