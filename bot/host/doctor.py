"""Checks an installation, and prints a line for each check. It changes nothing, and goes online only if asked."""

import asyncio
import os
from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path

from bot import config
from bot.host import online
from bot.host.finding import Finding
from bot.store import backups, files, schema
from bot.store.errors import DamagedError, DatabaseFileError
from bot.store.rulebook import RulebookError, standard_rules


def examine(*, ask_discord: bool = False) -> bool:
    """Print every finding, and tell whether all were fine."""
    findings = [*_settings(), _rules()]
    if ask_discord:
        findings += _discord()
    for subject, text, fine in findings:
        print(f"{'ok' if fine else 'FIX':4}{subject}: {text}")
    return all(finding.fine for finding in findings)


def _discord() -> list[Finding]:
    try:
        token = config.token(config.sources())
    except config.ConfigError:
        return [Finding("Discord", "was not asked, since that takes a token.", fine=False)]
    return asyncio.run(online.examine(token))


def _settings() -> Iterator[Finding]:
    try:
        sources = config.sources()
    except config.ConfigError as error:
        yield Finding("Settings", str(error), fine=False)
        return
    yield Finding("Settings", f"read from {', then '.join(source.name for source in sources)}")
    yield _token(sources)
    try:
        setting = config.database(sources)
        yield Finding("Database", f"{setting.value} (from {setting.source})")
        with files.explained(Path(setting.value)):
            yield from _database(Path(setting.value))
    except (config.ConfigError, DatabaseFileError) as error:
        yield Finding("Database", str(error), fine=False)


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
    if files.is_blank(path):
        yield Finding("Version", "no database yet; the first run makes it")
        return
    files.require_writable(path)
    today = datetime.now(UTC).date()
    try:
        version = files.check(path, schema.VERSION, thorough=True)
    except DamagedError as error:
        yield Finding("Integrity", str(error), fine=False)
        good = backups.newest_good(path, today)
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
    good = backups.newest_good(path, today)
    text = _describe(good, path, today)
    with files.reading(path) as db:
        late = backups.is_overdue(db, good.day if good else None, today)
    if late:
        remedy = f"`{config.command('backup')}` makes one now, or says what stops it."
        return Finding("Backups", f"{text}. For a database in use, a new one is overdue. {remedy}", fine=False)
    return Finding("Backups", text if good else f"{text}; the bot makes one on each day that it runs")


def _describe(good: backups.Backup | None, path: Path, today: date) -> str:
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
