"""A server's campaigns: their settings, and the one query that opens a campaign for an action."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from bot.store import subjects
from bot.store.database import Connection, first_value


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
    untold: tuple[int, ...] = ()  # Secret questions that a player's action raised, and no GM has seen.
    told: tuple[int, ...] = ()  # The shared secrets that their player has been told, as `Listing.shared` has them.
    undone_scenes: tuple[int, ...] = ()  # Private scenes whose start was undone. What is left of them stays private.
    remind_after: int = 0  # Hours until whoever is waited for is reminded. 0 is never.
    reminded: tuple[int, ...] = ()  # The open questions and turns that have had their reminder.
    unreminded: tuple[int, ...] = ()  # Channels that refused a reminder, until a GM has been told.
    gm_seen: tuple[tuple[int, int], ...] = ()  # When a GM last acted in each channel, or 0 once they have been pinged.
    vacant_turns: tuple[tuple[int, int], ...] = ()  # By channel, a turn whose character was deleted before it ended.
    card_troubles: tuple[str, ...] = ()  # Why some live cards cannot be edited, until a GM has been told.


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A server's campaigns, and as JSON what every action in one of them needs."""

    campaigns: list[Campaign]
    here: int | None
    house_rules: str | None
    listings: str
    already_applied: bool


# sqlite3 gives up the GIL for each statement, row and named parameter. So this is one statement and row, and no names.
_LOAD = f"""
WITH wanted (server, channel, campaign, action) AS (SELECT ?, ?, ?, ?)
SELECT
    (SELECT group_concat(settings) FROM campaigns WHERE server_id = wanted.server),
    here.id,
    (SELECT body FROM subjects WHERE campaign_id = here.id AND kind = 'rules'),
    ({subjects.LISTINGS_HERE}),
    EXISTS (SELECT 1 FROM history WHERE history.action = wanted.action)
FROM wanted LEFT JOIN campaigns AS here ON here.server_id = wanted.server AND here.id = coalesce(
    wanted.campaign,
    (SELECT campaigns.id FROM campaigns, json_each(settings, '$.channels') AS channel
        WHERE server_id = wanted.server AND channel.value = wanted.channel),
    (SELECT id FROM campaigns WHERE server_id = wanted.server AND is_default)
)
"""  # noqa: S608
_CAMPAIGNS = msgspec.json.Decoder(list[Campaign])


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
    wanted = (server, channel, campaign, action, "character")
    [(campaigns, here, house_rules, listings, applied)] = db.execute(_LOAD, wanted)
    return Snapshot(_CAMPAIGNS.decode(f"[{campaigns or ''}]"), here, house_rules, listings, bool(applied))


def save_campaign(db: Connection, campaign: Campaign) -> None:
    """Add a campaign, or update its settings."""
    db.execute(
        "INSERT INTO campaigns (id, server_id, is_default, settings) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET settings = excluded.settings WHERE server_id = excluded.server_id",
        (campaign.id, campaign.server, campaign.is_default, to_json(campaign)),
    )


def update(db: Connection, server: int, campaign_id: int, change: Callable[[Campaign], Campaign]) -> None:
    """Change a campaign's settings outside any action, unless it has been deleted."""
    for campaign in load(db, server).campaigns:
        if campaign.id == campaign_id and (changed := change(campaign)) != campaign:
            save_campaign(db, changed)


def drop_proposal(db: Connection, campaign: int) -> None:
    """Forget proposed house rules."""
    db.execute("UPDATE campaigns SET proposed_rules = NULL, proposed_in = NULL WHERE id = ?", (campaign,))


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


def save_upload(db: Connection, campaign: int, action: int, data: bytes) -> None:
    """Keep a campaign's file until the GM has said where it goes. It replaces any other."""
    db.execute("INSERT OR REPLACE INTO uploads (campaign_id, action, data) VALUES (?, ?, ?)", (campaign, action, data))


def upload(db: Connection, campaign: int, action: int) -> bytes | None:
    """Fetch the file that an action brought, if it still waits."""
    rows = db.execute("SELECT data FROM uploads WHERE campaign_id = ? AND action = ?", (campaign, action))
    return first_value(rows, bytes)


def drop_upload(db: Connection, campaign: int) -> None:
    """Forget a file that waited."""
    db.execute("DELETE FROM uploads WHERE campaign_id = ?", (campaign,))
