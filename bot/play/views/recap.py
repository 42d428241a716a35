"""Reads what has happened, for one viewer: the history, and the recap of scenes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.engine.audience import Audience
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Clock
from bot.play import clocks
from bot.play.errors import StaleError
from bot.play.lookup import casts, roster
from bot.play.recap import FILLED, TRIED, UNNAMED, chases_of, lines_under, net_change
from bot.play.state.listing import Listing, listing_of, ordered
from bot.play.state.records import OPEN, CardLine, Recap, Scene
from bot.play.state.subjects import RECAP_OF_SCENE, SCENE
from bot.play.state.table import Table
from bot.play.state.viewer import Viewer
from bot.store import history
from bot.store.history import Row
from bot.text.narration import Line, Told

MOST = 10


PAGE = 8


@dataclass(frozen=True)
class Chapter:
    """One scene of the recap. `recap.ended` is 0 if the scene is still open."""

    recap: Recap
    tried: dict[str, dict[str, list[str]]]  # Roll note -> result -> rollers' names.
    runners: dict[int, list[str]]  # Chase id -> runners' names.
    characters: list[Told]
    filled: list[str]  # The clocks that filled.


@dataclass(frozen=True)
class Story:
    """A whole recap: its scenes in the order that they began, then the current characters and clocks."""

    campaign: int
    name: str
    scenes: int
    chapters: list[Chapter]
    characters: list[Character]
    clocks: list[Clock]
    rules: Rules


def story(table: Table, scenes: int, viewer: Viewer) -> Story:
    """Return a recap of the last `scenes` ended scenes that the viewer knows of (0 for all), plus the open ones."""
    shown, named = viewer.sheets(viewer.in_play()), table.subjects(SCENE)
    known = (each for each in table.subjects(RECAP_OF_SCENE).values() if viewer.knows(Audience.inside(each.id)))
    ended = sorted(known, key=lambda recap: (recap.action, recap.started))[-scenes:]
    chapters = [_chapter(table, viewer, each) for each in ended]
    open_ = casts.seen_by(table, viewer)
    for scene in (*viewer.only(table.subjects(SCENE).tagged(OPEN).values()), None):
        cast, place = [each for each in shown if open_.get(each.scene) == scene], scene or Scene(UNNAMED, "", 0, 0)
        so_far = Recap(
            place.id, 0, place.name, place.channel, place.started, 0, tuple(chases_of(table, cast, place.id))
        )
        chapter = _chapter(table, viewer, so_far, cast)
        if place.name or chapter.recap.chases or chapter.tried or chapter.characters or chapter.filled:
            chapters.append(chapter)

    def beginning(chapter: Chapter) -> tuple[bool, int, int]:
        recap, scene = chapter.recap, named.get(chapter.recap.id) if chapter.recap.started else None
        return recap.id == UNNAMED, recap.started or recap.ended, scene.cause if scene else recap.action

    chapters.sort(key=beginning)
    return Story(table.id, table.name, scenes, chapters, shown, clocks.of_campaign(table, viewer), table.rules)


def _chapter(table: Table, viewer: Viewer, recap: Recap, cast: Iterable[Character] = ()) -> Chapter:
    stored = (line for line in lines_under(table, recap.id).values() if viewer.hears_of(line.character))
    lines = sorted(stored, key=lambda line: (line.action, line.told.headline))
    tried: dict[str, dict[str, list[str]]] = {}
    for line in (each for each in lines if each.choice == TRIED):
        name = known.name if (known := viewer.listing(line.character)) else line.told.headline
        tried.setdefault(line.note, {}).setdefault(line.told.lines[0].text, []).append(name)
    filled = [_clock(viewer, line) for line in lines if line.choice == FILLED]
    nets = [(line.character, line.told) for line in lines if not line.choice]
    nets += [(each.id, net) for each in cast if (net := net_change(table, table.characters[each.id]))]
    seen = replace(recap, chases=tuple(viewer.only(recap.chases)) if table.rules.has_track else ())
    runners = {chase.id: [each.name for each in map(viewer.listing, chase.runners) if each] for chase in seen.chases}
    return Chapter(seen, tried, runners, _accounts(table, nets), list(dict.fromkeys(filled)))


def _clock(viewer: Viewer, line: CardLine) -> str:
    owner = viewer.listing(line.character)
    return f"{owner.name}'s clock {line.told.headline}" if owner else f"The clock {line.told.headline}"


def _accounts(table: Table, nets: list[tuple[int, Told]]) -> list[Told]:
    """Merge each character's changes into one entry, even if they left the scene and came back."""
    lines: dict[int, list[Line]] = {}
    known: dict[int, Listing] = {}
    for id_, net in nets:
        lines.setdefault(id_, []).extend(net.lines)
        # A deleted character's lines are erased, so one who is not in the index is an extra who was cleared away.
        found = table.index.get(id_)
        known[id_] = found if found and not found.offstage else listing_of(Character(id_, net.headline, {}))
    return [Told(each.name, lines[each.id]) for each in ordered(known.values())]


@dataclass(frozen=True)
class HistoryPage:
    """A page of history, newest first. `character` is 0 if the page covers the whole campaign."""

    campaign: int
    character: int
    name: str
    number: int
    rows: list[Row]
    more: bool


def history_page(table: Table, named: roster.Named, number: int) -> HistoryPage:
    """Return a page of history. The query applies the viewer's filters too, so that pages come back full."""
    character, viewer = None if named is None else roster.find(table, named, retired=True), table.viewer
    rows = history.page(
        table.db,
        table.id,
        character=character.id if character else None,
        player=None if viewer.is_gm else viewer.user,
        hidden=[each.id for each in table.index.values() if not viewer.sees(each)],
        skip=number * PAGE,
        count=PAGE + 1,
        unseen_scenes=() if viewer.is_gm else viewer.unseen_scenes(),
    )
    whose = (character.id, character.name) if character else (0, "")
    shown = [row if viewer.is_gm or not row.undone else _without_words(row) for row in rows[:PAGE] if viewer.reads(row)]
    return HistoryPage(table.id, *whose, number, shown, len(rows) > PAGE)


def _without_words(row: Row) -> Row:
    """Cut an undone row down to its headline and any roll's result, since it may have been a secret told by mistake."""
    return row._replace(summary="\n".join([row.bare_headline, *row.details[: row.kind is history.Kind.ROLL]]))


def read_action(table: Table, action_id: int) -> list[tuple[str, list[str]]]:
    """Return an action's (headline, detail lines) pairs. Raise StaleError if the caller can read none."""
    rows = [row for row in history.standing(table.db, table.id, [action_id]) if row.summary and table.viewer.reads(row)]
    if not rows:
        raise StaleError("That was undone, so there is no more of it to read.")
    return [(row.headline, row.details) for row in rows]
