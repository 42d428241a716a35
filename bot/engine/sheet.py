"""A character's sheet. These classes are stored as JSON: a new field is `ADDED_LATER`, a rename needs a migration."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot.engine import limits
from bot.engine.audience import Audience, audience_of, tags_of
from bot.engine.errors import LimitError
from bot.engine.names import clip
from bot.engine.rules import Entry, Rules
from bot.engine.storing import ADDED_LATER
from bot.engine.terms import Action, Approach, Ask, Box, Fate, Harm, Lasts, Response, Secret, Side, Tier

PERMANENT_MARK = "Permanent mark"
_SECRET_IDS = 1_000_000  # Secret conditions are numbered from here, so that no open one's id tells of them.
_SECRET_TAGS = {
    Secret.GM: "secret",
    Secret.PLAYER: "secret, shared with the player",
    Secret.UNTOLD: "secret, and the player has yet to be told",
}


@dataclass(frozen=True, slots=True)
class Project:
    """A long-term project track. Its last tick clears the condition that it belongs to."""

    ticks: int
    length: int


@dataclass(frozen=True, slots=True)
class Condition:
    """A condition that a character has."""

    id: int
    name: str
    tier: Tier
    note: str = ""
    penalty: tuple[Approach, ...] | None = None  # None: whatever the catalogue says.
    lasts: Lasts | None = None  # None: as its tier does.
    turns: int = 0
    turns_left: int = 0
    remind_after: int = 0
    remind_in: int = 0
    counting: bool = False  # The character's open turn started after this was given.
    track: Project | None = None
    level: int = 0  # Restrained only.
    box: Box | None = None  # The box that it clears with.
    entry: Entry | None = None  # The catalogue's entry as it was, in case house rules drop it.
    new_duration: bool = False  # It was set in the open turn, which therefore does not count for it.
    new_reminder: bool = False
    secret: Secret = field(default=Secret.NO, metadata=ADDED_LATER)

    @property
    def is_secret(self) -> bool:
        """Whether it is kept from the table."""
        return self.secret is not Secret.NO

    @property
    def tags(self) -> list[str]:
        """The words that mark it as a secret, for a reader who knows it."""
        return [_SECRET_TAGS[self.secret]] if self.is_secret else []

    @property
    def handle(self) -> str:
        """Its name, told apart from an open condition's if it is secret."""
        return f"{self.name} [secret]" if self.is_secret else self.name

    def label(self, note_length: int = 40) -> str:
        """Name the condition with the start of its note, as in `Broken (left arm)`."""
        return f"{self.name} ({clip(self.note, note_length)})" if self.note else self.name

    def entry_in(self, rules: Rules) -> Entry | None:
        """Give the catalogue's entry for this, unless it was made up."""
        return rules.entry(self.name) or self.entry

    def sides_in(self, rules: Rules) -> tuple[Side, ...]:
        """List the sides that it can bear on. A made-up one that costs no dice might bear on anything."""
        entry, costs_on = self.entry_in(rules), {each.side for each in self.penalty_in(rules)}
        return tuple(side for side in Side if side in costs_on or (side in entry.sides if entry else not costs_on))

    def penalty_in(self, rules: Rules) -> tuple[Approach, ...]:
        """List the approaches that lose a die to this."""
        if self.penalty is not None:
            return self.penalty
        entry = self.entry_in(rules)
        return entry.penalty if entry else ()


@dataclass(frozen=True, slots=True)
class Blow:
    """Harm as it was given. `wound` and `approach` describe the first lasting condition that it brings."""

    harm: Harm
    points: int
    note: str = ""
    wound: str = ""
    approach: Approach | None = None


@dataclass(frozen=True, slots=True)
class Attempt:
    """What is asked of a roll, apart from its approach."""

    action: Action = Action.BASIC
    bonus: int = 0
    threat: int = 0
    pursuit: int = 0  # The threat that a Chase puts on each of its rolls.


@dataclass(frozen=True, slots=True)
class Question:
    """Something that waits for a player or the GM. The engine asks it; `play` gives it its id and cause."""

    ask: Ask
    id: int = 0
    cause: int = 0  # The action that raised it.
    step: int = 0  # Presses so far, so that a double tap counts once.
    box: Box | None = None  # Panic, describe: the box that raised it.
    late: bool = False  # Panic: its scene is over.
    points: int = 0  # Stress: points left to place.
    condition: int = 0  # Describe, reminder: the condition that it is about.
    mark: int = 0  # Describe: the permanent mark that came with the condition.
    blow: Blow | None = None  # Resist.
    attempt: Attempt = Attempt()  # Resist, call.
    approach: Approach | None = None  # Call: None leaves it to the player.
    note: str = ""  # Call.
    resist_with: tuple[Approach, ...] = ()  # Resist: the approaches allowed, if not all.
    scene: int = field(default=0, metadata=ADDED_LATER)  # The named scene that it was asked in.

    @property
    def needs_answer(self) -> bool:
        """Whether anyone is still asked. Once its Chase is on, Flight only waits for a roll."""
        return not (self.ask is Ask.FLIGHT and self.step)


@dataclass(frozen=True, slots=True)
class Extra:
    """The plain boxes that an extra has in place of the Harm track."""

    boxes: int
    marked: int = 0

    @property
    def is_down(self) -> bool:
        """Whether the last box is marked."""
        return self.marked >= self.boxes


@dataclass(frozen=True, slots=True)
class Clock:
    """A clock, on a sheet or of a campaign."""

    id: int
    name: str
    size: int
    ticks: int = 0
    hidden: bool = False
    made_in: int = field(default=0, metadata=ADDED_LATER)  # A named scene, whose privacy it shares.

    @property
    def audience(self) -> Audience:
        """Who may know of it."""
        return audience_of(self.made_in, hidden=self.hidden)

    @property
    def tags(self) -> list[str]:
        """The word that marks it as a secret."""
        return tags_of(self.made_in, hidden=self.hidden)


@dataclass(frozen=True, slots=True)
class Since:
    """How a character stood before this scene changed them, and how they have answered its panics."""

    marks: Mapping[Box, int]
    conditions: tuple[str, ...]
    boxes: int = 0
    panics: tuple[Response, ...] = ()


@dataclass(frozen=True, slots=True)
class Character:
    """Everything about one character, so that a change to them is undone without knowing the rule that made it."""

    id: int
    name: str
    ratings: Mapping[Approach, int]
    player: int | None = None  # None for an NPC.
    hidden: bool = False
    retired: bool = False
    chosen: int = 0  # A player's active character is the one of theirs where this is highest.
    marks: Mapping[Box, int] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    questions: tuple[Question, ...] = ()
    actions: int = 0  # Downtime actions left.
    turn_in: int | None = None  # The channel where their turn is open.
    ignored: tuple[Condition, ...] = ()  # The Minors that a scene's end cleared, and the GM may yet escalate.
    former_player: int | None = None
    turn: int = 0  # The id of their open turn: the action that started it, or in release 2 any number.
    downtime: int = 0  # The same for their latest Downtime.
    rested: bool = False  # In the Downtime that is open.
    portrait: str = ""
    extra: Extra | None = None
    clocks: tuple[Clock, ...] = ()
    scene: int = 0  # The named scene that they are in, for as long as that is open.
    away: bool = False
    round: int = 0  # The latest round of this scene in which they had a turn.
    since: Since | None = None
    # The highest id of any condition that they have lost. Sheets that differ only in this are the same in play.
    last_lost: int = field(default=0, compare=False, metadata=ADDED_LATER)
    last_secret_lost: int = field(default=0, compare=False, metadata=ADDED_LATER)
    made_in: int = field(default=0, metadata=ADDED_LATER)  # An NPC's named scene, whose privacy it shares.
    fate: Fate = field(default=Fate.RETIRES, metadata=ADDED_LATER)  # How they left play, if they have.
    fate_by_gm: bool = field(default=False, metadata=ADDED_LATER)
    veiled: bool = field(default=False, metadata=ADDED_LATER)
    notes: str = field(default="", metadata=ADDED_LATER)  # The GM's.

    @property
    def audience(self) -> Audience:
        """Who may know that they exist."""
        return audience_of(self.made_in, hidden=self.hidden)

    @property
    def tags(self) -> list[str]:
        """The words that mark them as a secret."""
        return tags_of(self.made_in, hidden=self.hidden) + ["veiled"] * self.veiled

    @property
    def is_extra(self) -> bool:
        """Whether they have plain boxes in place of the Harm track."""
        return self.extra is not None

    @property
    def down(self) -> bool:
        """Whether this is an extra whose last box is marked."""
        return self.extra is not None and self.extra.is_down

    def marked(self, box: Box) -> int:
        """Count the marks in a box."""
        return self.marks.get(box, 0)

    def waiting(self, ask: Ask) -> Question | None:
        """Find the first open question of a kind."""
        return next((question for question in self.questions if question.ask is ask), None)

    def condition(self, condition_id: int) -> Condition | None:
        """Find a condition by its id."""
        return next((held for held in self.conditions if held.id == condition_id), None)

    @property
    def in_force(self) -> tuple[Condition, ...]:
        """The conditions that cost them something. On a player's character a secret does not, or it would show."""
        return tuple(held for held in self.conditions if not held.is_secret) if self.player else self.conditions

    @property
    def restraint(self) -> Condition | None:
        """The character's Restrained condition."""
        return next((held for held in self.conditions if held.level), None)

    @property
    def next_condition_id(self) -> int:
        """An id that none of the character's conditions has or had, so that an old button never meets a new one."""
        return 1 + max([self.last_lost, *(held.id for held in self.conditions if not held.is_secret)])

    @property
    def next_secret_id(self) -> int:
        """The same, for a secret condition."""
        return 1 + max([_SECRET_IDS, self.last_secret_lost, *(held.id for held in self.conditions)])

    def with_marks(self, box: Box, marks: int) -> "Character":
        """Set the marks in a box, with no side effect."""
        wanted = {**self.marks, box: marks}
        return replace(self, marks={each: wanted[each] for each in Box if wanted.get(each)})

    def with_condition(self, condition: Condition) -> "Character":
        """Add a condition, or replace the one with its id."""
        by_id = {held.id: held for held in (*self.conditions, condition)}
        return replace(self, conditions=tuple(by_id.values()))

    def without_condition(self, condition: Condition) -> "Character":
        """Drop a condition and the questions about it."""
        return replace(
            self,
            conditions=tuple(held for held in self.conditions if held.id != condition.id),
            last_lost=max(self.last_lost, 0 if condition.is_secret else condition.id),
            last_secret_lost=max(self.last_secret_lost, condition.id if condition.is_secret else 0),
            questions=tuple(
                replace(question, mark=0) if question.mark == condition.id else question
                for question in self.questions
                if question.condition != condition.id
            ),
        )

    def with_question(self, question: Question) -> "Character":
        """Add a question."""
        return replace(self, questions=(*self.questions, question))

    def asked(self, question: Question) -> "Character":
        """Add a question that the GM chose to ask, unless too many wait. One that the track raises is never refused."""
        if sum(each.ask in (Ask.CALL, Ask.PANIC, Ask.RESIST) for each in self.questions) >= limits.WAITING:
            raise LimitError(
                f"{self.name} has {limits.WAITING} calls, panics and harms waiting, which is the limit. "
                "Answer or dismiss some from /pending."
            )
        return self.with_question(question)

    def without_question(self, question: Question) -> "Character":
        """Drop a question."""
        index = self.questions.index(question)
        return replace(self, questions=self.questions[:index] + self.questions[index + 1 :])
