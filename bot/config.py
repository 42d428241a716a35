"""Reads the two settings, the token and the database path, from the environment and `.env` files."""

import io
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from dotenv import dotenv_values

from bot.engine.errors import InputError
from bot.store.formats.decoding import decode

TOKEN, DATABASE = "DISCORD_TOKEN", "HARMTRACK_DB"
LAUNCHER = "HARMTRACK_LAUNCHER"
"""Set by run.py to its own path, so that the `.env` beside it is found and advice names the right command."""

_QUOTES = "\"'“”‘’`"
_SHELL = "$ENV:"  # Key prefix for a setting from a `set` or `$env:` line. A plain line takes priority.
_NAME = rf"(?<![_/\\])(?:({TOKEN})\b|HARM_?T[^./=]{{0,7}}DB\b|HARMTRACK_D\w+)"  # Matches typos too.
_NAMES_A_SETTING = re.compile(rf"(?i)[^#]*{_NAME}\s*=|[^#=]*{_NAME}")
_PLACEHOLDER = re.compile(r"|<.*>|\W*(your|paste)\W*(bot)?.{0,12}token.*|token|change.?me|x+|\.+", re.IGNORECASE)
_TOKEN_SHAPE = re.compile(r"[\w-]{20,}\.[\w-]{5,}\.[\w-]{25,}")
_MISTAKES = {
    r"[0-9]{15,22}": "is the application id, not the token",
    r"[0-9a-f]{64}": "is the public key, not the token",
    r"[\w-]{32}": "is the client secret, not the token",
    r"https?://.*": "is a link, not the token",
    r".*[^\w.-].*": "has a space or another character that no token has",
}

logging.getLogger("dotenv").setLevel(logging.ERROR)  # We report a bad line ourselves, with its file.


class ConfigError(Exception):
    """A setting is missing or wrong. The message says how to fix it, and never contains the token."""


class NoTokenError(ConfigError):
    """No token is set, or its value is still example text such as "your-token-here"."""


@dataclass(frozen=True)
class Setting:
    """A setting's value. `source` names where it was found, and `folder` is where a relative path starts from."""

    value: str = field(repr=False)
    source: str
    folder: Path = Path()


Source = dict[str, Setting]


def command(*words: str) -> str:
    """Return a shell command to suggest in a message: "harmtrack ...", or "python run.py ..." if started that way."""
    return " ".join(["python run.py" if LAUNCHER in os.environ else "harmtrack", *words])


def sources() -> list[Source]:
    """Read the environment and each `.env` file, and return them in order of priority, highest first."""
    environment = {key: Setting(os.environ.get(key, ""), "the environment") for key in (TOKEN, DATABASE)}
    return [environment, *(_read(file) for file in _files() if os.path.isfile(file))]  # noqa: PTH113 - Path's can raise.


def database(found: list[Source]) -> Setting:
    """Return the database's absolute path. If no source sets it, use `harmtrack.db` in the user's data folder."""
    setting = next((each for each in _given(DATABASE, found) if each.value.strip()), Setting("", "the default"))
    typed = os.path.expandvars(setting.value.strip().strip(_QUOTES))
    try:
        path = Path(typed).expanduser() if typed else _own_folder(platformdirs.user_data_path) / "harmtrack.db"
        path = (setting.folder / path).resolve()
        with suppress(FileNotFoundError):
            path.stat()
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise ConfigError(f"The database from {setting.source} cannot be used: {cause}. Set {DATABASE}.") from None
    if path.is_dir():
        raise ConfigError(f"{DATABASE} in {setting.source} is a folder. Name a file, such as {path / 'harmtrack.db'}")
    return Setting(str(path), setting.source)


def token(found: list[Source]) -> Setting:
    """Return the first token that is not a placeholder. Raise ConfigError if it is malformed or there is none."""
    for setting in _given(TOKEN, found):
        if not _PLACEHOLDER.fullmatch(_trimmed(setting.value)):
            return Setting(valid_token(setting.value, f"{TOKEN} in {setting.source}"), setting.source)
    raise NoTokenError(next(_reasons_for_no_token(found), f"{TOKEN} is not set, in the environment or in a .env file."))


def valid_token(typed: str, what: str) -> str:
    """Return the trimmed token, or raise if it is clearly not a token. `what` names the token in the error message."""
    if "\x16" in typed:
        raise ConfigError(f"{what} has a Ctrl+V in it, which this console does not paste with: right-click to paste.")
    for pattern, mistake in _MISTAKES.items():
        if re.fullmatch(pattern, _trimmed(typed), re.ASCII | re.DOTALL):
            advice = "In Discord's developer portal, open your application's Bot page and press Reset Token."
            raise ConfigError(f"{what} {mistake}. {advice}")
    return _trimmed(typed)


def has_token_shape(value: str) -> bool:
    """Return whether the value matches Discord's current token format. Only Discord can say whether it works."""
    return _TOKEN_SHAPE.fullmatch(value) is not None


def save_token(value: str) -> Path:
    """Save the token in the user's `.env` file, keeping its other lines, and return the file's path."""
    file = _own_folder(platformdirs.user_config_path) / ".env"
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    kept = [line for _, line in _lines(file) if _named_in(line) != TOKEN] if file.exists() else []
    fresh = file.with_name(".env.new")
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)  # Only this user may read the token.
    fresh.write_text("\n".join([*kept, f"{TOKEN}={value}", ""]), encoding="utf-8")
    return fresh.replace(file)


def _own_folder(find: Callable[..., Path]) -> Path:
    try:
        return find("harmtrack", appauthor=False)
    except RuntimeError:
        raise ConfigError(f"This user has no home folder. Set {TOKEN} and {DATABASE} in the environment.") from None


def _files() -> list[Path]:
    try:
        folders = [Path.cwd(), *([Path(os.environ[LAUNCHER]).parent] if LAUNCHER in os.environ else [])]
    except FileNotFoundError:
        raise ConfigError("The current folder no longer exists. Go to another, and try again.") from None
    with suppress(ConfigError):
        folders.append(_own_folder(platformdirs.user_config_path))
    return [folder / ".env" for folder in dict.fromkeys(folders)]


def _given(key: str, found: list[Source]) -> list[Setting]:
    return [source[name] for name in (key, _SHELL + key) for source in found if name in source]


def _lines(file: Path) -> list[tuple[str, str]]:
    """Return (location, text) for each line. Raise if the file mixes two encodings, which would hide a setting."""
    try:
        data = file.read_bytes()
    except OSError as error:
        raise ConfigError(f"Cannot read {file}: {error.strerror}") from None
    with suppress(InputError):
        text, raw = decode(data), data.replace(b"\0", b"").upper()
        if "\0" not in text and all(text.upper().count(key) >= raw.count(key.encode()) for key in (TOKEN, DATABASE)):
            return [(f"{file} (line {number})", line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    raise ConfigError(
        f"Cannot read {file}: it is damaged or mixes two encodings, as when >> adds a line in PowerShell. "
        f"Type it again in an editor, as {TOKEN}=... and any {DATABASE}=... on a line each, and save it as UTF-8."
    )


def _named_in(line: str) -> str | None:
    named = _NAMES_A_SETTING.match(line)
    return (TOKEN if named[1] or named[2] else DATABASE) if named else None


def _read(file: Path) -> Source:
    """Parse a `.env` file line by line, so that an error can give the line number. dotenv alone skips bad lines."""
    source = {}
    for place, line in _lines(file):
        if key := _named_in(line):
            text = re.sub(r"(?i)^(?:set\s+|\$env:)(.*?);?$", rf"{_SHELL}\1", line)
            text = text.replace("\\", "\\\\") if re.match(r'[^=]*=\s*"', text) else text  # Keep "C:\new" as it is.
            name, value = next(iter(dotenv_values(stream=io.StringIO(text), interpolate=False).items()), ("", None))
            if value is None or name.upper().removeprefix(_SHELL) != key:
                raise ConfigError(
                    f"In {place}, the line must start with {key}= and close any quote that it opens. "
                    "Type it again with only the value after the =, or put a # before it."
                )
            source[name.upper()] = Setting(value, place, file.parent)
    return source


def _trimmed(typed: str) -> str:
    value = re.sub("[\u200b\ufeff]", "", typed).strip().strip(_QUOTES).strip()
    return re.sub(r"^<\s*((?=.*\d)[\w.-]{15,})\s*>$", r"\1", re.sub(r"(?i)^bot\s+", "", value).strip(_QUOTES))


def _reasons_for_no_token(found: list[Source]) -> Iterator[str]:
    for wanted in _files():
        for file in filter(os.path.isfile, sorted([*wanted.parent.glob(".env*"), *wanted.parent.glob("env*")])):
            if file.name in (".env.txt", "env.txt", "env"):
                yield f"Found {file}, but it must be named just .env. Notepad adds .txt, and Windows hides that."
            with suppress(ConfigError):
                for place in (place for place, line in _lines(file) if _TOKEN_SHAPE.search(line)):
                    yield f"{place} seems to hold a token. Move it to the last line of {wanted}, as {TOKEN}=..."
    for setting in _given(TOKEN, found):
        if setting.value.strip():
            yield f"{TOKEN} in {setting.source} is still the placeholder. Put your bot's token in its place."
