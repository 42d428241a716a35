"""The one place that decides what a reader sees. Whatever is drawn, suggested or exported has come through here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from msgspec import structs

from bot.engine import secrecy, veils
from bot.engine.audience import Audience
from bot.engine.sheet import Character, Clock, Condition
from bot.engine.terms import Secret
from bot.play.state.listing import Listing, ordered, shared_key
from bot.play.state.privacy import Privacy
from bot.play.state.records import ELSEWHERE
from bot.play.state.subjects import Subjects
from bot.store.history import Row


class _HasAudience(Protocol):
    @property
    def audience(self) -> Audience: ...


T = TypeVar("T", bound=_HasAudience)


@dataclass(frozen=True, slots=True)
class Viewer:
    """One reader of a campaign. With no user it is a channel, which sees what everyone may, and its own open scene."""

    characters: Subjects[Character]
    privacy: Privacy
    channel: int = 0
    user: int = 0
    is_gm: bool = False
    told: tuple[int, ...] = ()  # The shared secrets that their player has been told.
    scene: int = 0  # One more scene that it knows of.
    has_track: bool = True

    @property
    def public(self) -> "Viewer":
        """The channel that this reader is in."""
        return Viewer(self.characters, self.privacy, self.channel, has_track=self.has_track)

    @property
    def everyone(self) -> "Viewer":
        """A reader who is in no private scene's channel."""
        return Viewer(self.characters, self.privacy, has_track=self.has_track)

    def at(self, channel: int) -> "Viewer":
        """Give the same reader in another channel."""
        return replace(self, channel=channel)

    def inside(self, scene: int) -> "Viewer":
        """Give the reader of a card that belongs to a scene, and so stays in its channel after the scene has ended."""
        return replace(self, scene=scene)

    def knows(self, audience: Audience) -> bool:
        """Tell whether the reader is among an audience."""
        if self.is_gm:
            return True
        is_named = audience.players is None or self.user in audience.players
        return is_named and all(map(self._knows_scene, audience.scenes))

    def _knows_scene(self, scene: int) -> bool:
        if scene == self.scene or not self.privacy.is_private(scene):
            return True
        return self.privacy.has_had(scene, self.user) if self.user else self.privacy.is_played_in(scene, self.channel)

    def unseen_scenes(self) -> set[int]:
        """Give the ids of the scenes that do not exist for the reader."""
        return {each for each in self.privacy.all() if not self.knows(Audience.inside(each))}

    def sees(self, thing: _HasAudience) -> bool:
        """Tell whether something exists for the reader."""
        return self.knows(thing.audience)

    def only(self, things: Iterable[T]) -> list[T]:
        """Keep the things that exist for the reader."""
        return [thing for thing in things if self.knows(thing.audience)]

    def sheet(self, character: Character) -> Character:
        """Give a sheet as the reader is shown it, which with the Harm track off has none. It must never be saved."""
        known = self.known_of(character)
        return known if self.has_track else veils.without_track(known)

    def known_of(self, character: Character) -> Character:
        """Give a sheet without what the reader may not know."""
        held = (each for each in character.conditions if self.knows(secrecy.of_condition(character, each)))
        shown = replace(
            character,
            conditions=tuple(self._marked(character, each) for each in held),
            questions=tuple(each for each in character.questions if self.knows(secrecy.of_question(character, each))),
            ignored=tuple(each for each in character.ignored if self.knows(secrecy.of_condition(character, each))),
            clocks=tuple(self.clocks(character.clocks)),
            notes=character.notes if self.is_gm else "",
            scene=character.scene if self.knows(Audience.inside(character.scene)) else self._in_place_of(character),
            made_in=self._if_private(character.made_in),
        )
        return veils.glimpse(shown) if character.veiled and not self.is_gm else shown

    def _marked(self, character: Character, held: Condition) -> Condition:
        is_untold = self.is_gm and held.secret is Secret.PLAYER and shared_key(character, held) not in self.told
        return replace(held, secret=Secret.UNTOLD) if is_untold else held

    def _in_place_of(self, character: Character) -> int:
        return ELSEWHERE.id if self.privacy.is_open(character.scene) else 0

    def _if_private(self, scene: int) -> int:
        return scene if scene and self.privacy.is_private(scene) else 0

    def clocks(self, clocks: Iterable[Clock]) -> list[Clock]:
        """Give the clocks that exist for the reader. They too are only for showing."""
        return [replace(each, made_in=self._if_private(each.made_in)) for each in self.only(clocks)]

    def sheets(self, listings: Iterable[Listing]) -> list[Character]:
        """Read some sheets, each as `sheet` gives it."""
        return [self.sheet(each) for each in self.characters.many(each.id for each in self.only(listings))]

    def listing(self, id_: int | None) -> Listing | None:
        """Find a character who exists for the reader."""
        found = self.characters.index.get(id_ or 0)
        return found if found and self.sees(found) else None

    def listings(self) -> list[Listing]:
        """List in order all who exist for the reader."""
        return ordered(
            structs.replace(each, made_in=self._if_private(each.made_in)) if each.made_in else each
            for each in self.only(self.characters.index.values())
        )

    def in_play(self) -> list[Listing]:
        """List those of them who are not retired."""
        return [each for each in self.listings() if not each.retired]

    def hears_of(self, character: int | None) -> bool:
        """Tell whether the reader may be told what happened to a character, who may since have been cleared away."""
        return character not in self.characters.index or self.listing(character) is not None

    def reads(self, row: Row) -> bool:
        """Tell whether the reader may be told what a row of the history says."""
        audience = Audience(row.known_to.players) if row.user_id == self.user else row.known_to  # They were there.
        return self.knows(audience) and self.hears_of(row.subject_id)
