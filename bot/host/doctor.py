"""Checks an installation, and prints a line for each check. It changes nothing, and goes online only if asked."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

import discord
from discord import app_commands

import cogs
from bot import config
from bot.dispatch import command_list
from bot.engine.names import counted, listed, quote
from bot.host import network
from bot.keeper.http import DiscordClock
from bot.store import backups, files, inventory, schema
from bot.store.files import DamagedError, DatabaseFileError
from bot.store.rulebook import RulebookError, standard_rules
from bot.ui import boards

_CLOCK_SECONDS = 30
_PAGE = 200


class Finding(NamedTuple):
    """The result of one check. If `fine` is False, `text` says how to fix the problem."""

    subject: str
    text: str
    fine: bool = True


def examine(*, ask_discord: bool = False) -> bool:
    """Run the checks, print each result, and return True if all passed."""
    findings = [*_settings(), _rules()]
    if ask_discord:
        findings += asyncio.run(_discord())
    for subject, text, fine in findings:
        print(f"{'ok' if fine else 'FIX':4}{subject}: {text}")
    return all(finding.fine for finding in findings)


def explain(error: Exception) -> str:
    """Return an error's message. If it is a database error that names a backup, add the command to restore it."""
    if isinstance(error, DatabaseFileError) and error.backup:
        return f"{error}\nTo restore that backup: " + config.command("restore", f'"{error.backup}"')
    return str(error)


def _settings() -> Iterator[Finding]:
    try:
        sources = config.sources()
    except config.ConfigError as error:
        yield Finding("Settings", str(error), fine=False)
        return
    places = dict.fromkeys(setting.source for source in sources for setting in source.values())
    yield Finding("Settings", f"read from {', then '.join(places)}")
    yield _token(sources)
    try:
        setting = config.database(sources)
        yield Finding("Database", f"{setting.value} (from {setting.source})")
        with files.translate_errors(Path(setting.value)):
            yield from _database(Path(setting.value))
    except (config.ConfigError, DatabaseFileError) as error:
        yield Finding("Database", explain(error), fine=False)


def _token(sources: list[config.Source]) -> Finding:
    remedy = f"`{config.command('setup')}` walks you through getting one."
    try:
        token = config.token(sources)
    except config.ConfigError as error:
        return Finding("Token", f"{error} {remedy}", fine=False)
    if config.has_token_shape(token.value):
        return Finding("Token", f"from {token.source}, and it has a token's shape")
    return Finding(
        "Token", f"from {token.source}, but a token is three long parts with dots between. {remedy}", fine=False
    )


def _database(path: Path) -> Iterator[Finding]:
    folder = next(parent for parent in path.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        yield Finding("Database", f"cannot write in {folder}. Set {config.DATABASE} to another place.", fine=False)
        return
    inventory.require_not_lost(path)
    if files.is_blank(path):
        yield Finding("Version", "no database yet; the first run makes it")
        return
    files.require_writable(path)
    today = datetime.now(UTC).date()
    try:
        version = files.check(path, schema.VERSION, thorough=True)
    except DamagedError as error:
        yield Finding("Integrity", str(error), fine=False)
        good = inventory.newest_good(path, today)
        restore = f"Stop the bot, and give that file to `{config.command('restore')}`."
        remedy = restore if good else "Restore one from elsewhere."
        yield Finding("Backups", f"{_describe(good, path, today)}. {remedy}", fine=False)
        return
    behind = (
        f"; the next run backs it up and brings it to {schema.VERSION}" if version < schema.VERSION else ", the newest"
    )
    yield Finding("Version", f"{version}{behind}")
    yield Finding("Integrity", "the database passes SQLite's full check")
    yield _backups(path, today)


def _backups(path: Path, today: date) -> Finding:
    good = inventory.newest_good(path, today)
    text = _describe(good, path, today)
    with files.reading(path) as db:
        late = backups.is_overdue(db, good.day if good else None, today)
    if late:
        remedy = f"`{config.command('backup')}` makes one now, or says what stops it."
        return Finding("Backups", f"{text}. For a database in use, a new one is overdue. {remedy}", fine=False)
    return Finding("Backups", text if good else f"{text}; the bot makes one on each day that it runs")


def _describe(good: inventory.Backup | None, path: Path, today: date) -> str:
    if good is None:
        return f"there is no good one in {files.backup_folder(path)}"
    days = (today - good.day).days
    age = "dated in the future" if days < 0 else {0: "from today", 1: "from yesterday"}.get(days, f"{days} days old")
    return f"the newest good one is {good.file}, {age}"


def _rules() -> Finding:
    try:
        rules = standard_rules()
    except RulebookError as error:
        return Finding("Rule files", f"{error} Undo your edit in data/, or install Harmtrack again.", fine=False)
    return Finding("Rule files", f"{len(rules.conditions)} conditions and {len(rules.rulings)} rulings")


async def _discord() -> list[Finding]:
    """Run the online checks. They only read, and open no gateway session, so they are safe while the bot runs."""
    try:
        token = config.token(config.sources())
    except config.ConfigError:
        return [Finding("Discord", "was not asked, since that takes a token.", fine=False)]
    findings, clock = [], DiscordClock()
    try:
        async with network.logged_in(token.value, f"the token from {token.source}", http_trace=clock.trace()) as client:
            application = await client.application_info()
            findings.append(Finding("Discord", f"accepts the token, for the application {quote(application.name)}"))
            findings += [_clock(clock), await _commands(client), *_portal(application)]
            findings += [finding async for finding in _servers(client, boards.invite_link(application.id))]
    except network.RefusedTokenError as error:
        findings.append(Finding("Discord", f"{error} `{config.command('setup')}` takes a new one.", fine=False))
    except network.DiscordError as error:
        findings.append(Finding("Discord", str(error), fine=False))
    return findings


def _clock(clock: DiscordClock) -> Finding:
    ahead = (discord.utils.utcnow() - clock.now()).total_seconds()
    if abs(ahead) <= _CLOCK_SECONDS:
        return Finding("Clock", f"within {_CLOCK_SECONDS} seconds of Discord's")
    return Finding(
        "Clock",
        f"{abs(ahead):,.0f} seconds {'ahead of' if ahead > 0 else 'behind'} Discord's. Commands still work, but the "
        "log's times are off. Have this computer set its time automatically.",
        fine=False,
    )


async def _commands(client: discord.Client) -> Finding:
    held = await app_commands.CommandTree(client).fetch_commands()
    if differing := command_list.differing(await cogs.command_tree(), held):
        return Finding(
            "Commands",
            f"Discord's differ from this version's in {listed(f'/{name}' for name in differing)}. "
            "Start or restart the bot, which sends them, and let no other program use this token.",
            fine=False,
        )
    return Finding("Commands", "Discord holds this version's")


def _portal(application: discord.AppInfo) -> Iterator[Finding]:
    portal = f"https://discord.com/developers/applications/{application.id}"
    if application.interactions_endpoint_url:
        remedy = f"Empty that field at {portal}/information"
        yield Finding("Interactions Endpoint URL", f"set, so no command reaches the bot. {remedy}", fine=False)
    else:
        yield Finding("Interactions Endpoint URL", "not set")
    if application.bot_require_code_grant:
        remedy = f"Turn it off at {portal}/bot"
        yield Finding("Requires OAuth2 Code Grant", f"on, which breaks the invite link. {remedy}", fine=False)
    else:
        yield Finding("Requires OAuth2 Code Grant", "off")
    if application.bot_public:
        remedy = f"set Install Link to None at {portal}/installation, then turn off Public Bot at {portal}/bot"
        yield Finding("Invites", f"anyone may add the bot to a server. To stop that, {remedy}")
    else:
        yield Finding("Invites", f"only you may add the bot to a server. Public Bot, at {portal}/bot, lets anyone")


async def _servers(client: discord.Client, link: str) -> AsyncIterator[Finding]:
    seen, after = 0, None
    # `fetch_guilds` makes this request too, but throws away the bot's permissions.
    while page := await client.http.get_guilds(_PAGE, after=after, with_counts=False):
        for server in page:
            yield _server(server["name"], discord.Permissions(int(server.get("permissions", 0))), link)
        seen, after = seen + len(page), page[-1]["id"]
    if seen:
        yield Finding("Servers", f"the bot is in {counted(seen, 'server')}. A channel can override what it has there")
    else:
        yield Finding("Servers", f"the bot is in none. Add it with {link}", fine=False)


def _server(name: str, has: discord.Permissions, link: str) -> Finding:
    lacks = [each for in_thread in (False, True) for each in boards.missing_permissions(has, in_thread=in_thread)]
    if has.administrator or not lacks:
        return Finding(f"Server {quote(name)}", "the bot has all that it needs")
    return Finding(
        f"Server {quote(name)}",
        f"the bot lacks {listed(dict.fromkeys(lacks))}, which a board needs. Add that to its role, or open {link}",
        fine=False,
    )
