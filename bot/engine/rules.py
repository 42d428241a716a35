"""Dataclasses for the rules in `data/`, and how house rules override them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.engine.names import fold
from bot.engine.terms import Action, Approach, Box, Response, Result, Side, Tier

EVERY_ROLL = "all"
RESTRAINED, CATATONIC = "Restrained", "Catatonic"
HARM_TRACK = "harm_track"
TRACK_IS_OFF = f"A GM turns it on with /campaign rules ruling:{HARM_TRACK} value:1."


def approaches_in(words: Collection[str]) -> tuple[Approach, ...]:
    """Return the approaches that `words` select. Each word is an approach, a side or `all`."""
    return tuple(each for each in Approach if _covers(words, each))


def _covers(words: Collection[str], approach: Approach) -> bool:
    return approach in words or approach.side in words or EVERY_ROLL in words


@dataclass(frozen=True, kw_only=True)
class Passage:
    """Rules text: `rule` is what the game's rules say, and `ruling` is what the bot decides where they are silent."""

    rule: str = ""
    ruling: str = ""
    needs_track: bool = False
    without_track: str = ""  # Replaces `rule` and `ruling` when the Harm track is off.


@dataclass(frozen=True, kw_only=True)
class BoxRule(Passage):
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
    threat: int = 0


@dataclass(frozen=True)
class Meaning:
    """What a roll's result does, such as dealing harm or gaining ticks in a Chase."""

    meaning: str
    takes: str = ""  # The key in `Rules.rulings` for how much harm the roller takes.
    deals: str = ""  # The same, for the harm that they deal.
    gains: int = 0
    concedes: int = 0
    told: str = ""  # The meaning worded to follow a character's name, as in "takes harm".


@dataclass(frozen=True)
class ResultRule:
    """A result's general meaning, with overrides for some action types."""

    meaning: str
    actions: Mapping[Action, Meaning]


@dataclass(frozen=True)
class Entry:
    """A condition as the rules define it. `Condition` is one that a character has."""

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
    disadvantage: bool | None = None  # None: use the value of the standard entry with this name, if any.

    def bears_on(self, approach: Approach, action: Action) -> bool:
        """Return True if this condition is relevant to a roll with this approach and action type."""
        return action in self.shown_on or _covers(self.shown_on, approach)

    @property
    def sides(self) -> tuple[Side, ...]:
        """The sides whose rolls this condition can affect. A condition tied to an action type affects both sides."""
        return tuple(
            side for side in Side if any(self.bears_on(x, action) for x in side.approaches for action in Action)
        )


@dataclass(frozen=True)
class Hold:
    """One level of Restrained. With `needs_help`, the character cannot change position without an ally."""

    name: str
    limits: str
    needs_help: bool = False


@dataclass(frozen=True)
class Ruling:
    """A number that the game's rules leave open, and the range that house rules may set it to."""

    value: int
    least: int
    most: int
    about: str


@dataclass(frozen=True)
class HouseRules:
    """A campaign's differences from the standard rules."""

    rulings: Mapping[str, int] = field(default_factory=dict)
    conditions: tuple[Entry, ...] = ()
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rules:
    """A complete rule set: the standard rules, or those with a campaign's house rules applied."""

    boxes: Mapping[Box, BoxRule]
    responses: Mapping[Response, ResponseRule]
    results: Mapping[Result, ResultRule]
    conditions: tuple[Entry, ...]
    holds: tuple[Hold, ...]
    rulings: Mapping[str, Ruling]
    procedures: Mapping[str, Passage]

    def number(self, ruling: str) -> int:
        return self.rulings[ruling].value

    @property
    def has_track(self) -> bool:
        """Whether the campaign uses the Harm track. Without it there are no ratings, pools, panics or Chases."""
        return bool(self.number(HARM_TRACK))

    def side(self, side: Side) -> list[Box]:
        """List one side's boxes in the order that harm marks them."""
        return list(self._sides[side])

    @cached_property
    def _sides(self) -> dict[Side, list[Box]]:
        return {side: [box for box, rule in self.boxes.items() if rule.side is side] for side in Side}

    def entry(self, name: str) -> Entry | None:
        return self._catalogue.get(fold(name))

    @cached_property
    def _catalogue(self) -> dict[str, Entry]:
        return {fold(entry.name): entry for entry in self.conditions}

    def box_of(self, name: str) -> Box | None:
        """Return the Harm track box that gives a lasting condition, or None. `box_of("Wound")` is `Box.WOUNDED`."""
        return self._bringers.get(fold(name))

    @cached_property
    def _bringers(self) -> dict[str, Box]:
        return {fold(rule.lasting): box for box, rule in reversed([*self.boxes.items()]) if rule.lasting}

    def meaning(self, result: Result, action: Action) -> Meaning:
        rule = self.results[result]
        return rule.actions.get(action) or Meaning(rule.meaning)

    def under(self, house: HouseRules) -> "Rules":
        entries = {fold(entry.name): entry for entry in (*self.conditions, *map(self._completed, house.conditions))}
        dropped = {fold(name) for name in house.dropped}
        rulings = {
            key: replace(ruling, value=house.rulings.get(key, ruling.value)) for key, ruling in self.rulings.items()
        }
        return replace(self, rulings=rulings, conditions=tuple(e for k, e in entries.items() if k not in dropped))

    def departures(self, other: "Rules") -> HouseRules:
        """Return the house rules that would turn these rules into `other`."""
        return HouseRules(
            rulings={key: other.number(key) for key in self.rulings if other.number(key) != self.number(key)},
            conditions=tuple(
                entry for entry in map(self._completed, other.conditions) if entry != self.entry(entry.name)
            ),
            dropped=tuple(entry.name for entry in self.conditions if not other.entry(entry.name)),
        )

    def _completed(self, entry: Entry) -> Entry:
        """Copy `disadvantage` from the standard condition if `entry` leaves it unset, as older house rules do."""
        usual = own.disadvantage if (own := self.entry(entry.name)) else None
        if entry.disadvantage is None or bool(entry.disadvantage) == bool(usual):
            return replace(entry, disadvantage=usual)
        return entry
