"""A server's campaigns: their settings, and the one query that opens a campaign for an action."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from bot.store import subjects
from bot.store.database import Connection, first_value


@dataclass(frozen=True, slots=True)
class Board:
    """Where a campaign's board is posted. If the board can no longer be updated, `trouble` says why."""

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
    untold: tuple[int, ...] = ()  # Secret questions, raised by a player's action, that no GM has seen yet.
    unseen: tuple[tuple[int, int], ...] = ()  # (action id, character id) of player actions that no GM has seen.
    told: tuple[int, ...] = ()  # The entries of `Listing.shared` whose player has already been told the secret.
    undone_scenes: tuple[int, ...] = ()  # Private scenes whose start was undone. What is left of them stays private.
    open_places: tuple[int, ...] = ()  # Channels and threads treated as public, even if private on Discord.
    explained: tuple[int, ...] = ()  # The latest private places that a GM has been told are private.
    remind_after: int = 0  # Hours before a reminder about an open question or turn. 0 means never.
    reminded: tuple[int, ...] = ()  # The open questions and turns that have had their reminder.
    unreminded: tuple[int, ...] = ()  # Channels where posting a reminder failed. Kept until a GM is told.
    gm_seen: tuple[tuple[int, int], ...] = ()  # (channel, time a GM last acted there). The time is 0 after a ping.
    vacant_turns: tuple[tuple[int, int], ...] = ()  # (channel, turn id) of open turns that nobody holds.
    card_troubles: tuple[str, ...] = ()  # Why some live cards cannot be edited. Kept until a GM is told.


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A server's campaigns, plus the raw JSON data of the campaign that `load` chose."""

    campaigns: list[Campaign]
    here: int | None  # The id of the chosen campaign.
    house_rules: str | None
    listings: str
    open_scenes: str
    already_applied: bool


# sqlite3 releases the GIL for each statement, row and named parameter, so this is one positional query with one row.
_LOAD = f"""
WITH wanted (server, channel, campaign, action) AS (SELECT ?, ?, ?, ?)
SELECT
    (SELECT group_concat(settings) FROM campaigns WHERE server_id = wanted.server),
    here.id,
    (SELECT body FROM subjects WHERE campaign_id = here.id AND kind = 'rules'),
    ({subjects.LISTINGS_HERE}),
    ({subjects.OPEN_HERE}),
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
    return msgspec.json.encode(value).decode()


def load(
    db: Connection,
    server: int,
    *,
    channel: int | None = None,
    campaign: int | None = None,
    action: int | None = None,
) -> Snapshot:
    """Load a server's campaigns, and choose one: `campaign` if given, else the channel's, else the server's default."""
    wanted = (server, channel, campaign, action, "character", "scene")
    [(campaigns, here, house_rules, listings, scenes, applied)] = db.execute(_LOAD, wanted)
    return Snapshot(_CAMPAIGNS.decode(f"[{campaigns or ''}]"), here, house_rules, listings, scenes, bool(applied))


def save_campaign(db: Connection, campaign: Campaign) -> None:
    db.execute(
        "INSERT INTO campaigns (id, server_id, is_default, settings) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET settings = excluded.settings WHERE server_id = excluded.server_id",
        (campaign.id, campaign.server, campaign.is_default, to_json(campaign)),
    )


def update(db: Connection, server: int, campaign_id: int, change: Callable[[Campaign], Campaign]) -> None:
    """Change a campaign's settings outside any action. Do nothing if the campaign was deleted."""
    for campaign in load(db, server).campaigns:
        if campaign.id == campaign_id and (changed := change(campaign)) != campaign:
            save_campaign(db, changed)


def drop_proposal(db: Connection, campaign: int) -> None:
    db.execute("UPDATE campaigns SET proposed_rules = NULL, proposed_in = NULL WHERE id = ?", (campaign,))


def save_proposal(db: Connection, campaign: int, action: int, house_rules: str) -> None:
    """Store uploaded house rules until the GM has reviewed the changes."""
    db.execute(
        "UPDATE campaigns SET proposed_rules = ?, proposed_in = ? WHERE id = ?",
        (house_rules, action, campaign),
    )


def proposal(db: Connection, campaign: int, action: int) -> str | None:
    """Return the house rules that `action` uploaded, or None if they no longer await the GM's review."""
    rows = db.execute("SELECT proposed_rules FROM campaigns WHERE id = ? AND proposed_in = ?", (campaign, action))
    return first_value(rows, str)


def save_upload(db: Connection, campaign: int, action: int, data: bytes) -> None:
    """Store an uploaded campaign file until the GM chooses where to import it. This replaces any earlier upload."""
    db.execute("INSERT OR REPLACE INTO uploads (campaign_id, action, data) VALUES (?, ?, ?)", (campaign, action, data))


def upload(db: Connection, campaign: int, action: int) -> bytes | None:
    """Return the campaign file that `action` uploaded, or None if it no longer awaits import."""
    rows = db.execute("SELECT data FROM uploads WHERE campaign_id = ? AND action = ?", (campaign, action))
    return first_value(rows, bytes)


def drop_upload(db: Connection, campaign: int) -> None:
    db.execute("DELETE FROM uploads WHERE campaign_id = ?", (campaign,))
