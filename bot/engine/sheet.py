"""Character sheets. They are stored as JSON, so a new field needs a default, and a rename needs a migration."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot.engine import limits
from bot.engine.audience import Audience, audience_of, tags_of
from bot.engine.errors import LimitError
from bot.engine.names import clip, fold
from bot.engine.rules import CATATONIC, Entry, Rules
from bot.engine.terms import Action, Approach, Ask, Box, Fate, Harm, Lasts, Response, Secret, Side, Tier

PERMANENT_MARK = "Permanent mark"
_SECRET_IDS = 1_000_000  # Secret conditions' ids start here, so that no gap in the public ids reveals one.
_SECRET_TAGS = {
    Secret.GM: "secret",
    Secret.PLAYER: "secret, shared with the player",
    Secret.UNTOLD: "secret, and the player has yet to be told",
}


@dataclass(frozen=True, slots=True)
class Project:
    ticks: int
    length: int


@dataclass(frozen=True, slots=True)
class Condition:
    id: int
    name: str
    tier: Tier
    note: str = ""
    penalty: tuple[Approach, ...] | None = None  # None: use the catalogue's penalty.
    lasts: Lasts | None = None  # None: use the tier's default duration.
    turns: int = 0
    turns_left: int = 0
    remind_after: int = 0
    remind_in: int = 0
    counting: bool = False  # True if the current turn counts for it, because it was added before the turn began.
    track: Project | None = None
    level: int = 0  # Restrained only.
    box: Box | None = None  # The box that caused it. Clearing either clears both.
    entry: Entry | None = None  # A copy of the catalogue entry, in case house rules drop it.
    new_duration: bool = False  # The duration was set during the current turn, so that turn does not count.
    new_reminder: bool = False
    secret: Secret = Secret.NO
    threat: int = 0  # Restrained only: how strong the hold is.

    @property
    def is_secret(self) -> bool:
        return self.secret is not Secret.NO

    @property
    def tags(self) -> list[str]:
        return [_SECRET_TAGS[self.secret]] if self.is_secret else []

    @property
    def handle(self) -> str:
        """The name, plus `[secret]` on a secret condition to distinguish it from a public one of the same name."""
        return f"{self.name} [secret]" if self.is_secret else self.name

    def label(self, note_length: int = 40) -> str:
        """Return the name with the start of the note, as in `Broken (left arm)`."""
        return f"{self.name} ({clip(self.note, note_length)})" if self.note else self.name

    def entry_in(self, rules: Rules) -> Entry | None:
        """Return the catalogue entry, or None for a custom condition."""
        return rules.entry(self.name) or self.entry

    def is_urgent_in(self, rules: Rules) -> bool:
        """Return True if this condition needs attention on each of the character's turns, as Bleeding does."""
        entry = self.entry_in(rules)
        return entry is not None and entry.each_turn

    def sides_in(self, rules: Rules) -> tuple[Side, ...]:
        """Return the sides whose rolls this can affect. A custom condition with no penalty affects both."""
        entry, costs_on = self.entry_in(rules), {each.side for each in self.penalty_in(rules)}
        return tuple(side for side in Side if side in costs_on or (side in entry.sides if entry else not costs_on))

    def penalty_in(self, rules: Rules) -> tuple[Approach, ...]:
        """Return the approaches that get -1d from this condition."""
        if self.penalty is not None:
            return self.penalty
        entry = self.entry_in(rules)
        return entry.penalty if entry else ()


@dataclass(frozen=True, slots=True)
class Blow:
    """One hit of harm or Stress."""

    harm: Harm
    points: int
    note: str = ""
    wound: str = ""  # The note for the first lasting condition that this hit causes.
    approach: Approach | None = None  # The approach on which that condition gives -1d.


@dataclass(frozen=True, slots=True)
class Attempt:
    """The options for a roll, other than its approach."""

    action: Action = Action.BASIC
    bonus: int = 0
    threat: int = 0
    pursuit: int = 0  # The threat that a Chase puts on each of its rolls.


@dataclass(frozen=True, slots=True)
class Question:
    """Something that waits for a player or the GM. The engine creates it, and `bot.play` sets `id` and `cause`."""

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
    scene: int = 0  # The scene that it was asked in.
    own_dice: bool = False  # Call: it is answered with typed dice.

    @property
    def needs_answer(self) -> bool:
        """Whether someone must answer. A Flight whose Chase has started needs no answer, only a roll."""
        return not (self.ask is Ask.FLIGHT and self.step)


@dataclass(frozen=True, slots=True)
class Extra:
    boxes: int
    marked: int = 0

    @property
    def is_down(self) -> bool:
        return self.marked >= self.boxes


@dataclass(frozen=True, slots=True)
class Clock:
    id: int
    name: str
    size: int
    ticks: int = 0
    hidden: bool = False
    made_in: int = 0  # The scene whose privacy it shares.

    @property
    def audience(self) -> Audience:
        return audience_of(self.made_in, hidden=self.hidden)

    @property
    def tags(self) -> list[str]:
        return tags_of(self.made_in, hidden=self.hidden)


@dataclass(frozen=True, slots=True)
class Since:
    """A snapshot of a character from before the current scene, so that the recap can say what changed."""

    marks: Mapping[Box, int]
    conditions: tuple[str, ...]
    boxes: int = 0
    panics: tuple[Response, ...] = ()  # The answers to panics since the snapshot was taken.


@dataclass(frozen=True, slots=True)
class Character:
    """A character's whole sheet. All their state is here, so undo can restore it without knowing any rule."""

    id: int
    name: str
    ratings: Mapping[Approach, int]
    player: int | None = None  # None for an NPC.
    hidden: bool = False
    retired: bool = False
    chosen: int = 0  # Of a player's characters, the one with the highest value is active.
    marks: Mapping[Box, int] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    questions: tuple[Question, ...] = ()
    actions: int = 0  # Downtime actions left.
    turn_in: int | None = None  # The channel where their turn is open.
    ignored: tuple[Condition, ...] = ()  # Minors cleared at the end of a scene, which the GM can still escalate.
    former_player: int | None = None
    turn: int = 0  # The id of their open turn, which is its action's id. Turns saved by release 2 have arbitrary ids.
    downtime: int = 0  # The id of their latest Downtime, chosen in the same way as `turn`.
    rested: bool = False  # True if they have rested in the current Downtime.
    portrait: str = ""
    extra: Extra | None = None
    clocks: tuple[Clock, ...] = ()
    scene: int = 0  # The named scene that they are in, while that scene is open.
    away: bool = False
    round: int = 0  # The latest round of this scene in which they had a turn.
    since: Since | None = None
    # The highest id of any condition that they have lost. It is ignored when sheets are compared.
    last_lost: int = field(default=0, compare=False)
    last_secret_lost: int = field(default=0, compare=False)
    made_in: int = 0  # The scene whose privacy an NPC shares.
    fate: Fate = Fate.RETIRES  # How they left play, if they have.
    fate_by_gm: bool = False
    veiled: bool = False
    notes: str = ""  # The GM's notes.
    player_notes: str = ""
    words: tuple[tuple[str, int], ...] = ()  # (text, scene id) for each text on the sheet that was typed in a scene.

    @property
    def audience(self) -> Audience:
        """Who may know that this character exists."""
        return audience_of(self.made_in, hidden=self.hidden)

    @property
    def tags(self) -> list[str]:
        return tags_of(self.made_in, hidden=self.hidden) + ["veiled"] * self.veiled

    @property
    def scenes(self) -> set[int]:
        """The ids of the scenes that the character, or anything on the sheet, belongs to. 0 stands for no scene."""
        parts = [*(q.scene for q in self.questions), *(c.made_in for c in self.clocks), *(at for _, at in self.words)]
        return {self.scene, self.made_in, *parts}

    @property
    def offstage(self) -> bool:
        return self.fate is Fate.OFFSTAGE and not self.player

    @property
    def is_extra(self) -> bool:
        return self.extra is not None

    @property
    def down(self) -> bool:
        return self.extra is not None and self.extra.is_down

    def marked(self, box: Box) -> int:
        return self.marks.get(box, 0)

    def waiting(self, ask: Ask) -> Question | None:
        return next((question for question in self.questions if question.ask is ask), None)

    def condition(self, condition_id: int) -> Condition | None:
        return next((held for held in self.conditions if held.id == condition_id), None)

    @property
    def in_force(self) -> tuple[Condition, ...]:
        """The conditions whose penalties apply. A player character's secret ones do not, or rolls would reveal them."""
        return tuple(held for held in self.conditions if not held.is_secret) if self.player else self.conditions

    @property
    def restraint(self) -> Condition | None:
        return next((held for held in self.conditions if held.level), None)

    @property
    def is_catatonic(self) -> bool:
        """Whether the character is Catatonic. A secret Catatonic condition does not count."""
        return any(fold(held.name) == fold(CATATONIC) and not held.is_secret for held in self.conditions)

    @property
    def next_condition_id(self) -> int:
        """A condition id that this sheet has never used, so that an old button cannot act on a new condition."""
        return 1 + max([self.last_lost, *(held.id for held in self.conditions if not held.is_secret)])

    @property
    def next_secret_id(self) -> int:
        """An unused id for a secret condition. These have their own range, so no gap in public ids reveals one."""
        return 1 + max([_SECRET_IDS, self.last_secret_lost, *(held.id for held in self.conditions)])

    def with_marks(self, box: Box, marks: int) -> "Character":
        """Set the marks in a box, without triggering any rule."""
        wanted = {**self.marks, box: marks}
        return replace(self, marks={each: wanted[each] for each in Box if wanted.get(each)})

    def with_condition(self, condition: Condition) -> "Character":
        """Add a condition, or replace the one with its id."""
        by_id = {held.id: held for held in (*self.conditions, condition)}
        return replace(self, conditions=tuple(by_id.values()))

    def without_condition(self, condition: Condition) -> "Character":
        """Remove a condition and the questions about it."""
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
        return replace(self, questions=(*self.questions, question))

    def asked(self, question: Question) -> "Character":
        """Add a question from the GM. Raise `LimitError` if too many calls, panics and harms are already waiting."""
        if sum(each.ask in (Ask.CALL, Ask.PANIC, Ask.RESIST) for each in self.questions) >= limits.WAITING:
            raise LimitError(
                f"{self.name} has {limits.WAITING} calls, panics and harms waiting, which is the limit. "
                "Answer or dismiss some from /pending."
            )
        return self.with_question(question)

    def without_question(self, question: Question) -> "Character":
        index = self.questions.index(question)
        return replace(self, questions=self.questions[:index] + self.questions[index + 1 :])
