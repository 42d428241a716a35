"""The two settings, and where each came from."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from dotenv.parser import parse_stream

from bot.engine.errors import InputError
from bot.engine.names import nearest
from bot.store.formats.text import decode

TOKEN, DATABASE = "DISCORD_TOKEN", "HARMTRACK_DB"
LAUNCHER = "HARMTRACK_LAUNCHER"
"""Set by run.py to its own path, so that the `.env` beside it is found and advice names the right command."""

ENVIRONMENT = "the environment"
_PORTAL = "In Discord's developer portal, open your application's Bot page and press Reset Token."
_PLACEHOLDER = re.compile(r"<.*>|\W*(your|paste)\W*(bot)?.{0,12}token.*|token|change.?me|x+|\.+", re.IGNORECASE)
_MISTAKES = (
    (re.compile(r"[0-9]{15,22}"), "is the application id, not the token"),
    (re.compile(r"[0-9a-f]{64}"), "is the public key, not the token"),
    (re.compile(r"[\w-]{32}"), "is the client secret, not the token"),
    (re.compile(r"https?://.*"), "is a link, not the token"),
    (re.compile(r".*[^\w.-].*", re.ASCII | re.DOTALL), "has a space or another character that no token has"),
)
_TOKEN_SHAPE = re.compile(r"[\w-]{20,}\.[\w-]{5,}\.[\w-]{25,}")
_QUOTES = "\"'“”‘’`"


class ConfigError(Exception):
    """A setting is missing or wrong. The message says how to mend it, and never holds the token."""


class NoTokenError(ConfigError):
    """No token has been given yet."""


@dataclass(frozen=True)
class Source:
    """The environment, or a `.env` file."""

    name: str
    folder: Path
    values: dict[str, str] = field(repr=False)


@dataclass(frozen=True)
class Setting:
    """A value, and the name of its source."""

    value: str = field(repr=False)
    source: str


def command(*words: str) -> str:
    """Write one of our commands the way this person started the program."""
    return " ".join(["python run.py" if LAUNCHER in os.environ else "harmtrack", *words])


def saved_file() -> Path:
    """Give the `.env` that the guided set-up writes, which is found from any folder."""
    return platformdirs.user_config_path("harmtrack", appauthor=False) / ".env"


def sources() -> list[Source]:
    """List where settings are looked for. The first to give a setting wins."""
    try:
        here = Path.cwd()
    except FileNotFoundError:
        raise ConfigError("The current folder no longer exists. Go to another, and try again.") from None
    found = [Source(ENVIRONMENT, here, {key: os.environ.get(key, "") for key in (TOKEN, DATABASE)})]
    return found + [_read(file) for file in _files() if _can_see(file)]


def database(found: list[Source]) -> Setting:
    """Give the database's path. A relative one in a `.env` starts from that file's folder."""
    for source in found:
        if typed := source.values.get(DATABASE, "").strip().strip(_QUOTES):
            return Setting(str(_database_path(typed, source)), source.name)
    for source in found:
        if (key := nearest(DATABASE, source.values)) and key != DATABASE and key.startswith("HARM"):
            raise ConfigError(f"{source.name} has {key}, which is not a setting. Did you mean {DATABASE}?")
    return Setting(str(platformdirs.user_data_path("harmtrack", appauthor=False) / "harmtrack.db"), "the default")


def token(found: list[Source]) -> Setting:
    """Give the token, or say why there is none."""
    for source in found:
        value = _trimmed(source.values.get(TOKEN, ""))
        if value and not _PLACEHOLDER.fullmatch(value):
            return Setting(valid_token(value, f"{TOKEN} in {source.name}"), source.name)
    raise NoTokenError(next(_reasons_for_no_token(found), f"{TOKEN} is not set, in the environment or in a .env file."))


def valid_token(typed: str, what: str) -> str:
    """Trim a token, and refuse the other things that get copied from the developer portal in its place."""
    value = _trimmed(typed)
    for pattern, mistake in _MISTAKES:
        if pattern.fullmatch(value):
            raise ConfigError(f"{what} {mistake}. {_PORTAL}")
    return value


def has_token_shape(value: str) -> bool:
    """Tell whether a token looks like today's. Only Discord can say whether it works."""
    return _TOKEN_SHAPE.fullmatch(value) is not None


def save_token(value: str) -> Path:
    """Save the token where only its owner can read it, and keep the file's other settings."""
    file = saved_file()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lines = decode(file.read_bytes()).splitlines() if file.exists() else []
    kept = [line for line in lines if TOKEN not in line.upper()]
    fresh = file.with_name(".env.new")
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)
    fresh.write_text("\n".join([*kept, f"{TOKEN}={value}", ""]), encoding="utf-8")
    return fresh.replace(file)


def _database_path(typed: str, source: Source) -> Path:
    try:
        path = (source.folder / os.path.expandvars(os.path.expanduser(typed))).resolve()  # noqa: PTH111
        is_folder = path.is_dir()
    except (OSError, RuntimeError) as error:  # The second is a loop of links.
        cause = getattr(error, "strerror", error)
        raise ConfigError(f"{DATABASE} in {source.name} cannot be used: {cause}. Name another place.") from None
    if is_folder:
        raise ConfigError(f"{DATABASE} in {source.name} is a folder. Name a file, such as {path / 'harmtrack.db'}")
    return path


def _can_see(file: Path) -> bool:
    return os.path.isfile(file)  # noqa: PTH113 - Path's raises in a folder that is shut to us, as under `sudo -u`.


def _files() -> list[Path]:
    folders = [Path.cwd(), *([Path(os.environ[LAUNCHER]).parent] if LAUNCHER in os.environ else [])]
    return list(dict.fromkeys([*(folder / ".env" for folder in folders), saved_file()]))


def _read(file: Path) -> Source:
    try:
        text = decode(file.read_bytes())
    except (OSError, InputError) as error:
        raise ConfigError(f"Cannot read {file}: {getattr(error, 'strerror', error)}") from None
    # dotenv would read the \n in "C:\new" as a line break, and neither setting has a use for escapes.
    text = re.sub(r'"[^"\n]*\\[^"\n]*"', lambda quoted: f"'{quoted[0][1:-1]}'".replace("\\", "\\\\"), text)
    values = {}
    for line in parse_stream(io.StringIO(text)):
        if line.error and (
            key := next((key for key in (TOKEN, DATABASE) if key in line.original.string.upper()), None)
        ):
            raise ConfigError(
                f"In {file}, the line for {key} must start with {key}= and close any quote that it opens."
            )
        if line.key:
            values[line.key.upper()] = line.value or ""
    return Source(str(file), file.parent, values)


def _trimmed(typed: str) -> str:
    value = re.sub("[\u200b\ufeff]", "", typed).strip().strip(_QUOTES).strip()
    return re.sub(r"^bot\s+", "", value, flags=re.IGNORECASE).strip(_QUOTES)


def _reasons_for_no_token(found: list[Source]) -> Iterator[str]:
    for file in _files():
        for misnamed in (file.with_name(name) for name in (".env.txt", "env.txt", "env")):
            if _can_see(misnamed):
                yield f"Found {misnamed}, but it must be named just .env. Notepad adds .txt, and Windows hides that."
    for source in found:
        if source.values.get(TOKEN, "").strip():
            yield f"{TOKEN} in {source.name} is still the placeholder. Put your bot's token in its place."
        elif any(map(has_token_shape, [*source.values, *source.values.values()])):
            yield f"{source.name} seems to hold a token, but its line must start with {TOKEN}="
