"""The `harmtrack` command."""

import argparse
import asyncio
import io
import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from bot import __version__, config
from bot.host import doctor, first_run, network, running
from bot.store import backups
from bot.store.files import DatabaseFileError
from bot.store.rulebook import RulebookError

_INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog=config.command(),
        description="A Discord bot that keeps a tabletop group's Harm tracks, conditions and dice pools.",
        epilog=f"Settings: {config.TOKEN} and {config.DATABASE}, in the environment or a .env file.",
    )
    top.add_argument("--version", action="version", version=f"harmtrack {__version__}")
    top.set_defaults(do=_run)
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, about: str, do: Callable[[argparse.Namespace], int]) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=about, description=about)
        command.set_defaults(do=do)
        return command

    add("run", "run the bot (the default)", _run)
    demo = add("demo", "try the bot in your browser, with no token", _demo)
    demo.add_argument("--port", type=int, help="the loopback port to serve on (default: any free one)")
    demo.add_argument("--no-browser", action="store_true", help="print the address, and open nothing")
    demo.add_argument("--empty", action="store_true", help="start from a server that has just added the bot")
    add("setup", "get a token from Discord, check it and save it", _setup)
    check = add("doctor", "check the settings, the database, its backups and the rule files", _doctor)
    check.add_argument("--online", action="store_true", help="also ask Discord about the token, commands and servers")
    backup = add("backup", "copy the database and check the copy, even while the bot runs", _backup)
    backup.add_argument("file", type=Path, nargs="?", help="a new file or a folder (default: the backups folder)")
    restore = add("restore", "put a backup in the database's place, and keep what it replaces", _restore)
    restore.add_argument("file", type=Path, help="the backup")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Errors that the host can fix are printed without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="replace")
    options = parser().parse_args(arguments)
    try:
        return int(options.do(options))
    except (config.NoTokenError, network.RefusedTokenError) as error:
        print(error, f"`{config.command('setup')}` walks you through getting a token,", file=sys.stderr, end=" ")
        print(f"and `{config.command('demo')}` needs none.", file=sys.stderr)
    except (config.ConfigError, DatabaseFileError, RulebookError, network.DiscordError) as error:
        print(doctor.explain(error), file=sys.stderr)
    except (KeyboardInterrupt, EOFError):
        print(file=sys.stderr)
        return _INTERRUPTED
    return 1


def _run(_options: argparse.Namespace) -> int:
    sources = config.sources()
    path = Path(config.database(sources).value)
    try:
        token = config.token(sources)
    except config.NoTokenError as error:
        if not _has_terminal():
            raise
        print(error)
        if first_run.wants_demo():
            return _demo(parser().parse_args(["demo"]))
        token = first_run.set_up()
    running.start_logging(token.value)
    running.tune()
    asyncio.run(running.run(token, path))
    return 0


def _demo(options: argparse.Namespace) -> int:
    first_run.install_demo()
    from bot.host import demo  # Imported late, because its packages may only just have been installed.

    running.start_logging(level=logging.ERROR)  # Its database is meant to be new, so that needs no warning.
    asyncio.run(demo.play(options.port, open_browser=not options.no_browser, empty=options.empty))
    return 0


def _setup(_options: argparse.Namespace) -> int:
    if not _has_terminal():
        raise config.ConfigError(f"The set-up needs a terminal. Without one, put {config.TOKEN} in a .env file.")
    config.sources()  # Discord shows a token only once, so refuse a broken .env before asking for one.
    saved = first_run.set_up()
    if (in_force := config.token(config.sources())).value != saved.value:
        print(f"Remove {config.TOKEN} from {in_force.source}, or that one will be used in place of this one.")
    print(f"`{config.command()}` starts the bot.")
    return 0


def _doctor(options: argparse.Namespace) -> int:
    return 0 if doctor.examine(ask_discord=options.online) else 1


def _backup(options: argparse.Namespace) -> int:
    print(f"Backed up to {backups.make(_database(), options.file)}")
    return 0


def _restore(options: argparse.Namespace) -> int:
    path = _database()
    kept = backups.restore(path, options.file)
    print(f"Restored {path}" + (f"\nWhat it replaced is kept as {kept}" if kept else ""))
    return 0


def _database() -> Path:
    return Path(config.database(config.sources()).value)


def _has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
