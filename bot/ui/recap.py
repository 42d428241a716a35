"""Draws what has happened: the history, the recap, and the Journal, a Markdown file of the whole campaign."""

from collections.abc import Iterator
from datetime import UTC, datetime

import discord

from bot.engine.chases import Chase
from bot.engine.names import listed, units
from bot.engine.terms import Look, Tier
from bot.engine.veils import Glimpse
from bot.play.views.recap import Chapter, HistoryPage, Story
from bot.store.history import Row
from bot.text import markdown, wording
from bot.text.markdown import bold, escape, mention
from bot.text.wording import DOT
from bot.ui import cards, controls, tracks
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
    return cards.page(f"Recap: {story.name}", blocks, page, [cards.button("Journal", journal)], private=private)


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
    lines += [f"- {bold(wording.join_names(names))}: {escape(what)}" for what, names in alike.items()]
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


def history_page(shown: HistoryPage) -> Card:
    """Draw a page of history. It is private, because each reader is shown what they may know."""
    title = f"{bold(f'History of {shown.name}' if shown.character else 'History')}, page {shown.number + 1}"
    control = controls.Page(shown.campaign, "history", shown.character, shown.number)
    items = cards.page_buttons(control, shown.number, more=shown.more, labels=("Newer", "Older"))
    entries = [_entry(row) for row in shown.rows] or ["Nothing has happened yet."]
    if units(whole := "\n".join([title, *entries])) <= markdown.CONTENT:
        return Card(whole, items=items, private=True)
    embed = cards.embed("", "\n".join(markdown.shared_out(entries, markdown.PAGE)))  # Embeds hold more text.
    return Card(title, embed, items, private=True)


def _entry(row: Row) -> str:
    """Format a row as a headline, with its time, user and details in small print below."""
    small = [f"<t:{row.at}:R>", f"{'GM' if row.by_gm else 'Player'} {mention(row.user_id)}"]
    if row.undone:
        small.append("**undone**")
    small += row.known_to.tag("private")
    headline = bold(row.headline) + (f" ({row.whom})" if row.whom else "")
    return f"{headline}\n-# {DOT.join([*small, *(escape(line.rstrip('.')) for line in row.details)])}"
