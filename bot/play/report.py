"""What a use case hands back to be drawn."""

from dataclasses import dataclass, field

from bot.engine.dice import Pool
from bot.engine.events import Event
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Question
from bot.store.campaigns import Board, Campaign
from bot.store.history import Kind


@dataclass(frozen=True)
class Who:
    """A user or a role to ping."""

    id: int
    is_role: bool = False


@dataclass(frozen=True)
class Prompt:
    """A question to put to someone. With no `who`, it is for a GM whom the campaign does not know yet."""

    campaign: int
    character: Character
    question: Question
    who: Who | None
    rules: Rules


@dataclass
class Part:
    """What an action did to one character."""

    character: Character
    headline: str = ""
    lines: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    with_track: bool = False
    with_ratings: bool = False


@dataclass(frozen=True)
class Gathering:
    """One message of a call for rolls: each character, with their result once they have one."""

    call: int
    group: int
    results: list[tuple[Character, str | None]]


@dataclass
class Report:
    """One action. Its parts include hidden characters, so whoever draws it must sort them."""

    campaign: int
    action: int
    user: int
    rules: Rules
    for_gm: bool
    kind: Kind = Kind.PLAY
    title: str = ""  # Heads an action on the whole table. It never names a character.
    note: str = ""
    lines: list[str] = field(default_factory=list)
    parts: dict[int, Part] = field(default_factory=dict)
    prompts: list[Prompt] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # For the caller alone.
    private: bool = False
    discreet: bool = False  # The command's options name a hidden NPC.
    cause: int | None = None  # The action whose question this answers.
    spends: str | None = None  # The one-time button that this uses.
    choice: str = ""  # What was chosen, if it answers a question.
    repeatable: bool = False  # Its roll can be made again.
    pool: Pool | None = None  # The bare pool that it rolled.
    next_turns: list[Character] = field(default_factory=list)
    gatherings: list[Gathering] = field(default_factory=list)
    settings: list[Campaign] = field(default_factory=list)  # The campaign to show, then the server's others.
    moves_board: bool = False
    old_board: Board | None = None  # A board whose message should go.
