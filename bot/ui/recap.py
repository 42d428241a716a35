"""Draws the history, the recap and the Journal. The Journal is the whole campaign's story as a Markdown file."""

from collections.abc import Iterator
from datetime import UTC, datetime

import discord

from bot.engine.names import listed, units
from bot.engine.terms import Look, Tier
from bot.engine.veils import Glimpse
from bot.play.story import Chapter
from bot.play.views.recap import HistoryPage, Story
from bot.store.history import Row
from bot.text import markdown, wording
from bot.text.markdown import bold, escape, mention
from bot.text.wording import DOT
from bot.ui import cards, controls, tracks
from bot.ui.cards import Card

_ALL_WELL = "Nobody is hurt, and nothing is waiting."


def draw(story: Story, number: int = 0, *, private: bool) -> Card:
    blocks = []
    for chapter in story.chapters:
        facts = [
            bold(chapter.name),
            *[f"<t:{chapter.at}:D>"] * bool(chapter.at),
            *["so far"] * (not chapter.recap.ended),
        ]
        blocks += ["\n" + DOT.join(facts), *map(escape, chapter.recap.note.splitlines()), *_lines(chapter)]
    blocks += ["\n**Where things stand**", *(list(_standing(story, in_discord=True)) or [_ALL_WELL])]
    items = [
        cards.button("Journal", controls.Journal(story.campaign)),
        cards.button("Edit (GM)", controls.EditStory(story.campaign)),
    ]
    page = controls.Page(story.campaign, "recap", story.scenes, number)
    return cards.page(f"Recap: {story.name}", blocks, page, items, private=private)


def journal(story: Story) -> bytes:
    """Return the campaign's story as a UTF-8 Markdown file: a recap of each scene, then where things stand."""
    blocks = [f"# {escape(story.name)}"]
    for chapter in story.chapters:
        facts = [f"{datetime.fromtimestamp(chapter.at, UTC):%Y-%m-%d}"] * bool(chapter.at) + ["so far"] * (
            not chapter.recap.ended
        )
        blocks += [f"## {escape(chapter.name)}", f"*{', '.join(facts)}*"]
        blocks += [*map(escape, chapter.recap.note.splitlines()), "\n".join(_lines(chapter))]
    blocks += ["## Where things stand", "\n".join(_standing(story, in_discord=False)) or _ALL_WELL]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _lines(chapter: Chapter) -> list[str]:
    split = (line.partition(": ") for line in chapter.lines)
    lines = [f"- {bold(lead)}: {escape(rest)}" if rest else f"- {escape(lead)}" for lead, _, rest in split]
    return lines or ([] if chapter.recap.note else ["- Nothing lasting happened."])


def _standing(story: Story, *, in_discord: bool) -> Iterator[str]:
    for character in story.characters:
        lasting = [held for held in character.conditions if held.track or held.tier is not Tier.MINOR]
        lines = [escape(wording.name(held, story.rules) + wording.details(held, story.rules)) for held in lasting]
        lines += map(tracks.clock, character.clocks)
        for question in character.questions:
            since = discord.utils.format_dt(discord.utils.snowflake_time(question.cause), "R")
            lines.append(f"Waiting: {escape(tracks.waiting(character, question))}" + f", asked {since}" * in_discord)
        if isinstance(character, Glimpse):
            is_whole = character.look is Look.UNHURT
        else:
            is_whole = bool(character.extra and not character.extra.marked)
        marks = [] if is_whole else wording.marks(character, story.rules)
        if marks or lines:
            yield ("\n  " if in_discord else "\n  - ").join(
                [DOT.join([f"- {bold(character.name)}", *filter(None, [listed(marks)])]), *lines]
            )
    yield from (f"- {tracks.clock(clock)}" for clock in story.clocks)


def history_page(shown: HistoryPage) -> Card:
    """Draw a page of history. It is always private, because it can include secrets that only this reader may know."""
    title = f"{bold(f'History of {shown.name}' if shown.character else 'History')}, page {shown.number + 1}"
    control = controls.Page(shown.campaign, "history", shown.character, shown.number)
    items = cards.page_buttons(control, shown.number, more=shown.more, labels=("Newer", "Older"))
    entries = [_entry(row) for row in shown.rows] or ["Nothing has happened yet."]
    if units(whole := "\n".join([title, *entries])) <= markdown.CONTENT:
        return Card(whole, items=items, private=True)
    embed = cards.embed("", "\n".join(markdown.shared_out(entries, markdown.PAGE)))  # Embeds hold more text.
    return Card(title, embed, items, private=True)


def _entry(row: Row) -> str:
    small = [f"<t:{row.at}:R>", f"{'GM' if row.by_gm else 'Player'} {mention(row.user_id)}"]
    if row.undone:
        small.append("**undone**")
    small += row.known_to.tag("private")
    headline = bold(row.headline) + (f" ({row.whom})" if row.whom else "")
    return f"{headline}\n-# {DOT.join([*small, *(escape(line.rstrip('.')) for line in row.details)])}"
