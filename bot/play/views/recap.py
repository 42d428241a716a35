"""What the last scenes came to, and where things stand, as one reader may see it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.engine.audience import Audience
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Clock
from bot.play import clocks
from bot.play.lookup import casts
from bot.play.recap import UNNAMED, chases_of, lines_under, net_change
from bot.play.state.kinds import RECAP_OF_SCENE
from bot.play.state.listing import Listing, listing_of, ordered
from bot.play.state.records import ELSEWHERE, Recap, Scene
from bot.play.state.table import Table
from bot.play.state.viewer import Viewer
from bot.text import deeds
from bot.text.narration import Line, Told

MOST = 10


@dataclass(frozen=True)
class Chapter:
    """A scene with each character's net change. One that is still open has not `ended`."""

    recap: Recap
    characters: list[Told]


@dataclass(frozen=True)
class Story:
    """The last scenes, oldest first, and the state that they left."""

    campaign: int
    name: str
    scenes: int
    chapters: list[Chapter]
    characters: list[Character]
    clocks: list[Clock]
    rules: Rules


def story(table: Table, scenes: int, viewer: Viewer) -> Story:
    """Tell the last scenes that a reader knows of, those still open included."""
    shown = viewer.sheets(viewer.in_play())
    known = (each for each in table.subjects(RECAP_OF_SCENE).values() if viewer.knows(Audience.inside(each.id)))
    ended = sorted(known, key=lambda recap: (recap.action, recap.started))[-scenes:]
    chapters = [
        Chapter(replace(each, chases=tuple(viewer.only(each.chases))), _told(table, viewer, each.id)) for each in ended
    ]
    open_ = casts.seen_by(table, viewer)
    for scene in (*(each for each in open_.values() if each is not ELSEWHERE), None):
        cast, place = [each for each in shown if open_.get(each.scene) == scene], scene or Scene(UNNAMED, "", 0, 0)
        ran, told = viewer.only(chases_of(table, cast, place.id)), _told(table, viewer, place.id, cast)
        if scene or ran or told:
            chapters.append(Chapter(Recap(0, 0, place.name, place.channel, place.started, 0, tuple(ran)), told))
    return Story(table.id, table.name, scenes, chapters, shown, clocks.of_campaign(table, viewer), table.rules)


def _told(table: Table, viewer: Viewer, scene: int, cast: Iterable[Character] = ()) -> list[Told]:
    """Give each character one account: their stored lines, and for those still in the `cast`, the change so far."""
    stored = sorted(lines_under(table, scene).values(), key=lambda line: line.action)
    nets = [(line.character, line.told) for line in stored]
    nets += [(each.id, net) for each in cast if (net := net_change(each, table.rules))]
    lines: dict[int, list[Line]] = {}
    known: dict[int, Listing] = {}
    for id_, net in nets:
        lines.setdefault(id_, []).extend(net.lines)
        # A deleted character's lines are erased, so one who is not in the index is an extra who was cleared away.
        known[id_] = table.index.get(id_) or listing_of(Character(id_, net.headline, {}))
    shown = ordered(viewer.only(known.values()))
    return [Told(deeds.IN_A_RECAP.told(each.name, ""), lines[each.id]) for each in shown]
