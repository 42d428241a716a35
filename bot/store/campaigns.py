"""Loads a campaign in one query, and saves what an action changed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import msgspec

from bot.engine.sheet import Character, Question
from bot.store.database import Connection, first_value

STANDARD_RULES = "{}"


@dataclass(frozen=True, slots=True)
class Board:
    """Where a campaign's board is. `trouble` says why it has stopped following the game."""

    channel: int
    message: int
    trouble: str = ""


@dataclass(frozen=True, slots=True)
class Campaign:
    """A campaign's settings. It is stored as JSON, so a new field needs a default."""

    id: int
    server: int
    name: str
    is_default: bool = False
    channels: tuple[int, ...] = ()
    gm_users: tuple[int, ...] = ()
    gm_roles: tuple[int, ...] = ()
    last_gm: int | None = None  # Whoever last acted as GM is the one to ping.
    board: Board | None = None


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A server's campaigns, and all that is in one of them."""

    campaigns: list[Campaign]
    here: int | None
    house_rules: str
    characters: dict[int, Character]
    already_applied: bool = False

    def is_for(self, channel: int, campaign: int | None) -> bool:
        """Tell whether `load` would pick this campaign for a channel, or for an id."""
        picks = [each.id for each in self.campaigns if each.id == campaign]
        if campaign is None:
            picks += [each.id for each in self.campaigns if channel in each.channels]
            picks += [each.id for each in self.campaigns if each.is_default]
        return picks[:1] == [self.here]


# sqlite3 gives up the GIL for each statement and each row, and waits to get it back. So this is one of each.
_LOAD = """
SELECT
    (SELECT group_concat(settings) FROM campaigns WHERE server_id = :server),
    here.id,
    here.house_rules,
    (SELECT group_concat(sheet) FROM characters WHERE campaign_id = here.id),
    (SELECT group_concat('[' || character_id || ',' || position || ',' || body || ']')
        FROM questions WHERE campaign_id = here.id),
    EXISTS (SELECT 1 FROM history WHERE action = :action)
FROM (SELECT 1) LEFT JOIN campaigns AS here ON here.server_id = :server AND here.id = coalesce(
    :campaign,
    (SELECT campaigns.id FROM campaigns, json_each(settings, '$.channels') AS channel
        WHERE server_id = :server AND channel.value = :channel),
    (SELECT id FROM campaigns WHERE server_id = :server AND is_default)
)
"""
_CAMPAIGNS = msgspec.json.Decoder(list[Campaign])
_CHARACTERS = msgspec.json.Decoder(list[Character])
_QUESTIONS = msgspec.json.Decoder(list[tuple[int, int, Question]])


def to_json(value: object) -> str:
    """Encode a record for a column."""
    return msgspec.json.encode(value).decode()


def load(
    db: Connection,
    server: int,
    *,
    channel: int | None = None,
    campaign: int | None = None,
    action: int | None = None,
) -> Snapshot:
    """Load the server's campaign with this id, or else the one that the channel belongs to."""
    wanted = {"server": server, "channel": channel, "campaign": campaign, "action": action}
    [(campaigns, here, house_rules, sheets, questions, applied)] = db.execute(_LOAD, wanted)
    characters = {character.id: character for character in _CHARACTERS.decode(f"[{sheets or ''}]")}
    asked = defaultdict(list)
    for character_id, _, question in sorted(_QUESTIONS.decode(f"[{questions or ''}]"), key=lambda row: row[1]):
        asked[character_id].append(question)
    for character_id, waiting in asked.items():
        characters[character_id] = replace(characters[character_id], questions=tuple(waiting))
    return Snapshot(
        _CAMPAIGNS.decode(f"[{campaigns or ''}]"),
        here,
        house_rules or STANDARD_RULES,
        characters,
        bool(applied),
    )


def save_campaign(db: Connection, campaign: Campaign) -> None:
    """Add a campaign, or update its settings."""
    db.execute(
        "INSERT INTO campaigns (id, server_id, is_default, settings) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET settings = excluded.settings WHERE server_id = excluded.server_id",
        (campaign.id, campaign.server, campaign.is_default, to_json(campaign)),
    )


def delete_campaign(db: Connection, campaign: int) -> None:
    """Erase a campaign with its characters, questions and history."""
    db.execute("DELETE FROM campaigns WHERE id = ?", (campaign,))


def save_characters(
    db: Connection, campaign: int, changes: Iterable[tuple[Character | None, Character | None]]
) -> None:
    """Write each character's change, given as before and after. None is a character who does not exist."""
    erased, sheets, cleared, asked = [], [], [], []
    for before, after in changes:
        if after is None:
            erased += [(campaign, before.id)] if before else []
            continue
        sheets.append((campaign, after.id, to_json(replace(after, questions=()))))
        old = before.questions if before else ()
        if old != after.questions:
            cleared += [(campaign, after.id)] if old else []
            asked += [(campaign, after.id, q.id, at, to_json(q)) for at, q in enumerate(after.questions)]
    for statement, rows in (
        ("DELETE FROM characters WHERE campaign_id = ? AND id = ?", erased),
        (
            """INSERT INTO characters (campaign_id, id, sheet) VALUES (?, ?, ?)
            ON CONFLICT (campaign_id, id) DO UPDATE SET sheet = excluded.sheet""",
            sheets,
        ),
        ("DELETE FROM questions WHERE campaign_id = ? AND character_id = ?", cleared),
        (
            "INSERT INTO questions (campaign_id, character_id, id, position, body) VALUES (?, ?, ?, ?, ?)",
            asked,
        ),
    ):
        if rows:
            db.executemany(statement, rows)


def save_house_rules(db: Connection, campaign: int, house_rules: str) -> None:
    """Put house rules in force. A proposal was compared with the old ones, so it lapses."""
    db.execute(
        "UPDATE campaigns SET house_rules = ?, proposed_rules = NULL, proposed_in = NULL WHERE id = ?",
        (house_rules, campaign),
    )


def save_proposal(db: Connection, campaign: int, action: int, house_rules: str) -> None:
    """Keep house rules until the GM has seen what they change."""
    db.execute(
        "UPDATE campaigns SET proposed_rules = ?, proposed_in = ? WHERE id = ?",
        (house_rules, action, campaign),
    )


def proposal(db: Connection, campaign: int, action: int) -> str | None:
    """Fetch the house rules that an action proposed, if they still wait."""
    rows = db.execute("SELECT proposed_rules FROM campaigns WHERE id = ? AND proposed_in = ?", (campaign, action))
    return first_value(rows, str)
