"""The only place that decides what a reader may see. All that is drawn, suggested or exported is filtered here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from msgspec import structs

from bot.engine import secrecy, veils, words
from bot.engine.audience import Audience, own_scene
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Clock, Condition
from bot.engine.terms import Secret
from bot.play.state.listing import Listing, ordered, shared_key
from bot.play.state.records import ELSEWHERE, OPEN, PRIVATE, Scene, Witness
from bot.play.state.subjects import Subjects
from bot.store.history import Row


class _HasAudience(Protocol):
    @property
    def audience(self) -> Audience: ...


T = TypeVar("T", bound=_HasAudience)
W = TypeVar("W")


@dataclass(frozen=True)
class Privacy:
    """Looks up which scenes are private and who may read them."""

    scenes: Subjects[Scene]
    witnesses: Subjects[Witness]
    undone: tuple[int, ...]  # The ids of private scenes that an undo removed.

    def is_private(self, id_: int) -> bool:
        was, now = self._scene(id_)
        return scene.private if (scene := now or was) else id_ < 0 or id_ in self.undone

    def is_open(self, id_: int) -> bool:
        return id_ in self.scenes.tagged(OPEN)

    def is_played_in(self, id_: int, channel: int) -> bool:
        """Return True if the scene is open in the channel, or was when this action began."""
        return any(scene and scene.is_open and scene.channel == channel for scene in self._scene(id_))

    def began_in(self, id_: int, channel: int) -> bool:
        """Return True if the scene began in this private channel. Anyone there can scroll up and read it."""
        return any(scene and 0 != scene.shows_in == channel for scene in self._scene(id_))

    def has_had(self, id_: int, player: int) -> bool:
        """Return True if the player may read the scene, which usually means that they have been in its cast."""
        return id_ == own_scene(player) or bool(self.witnesses.tagged(f"{player}/{id_}"))

    def outsiders(self, channel: int, players: Iterable[int]) -> frozenset[int]:
        """Return the `players` who are shut out of a private scene in `channel`. A ping would bring them into it."""
        here = {id_: each for id_, each in self.scenes.tagged(OPEN).items() if each.channel == channel}
        if not any(each.in_private_thread or (each.private and each.name) for each in here.values()):
            return frozenset()
        here |= self.scenes.tagged(f"{PRIVATE}{channel}")
        return frozenset(each for each in players if not any(self.has_had(id_, each) for id_ in here))

    def _scene(self, id_: int) -> tuple[Scene | None, Scene | None]:
        return self.scenes.states(id_) if id_ > 0 else (None, None)


@dataclass(frozen=True, slots=True)
class Viewer:
    """One reader of a campaign. With no `user`, the reader is a channel, which sees its scene and what is public."""

    characters: Subjects[Character]
    privacy: Privacy
    rules: Rules
    channel: int = 0
    user: int = 0
    is_gm: bool = False
    told: tuple[int, ...] = ()  # The `shared_key` of each secret already shown to its player.
    scene: int = 0  # An extra scene that this viewer knows of. See `inside`.

    @property
    def public(self) -> "Viewer":
        """The viewer for a public reply in this reader's channel."""
        return Viewer(self.characters, self.privacy, self.rules, self.channel)

    @property
    def everyone(self) -> "Viewer":
        """A viewer that sees only what every channel may see. Unlike `public`, it cannot see a private scene here."""
        return Viewer(self.characters, self.privacy, self.rules)

    def at(self, channel: int) -> "Viewer":
        return replace(self, channel=channel)

    def inside(self, scene: int) -> "Viewer":
        """Return a viewer that may also read `scene`. A scene's cards need this, since they stay up after it ends."""
        return replace(self, scene=scene)

    def knows(self, audience: Audience) -> bool:
        if self.is_gm:
            return True
        is_named = audience.players is None or self.user in audience.players
        return is_named and all(map(self._knows_scene, audience.scenes))

    def _knows_scene(self, scene: int) -> bool:
        if scene == self.scene or not self.privacy.is_private(scene) or self.privacy.began_in(scene, self.channel):
            return True
        return self.privacy.has_had(scene, self.user) if self.user else self.privacy.is_played_in(scene, self.channel)

    def sees(self, thing: _HasAudience) -> bool:
        return self.knows(thing.audience)

    def only(self, things: Iterable[T]) -> list[T]:
        return [thing for thing in things if self.knows(thing.audience)]

    def sheet(self, character: Character) -> Character:
        """Return a copy to show this reader: secrets are removed, and so is the track if it is off. Never save it."""
        return veils.as_played(self.known_of(character), self.rules)

    def known_of(self, character: Character) -> Character:
        """Return the character without what this reader may not see. Unlike `sheet`, always keep the Harm track."""
        if _has_no_secrets(character) and not character.made_in and self.knows(Audience.inside(character.scene)):
            return character
        character = self.without_words(character, character)
        held = (each for each in character.conditions if self.knows(secrecy.of_condition(character, each)))
        shown = replace(
            character,
            conditions=tuple(self._marked(character, each) for each in held),
            questions=tuple(each for each in character.questions if self.knows(secrecy.of_question(character, each))),
            ignored=tuple(each for each in character.ignored if self.knows(secrecy.of_condition(character, each))),
            clocks=tuple(self.clocks(character.clocks)),
            notes=character.notes if self.is_gm else "",
            player_notes=character.player_notes if self.knows(secrecy.of_player_notes(character)) else "",
            scene=character.scene if self.knows(Audience.inside(character.scene)) else self._in_place_of(character),
            made_in=self._if_private(character.made_in),
            words=tuple(
                pair for pair in character.words if self._if_private(pair[1]) and self._may_read(character, pair[1])
            ),
        )
        return veils.glimpse(shown) if character.veiled and not self.is_gm else shown

    def without_words(self, thing: W, *of: Character) -> W:
        """Return a copy of a sheet or event without any text that was typed in a scene hidden from the reader.

        The scene of each text is looked up in the `words` field of the characters in `of`.
        """
        return words.without(
            thing, [text for each in of for text, scene in each.words if not self._may_read(each, scene)]
        )

    def _may_read(self, character: Character, scene: int) -> bool:
        return character.player == self.user or self.knows(Audience.inside(scene))

    def _marked(self, character: Character, held: Condition) -> Condition:
        is_untold = self.is_gm and held.secret is Secret.PLAYER and shared_key(character, held) not in self.told
        return replace(held, secret=Secret.UNTOLD) if is_untold else held

    def _in_place_of(self, character: Character) -> int:
        return ELSEWHERE.id if self.privacy.is_open(character.scene) else 0

    def _if_private(self, scene: int) -> int:
        return scene if scene and self.privacy.is_private(scene) else 0

    def clocks(self, clocks: Iterable[Clock]) -> list[Clock]:
        """Return display copies of the clocks that the reader may see. Never save them."""
        return [replace(each, made_in=self._if_private(each.made_in)) for each in self.only(clocks)]

    def sheets(self, listings: Iterable[Listing]) -> list[Character]:
        """Load the sheets of the characters that the reader may see, and filter each through `sheet`."""
        return [self.sheet(each) for each in self.characters.many(each.id for each in self.only(listings))]

    def finds(self, character: Listing) -> bool:
        """Return True if the reader can look a character up. Only a GM can find one who is offstage."""
        return self.is_gm or (self.sees(character) and not character.offstage)

    def listing(self, id_: int | None) -> Listing | None:
        found = self.characters.index.get(id_ or 0)
        return found if found and self.finds(found) else None

    def listings(self, where: Callable[[Listing], bool] = bool) -> list[Listing]:
        """Return the sorted listings that the reader may see. `where` filters first, which saves database reads."""
        return ordered(
            structs.replace(each, made_in=self._if_private(each.made_in)) if each.made_in else each
            for each in self.characters.index.values()
            if where(each) and self.finds(each)
        )

    def in_play(self) -> list[Listing]:
        return self.listings(lambda each: not each.retired)

    def hears_of(self, character: int | None) -> bool:
        """Return True if the reader may see the character with this id, or if there is no such character."""
        found = self.characters.index.get(character or 0)
        return found is None or self.sees(found)

    def reads(self, row: Row) -> bool:
        """Return True if the reader may see this history row. Scene privacy never hides a reader's own rows."""
        audience = Audience(row.known_to.players) if row.user_id == self.user else row.known_to
        return self.knows(audience) and self.hears_of(row.subject_id)


def _has_no_secrets(character: Character) -> bool:
    """Return True if no field could hold a secret, so that the sheet can be shown without making a filtered copy."""
    parts = (character.questions, character.ignored, character.clocks, character.words)
    has_secret = character.veiled or any(held.is_secret for held in character.conditions)
    return not (has_secret or character.notes or character.player_notes or any(parts))
