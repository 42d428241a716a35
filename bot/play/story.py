"""The story: each scene as the GM's text and the bot's lines, for reading, editing and moving to another campaign."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from bot.engine import limits, notes
from bot.engine.audience import Audience
from bot.engine.errors import InputError, RuleError
from bot.engine.names import listed, valid_name
from bot.engine.sheet import Character
from bot.play import places, recap
from bot.play.errors import StaleError
from bot.play.lookup import casts, reach
from bot.play.state.listing import Listing, listing_of, ordered
from bot.play.state.records import ENDED, OPEN, CardLine, Recap, Scene, Witness
from bot.play.state.subjects import CARD_LINE, CHASE, CLOCK, DRAFT, KINDS, RECAP_OF_SCENE, SCENE, WITNESS
from bot.play.state.table import Table, new_id
from bot.play.state.viewer import Viewer
from bot.store.formats.campaign_file import ToldScene
from bot.text import changes, wording
from bot.text.deeds import Deed
from bot.text.narration import Line, Told
from bot.text.wording import DOT

_FATES = tuple(changes.FATES.values())
_NOTE = re.compile(r" ?\([^()]*\)")


class StoryLine(NamedTuple):
    """A generated line of the story. `keys` identify it in a scene's `left_out`, even after a character is renamed."""

    keys: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Chapter:
    """One scene of the story, with the lines that one viewer may read. An open scene has `recap.ended` of 0."""

    recap: Recap
    lines: list[str]

    @property
    def name(self) -> str:
        return self.recap.name or ("A scene" if self.recap.ended else "This scene")

    @property
    def at(self) -> int:
        return self.recap.started or self.recap.ended


def preload(table: Table) -> None:
    """Load everything that `chapters` needs for the whole story, so `chapters` can run off the database thread."""
    for kind in (SCENE, WITNESS, RECAP_OF_SCENE, DRAFT, CARD_LINE, CLOCK):
        table.subjects(KINDS[kind.name]).read_all()
    table.subjects(CHASE).read_tagged(ENDED)
    table.characters.many(each.id for each in table.index.values() if not each.retired)


def chapters(table: Table, viewer: Viewer, most: int = 0) -> list[Chapter]:
    """Return the scenes that the viewer knows of, oldest first.

    A nonzero `most` keeps only that many of the latest ended scenes. Open scenes do not count toward the limit.
    """
    stored = table.subjects(RECAP_OF_SCENE)
    known = (each for each in (stored.newest() if most else stored.values()) if viewer.knows(Audience.inside(each.id)))
    open_ = (each for each in _open(table) if viewer.knows(Audience.inside(each.id)))
    found = []
    for each in (*islice(known, most or None), *open_):
        shown = _kept(table, each, for_gm=viewer.is_gm)
        if each.ended or each.name or each.note or shown:
            found.append(Chapter(each, shown))

    def beginning(chapter: Chapter) -> tuple[bool, int, int, bool]:
        scene = table.subjects(SCENE).get(chapter.recap.id) if chapter.recap.started else None
        action = scene.cause if scene else chapter.recap.action
        return chapter.recap.id == recap.UNNAMED, chapter.at, action, scene is not None

    return sorted(found, key=beginning)


def newest_first(table: Table, most: int) -> list[Recap]:
    """List scenes for a GM to pick from: the open ones, then the latest `most` ended ones."""
    table.require_gm("edit the story")
    return [*_open(table), *islice(table.subjects(RECAP_OF_SCENE).newest(), most)]


def _open(table: Table) -> Iterator[Recap]:
    for scene in (*table.subjects(SCENE).tagged(OPEN).values(), Scene(recap.UNNAMED, "", 0, 0)):
        so_far = Recap(scene.id, 0, scene.name, scene.channel, scene.started, 0)
        yield table.subjects(DRAFT).get(scene.id, so_far)


def _kept(table: Table, scene: Recap, *, for_gm: bool) -> list[str]:
    return [text for keys, text in lines(table, scene, for_gm=for_gm) if set(keys).isdisjoint(scene.left_out)]


def lines(table: Table, scene: Recap, *, for_gm: bool) -> list[StoryLine]:
    """Return a scene's story lines, even those that the GM left out. Rolls that have a note come last."""
    if scene.lines or scene.gm_lines:
        return [StoryLine((_key(text),), text) for text in (for_gm and scene.gm_lines) or scene.lines]
    # All of a scene's readers get the same lines, so that one file can hold them.
    viewer = table.everyone.inside(scene.id).at(scene.channel if table.privacy.is_private(scene.id) else 0)
    viewer = table.viewer if for_gm else viewer
    stored = (line for line in recap.lines_under(table, scene.id).values() if viewer.hears_of(line.character))
    told = sorted(stored, key=lambda line: (line.action, line.told.headline))
    nets, chases = [(line.character, line.told) for line in told if line.choice in ("", recap.DID)], scene.chases
    if not scene.ended:
        open_ = casts.scenes(table)
        here = (each for each in viewer.in_play() if (each.scene if each.scene in open_ else recap.UNNAMED) == scene.id)
        cast = table.characters.many(each.id for each in here)
        nets += [(each.id, net) for each in cast if (net := recap.net_change(table, each))]
        chases = tuple(recap.chases_of(table, cast, scene.id))
    found = _outcomes(table, nets, scene.left_out)
    for chase in viewer.only(chases) if table.rules.has_track else ():
        runners = [each.name for each in map(viewer.listing, chase.runners) if each and not each.offstage]
        found.append(StoryLine((str(chase.id),), wording.chase_told(chase, runners)))
    for line in (each for each in told if each.choice == recap.FILLED):
        owner = viewer.listing(line.character)
        whose = f"{owner.name}'s" if owner and not owner.offstage else "The"
        found.append(StoryLine((_key(line.told.headline),), f"{whose} clock {line.told.headline} filled."))
    return [*dict.fromkeys(found), *_attempts(table, [each for each in told if each.choice == recap.TRIED])]


def _outcomes(table: Table, nets: list[tuple[int, Told]], left_out: tuple[str, ...]) -> list[StoryLine]:
    """Build a line of changes per character, merging identical lines.

    `nets` holds (character id, net change). Changes whose keys are in `left_out` go on a separate line.
    """
    what: dict[Listing, dict[bool, list[str]]] = {}
    known = {id_: _as_named(table, id_, net.headline) for id_, net in nets}
    for id_, text in ((id_, line.text) for id_, net in nets for line in net.lines):
        what.setdefault(known[id_], {}).setdefault(_key(id_, text) in left_out, []).append(text)
    alike: dict[tuple[bool, tuple[str, ...]], list[Listing]] = {}
    for each in ordered(what):
        for is_out, texts in what[each].items():
            alike.setdefault((is_out, tuple(texts)), []).append(each)
    return [
        StoryLine(
            tuple(_key(each.id, text) for each in group for text in texts),
            f"{wording.join_names(each.name for each in group)}: {DOT.join(texts)}",
        )
        for (_, texts), group in alike.items()
    ]


def _attempts(table: Table, tried: list[CardLine]) -> Iterator[StoryLine]:
    by_note: dict[str, dict[str, dict[str, None]]] = {}
    for line in tried:
        name = _as_named(table, line.character, line.told.headline).name
        by_note.setdefault(line.note, {}).setdefault(line.told.lines[0].text, {})[name] = None
    for note, results in by_note.items():
        told = "; ".join(f"{result} for {listed(names)}" for result, names in results.items())
        yield StoryLine((_key("tried", note),), f"{note}: {told}")


def _as_named(table: Table, id_: int, name_then: str) -> Listing:
    found = table.index.get(id_)
    return found if found and not found.offstage else listing_of(Character(id_, name_then, {}))


def _key(*parts: str | int) -> str:
    return f"{zlib.crc32(repr(parts).encode()):x}"


def kept_after_delete(table: Table, line: CardLine) -> CardLine | None:
    """Return a deleted character's story line without any text that their player may have typed, or None to drop it."""
    scene = recap.scene_of_line(line)
    if scene is None or line.choice == recap.FILLED or (line.choice and not line.by_gm):
        return None
    stored = table.subjects(RECAP_OF_SCENE).get(scene) or table.subjects(DRAFT).get(scene)
    texts = (
        each.text for each in line.told.lines if not (stored and _key(line.character, each.text) in stored.left_out)
    )
    kept = [
        Line(text if line.by_gm and (line.choice or text.startswith(_FATES)) else _without_notes(text))
        for text in texts
    ]
    return replace(line, told=Told(line.told.headline, kept)) if kept else None


def _without_notes(text: str) -> str:
    """Remove notes, which are in parentheses. If the parentheses are unbalanced, cut `text` at the first " ("."""
    shorter = text
    while _NOTE.search(shorter):
        shorter = _NOTE.sub("", shorter)
    return text.partition(" (")[0] if "(" in shorter or ")" in shorter else shorter


def to_edit(table: Table, scene_id: int) -> Recap:
    table.require_gm("edit the story")
    found = table.subjects(RECAP_OF_SCENE).get(scene_id) or next(
        (each for each in _open(table) if each.id == scene_id), None
    )
    if found is None:
        raise StaleError("That scene is gone, so nothing changed.")
    return found


def edit(table: Table, scene_id: int, name: str, text: str, left_out: Iterable[str], *, private: bool | None) -> None:
    old, scene = to_edit(table, scene_id), table.subjects(SCENE).get(scene_id)
    limits.within("The length of a scene's text", len(text), 0, max(limits.STORY, len(old.note)))
    new = replace(
        old, name=valid_name(name) if name else old.name, note=notes.valid(text), left_out=tuple(sorted(left_out))
    )
    is_switched = scene is not None and private not in (None, scene.private)
    if new == old and not is_switched:
        raise InputError("That leaves the scene as it was.")
    if (
        (new.name, new.note) != (old.name, old.note)
        and table.in_private
        and table.everyone.knows(Audience.inside(scene_id))
    ):
        raise RuleError("Everyone reads that scene. Edit it in a channel that they all read.")
    reach.allow(table)
    table.subjects(RECAP_OF_SCENE if old.ended else DRAFT)[scene_id] = new
    if scene and scene.name:
        table.subjects(SCENE)[scene_id] = replace(scene, name=new.name)
    table.log.belongs_to(scene_id if scene else 0)
    table.keep_private()
    table.announce(Deed("The story of {about} is edited"), Chapter(new, []).name)
    if new.note != old.note:
        table.report.whole.events.append(notes.change(old.note, new.note))
    if is_switched:
        places.set_privacy(table, scene_id, private=bool(private))


def to_file(table: Table) -> tuple[ToldScene, ...]:
    """Return every scene of the story as text, for a campaign export. Call `preload` first."""
    readers: dict[int, dict[int, None]] = {}
    for witness in table.subjects(WITNESS).values():
        readers.setdefault(witness.scene, {})[witness.player] = None
    found = []
    for chapter in chapters(table, table.viewer):
        scene = chapter.recap
        theirs = _kept(table, scene, for_gm=False)
        who = tuple(sorted(readers.get(scene.id, ()))) if table.privacy.is_private(scene.id) else None
        gms = () if chapter.lines == theirs else tuple(chapter.lines)
        found.append(ToldScene(scene.name, chapter.at or table.caller.at, scene.note, tuple(theirs), gms, who))
    return tuple(found)


def add_from_file(table: Table, scenes: Iterable[ToldScene]) -> int:
    """Add the scenes that an earlier import has not already added, and return how many that is."""
    had = list(table.subjects(RECAP_OF_SCENE).values())
    known = {(each.name, at, each.note, each.lines) for each in had for at in (each.started, 0)}
    new = [told for told in scenes if (told.name, told.at, told.text, told.lines) not in known]
    for number, told in enumerate(new, len(had) + 1):  # Small action ids sort before every real one.
        id_, at = new_id(), told.at or table.caller.at
        table.subjects(RECAP_OF_SCENE).create(
            id_, Recap(id_, number, told.name, 0, at, at, (), told.text, (), told.lines, told.gm_lines)
        )
        scene = Scene(id_, told.name, 0, at, is_open=False, private=told.readers is not None, cause=number)
        table.subjects(SCENE).create(id_, scene)
        for player in told.readers or ():
            table.subjects(WITNESS).create(new_id(), Witness(id_, player))
    return len(new)
