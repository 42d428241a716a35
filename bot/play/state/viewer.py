"""The one place that decides what a reader sees. Whatever is drawn, suggested or exported has come through here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from bot.engine.audience import Audience
from bot.engine.events import ClockEvent, Event
from bot.engine.sheet import Character
from bot.play.state.listing import Listing, ordered
from bot.play.state.subjects import Subjects
from bot.store.history import Row


class _HasAudience(Protocol):
    @property
    def audience(self) -> Audience: ...


T = TypeVar("T", bound=_HasAudience)


@dataclass(frozen=True, slots=True)
class Viewer:
    """One reader of a campaign. With no user it is the public channel, which sees what everyone may."""

    characters: Subjects[Character]
    user: int = 0
    is_gm: bool = False

    @property
    def public(self) -> "Viewer":
        """The public channel of the same campaign."""
        return Viewer(self.characters)

    def knows(self, audience: Audience) -> bool:
        """Tell whether the reader is among an audience."""
        return self.is_gm or audience.players is None or self.user in audience.players

    def sees(self, thing: _HasAudience) -> bool:
        """Tell whether something exists for the reader."""
        return self.knows(thing.audience)

    def only(self, things: Iterable[T]) -> list[T]:
        """Keep the things that exist for the reader."""
        return [thing for thing in things if self.knows(thing.audience)]

    def sheet(self, character: Character) -> Character:
        """Give a sheet without what the reader may not know. It is for showing, and must never be saved."""
        if self.is_gm:
            return character
        return replace(character, clocks=tuple(self.only(character.clocks)))

    def sheets(self, listings: Iterable[Listing]) -> list[Character]:
        """Read some sheets, each as `sheet` gives it."""
        return [self.sheet(each) for each in self.characters.many(each.id for each in self.only(listings))]

    def events(self, events: Iterable[Event]) -> list[Event]:
        """Keep the events that the reader may be told, of something that they see."""
        return [event for event in events if not isinstance(event, ClockEvent) or self.sees(event.clock)]

    def listing(self, id_: int | None) -> Listing | None:
        """Find a character who exists for the reader."""
        found = self.characters.index.get(id_ or 0)
        return found if found and self.sees(found) else None

    def listings(self) -> list[Listing]:
        """List in order all who exist for the reader."""
        return ordered(self.only(self.characters.index.values()))

    def in_play(self) -> list[Listing]:
        """List those of them who are not retired."""
        return [each for each in self.listings() if not each.retired]

    def hears_of(self, character: int | None) -> bool:
        """Tell whether the reader may be told what happened to a character, who may since have been cleared away."""
        return character not in self.characters.index or self.listing(character) is not None

    def reads(self, row: Row) -> bool:
        """Tell whether the reader may be told what a row of the history says."""
        return self.knows(row.known_to) and self.hears_of(row.subject_id)
