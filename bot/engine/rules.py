"""The shape of the rules in `data/`, and how house rules lie over them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.engine.names import fold
from bot.engine.terms import Action, Approach, Box, Response, Result, Side, Tier

EVERY_ROLL = "all"
RESTRAINED = "Restrained"
HARM_TRACK = "harm_track"
TRACK_IS_OFF = f"A GM turns it on with /campaign rules ruling:{HARM_TRACK} value:1."


def approaches_in(words: Collection[str]) -> tuple[Approach, ...]:
    """List the approaches that some words cover: their own names, a side's, or `all`."""
    return tuple(each for each in Approach if _covers(words, each))


def _covers(words: Collection[str], approach: Approach) -> bool:
    return approach in words or approach.side in words or EVERY_ROLL in words


@dataclass(frozen=True, kw_only=True)
class Passage:
    """What the rule texts say about something, and what this bot rules where they are silent."""

    rule: str = ""
    ruling: str = ""
    needs_track: bool = False
    without_track: str = ""  # In place of both, at a table with no Harm track.


@dataclass(frozen=True, kw_only=True)
class BoxRule(Passage):
    """A place on the track, and what its last mark brings."""

    side: Side
    threat: int
    size: int = 1
    spills: Box | None = None
    panic: bool = False
    lasting: str = ""
    permanent: bool = False
    player_describes: bool = False


@dataclass(frozen=True, kw_only=True)
class ResponseRule(Passage):
    """Fight, Flight or Freeze."""

    threat: int = 0


@dataclass(frozen=True)
class Meaning:
    """What a result means. `takes` and `deals` name the ruling for the harm that it calls for."""

    meaning: str
    takes: str = ""
    deals: str = ""
    gains: int = 0
    concedes: int = 0
    told: str = ""  # The meaning as it follows a name.


@dataclass(frozen=True)
class ResultRule:
    """A result's general meaning, and its meaning in some types of action."""

    meaning: str
    actions: Mapping[Action, Meaning]


@dataclass(frozen=True)
class Entry:
    """A condition as the catalogue has it."""

    name: str
    tier: Tier
    meaning: str = ""
    shown_on: tuple[str, ...] = (EVERY_ROLL,)
    penalty: tuple[Approach, ...] = ()
    effort: int = 0
    impact: int = 0
    turns: int = 0
    each_turn: bool = False
    upgrade: str = ""
    disadvantage: bool | None = None  # None: as the standard entry of this name has it, if there is one.

    def bears_on(self, approach: Approach, action: Action) -> bool:
        """Tell whether a roll shows this condition."""
        return action in self.shown_on or _covers(self.shown_on, approach)

    @property
    def sides(self) -> tuple[Side, ...]:
        """The sides whose actions it can bear on. An action type can be on either."""
        return tuple(
            side for side in Side if any(self.bears_on(x, action) for x in side.approaches for action in Action)
        )


@dataclass(frozen=True)
class Hold:
    """A level of Restrained."""

    name: str
    limits: str
    needs_help: bool = False


@dataclass(frozen=True)
class Ruling:
    """A number that the rule texts leave open, and how far house rules may move it."""

    value: int
    least: int
    most: int
    about: str


@dataclass(frozen=True)
class HouseRules:
    """Where a campaign departs from the standard rules."""

    rulings: Mapping[str, int] = field(default_factory=dict)
    conditions: tuple[Entry, ...] = ()
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rules:
    """The rules in force."""

    boxes: Mapping[Box, BoxRule]
    responses: Mapping[Response, ResponseRule]
    results: Mapping[Result, ResultRule]
    conditions: tuple[Entry, ...]
    holds: tuple[Hold, ...]
    rulings: Mapping[str, Ruling]
    procedures: Mapping[str, Passage]

    def number(self, ruling: str) -> int:
        """Look up a numeric ruling."""
        return self.rulings[ruling].value

    @property
    def has_track(self) -> bool:
        """Whether the campaign plays the Harm track, with all that goes with it: pools, panic, Chases and Downtime."""
        return bool(self.number(HARM_TRACK))

    def side(self, side: Side) -> list[Box]:
        """List one side's boxes in the order that harm marks them."""
        return list(self._sides[side])

    @cached_property
    def _sides(self) -> dict[Side, list[Box]]:
        return {side: [box for box, rule in self.boxes.items() if rule.side is side] for side in Side}

    def entry(self, name: str) -> Entry | None:
        """Look a condition up in the catalogue."""
        return self._catalogue.get(fold(name))

    @cached_property
    def _catalogue(self) -> dict[str, Entry]:
        return {fold(entry.name): entry for entry in self.conditions}

    def box_of(self, name: str) -> Box | None:
        """Find the box that brings the condition of this name, as Wounded brings Wound."""
        return self._bringers.get(fold(name))

    @cached_property
    def _bringers(self) -> dict[str, Box]:
        return {fold(rule.lasting): box for box, rule in reversed([*self.boxes.items()]) if rule.lasting}

    def meaning(self, result: Result, action: Action) -> Meaning:
        """Say what a result means in a type of action."""
        rule = self.results[result]
        return rule.actions.get(action) or Meaning(rule.meaning)

    def under(self, house: HouseRules) -> "Rules":
        """Lay house rules over these."""
        entries = {fold(entry.name): entry for entry in (*self.conditions, *map(self._completed, house.conditions))}
        dropped = {fold(name) for name in house.dropped}
        rulings = {
            key: replace(ruling, value=house.rulings.get(key, ruling.value)) for key, ruling in self.rulings.items()
        }
        return replace(self, rulings=rulings, conditions=tuple(e for k, e in entries.items() if k not in dropped))

    def departures(self, other: "Rules") -> HouseRules:
        """Work out the house rules that turn these rules into the others."""
        return HouseRules(
            rulings={key: other.number(key) for key in self.rulings if other.number(key) != self.number(key)},
            conditions=tuple(
                entry for entry in map(self._completed, other.conditions) if entry != self.entry(entry.name)
            ),
            dropped=tuple(entry.name for entry in self.conditions if not other.entry(entry.name)),
        )

    def _completed(self, entry: Entry) -> Entry:
        """Fill in what house rules leave out, as any from before that key existed do."""
        usual = own.disadvantage if (own := self.entry(entry.name)) else None
        if entry.disadvantage is None or bool(entry.disadvantage) == bool(usual):
            return replace(entry, disadvantage=usual)
        return entry
