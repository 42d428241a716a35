"""The two settings, and where each came from."""

import io
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from dotenv.parser import Original, parse_stream

from bot.engine.errors import InputError
from bot.engine.names import nearest
from bot.store.formats.decoding import decode

TOKEN, DATABASE = "DISCORD_TOKEN", "HARMTRACK_DB"
LAUNCHER = "HARMTRACK_LAUNCHER"
"""Set by run.py to its own path, so that the `.env` beside it is found and advice names the right command."""

ENVIRONMENT = "the environment"
_QUOTES = "\"'“”‘’`"
_INVISIBLE = re.compile("[\u200b\ufeff]")
_SHELL_FORM = re.compile(r"^(?:set\s+|\$env:|\ufeff)(\w+\s*=[^\u200b\ufeff]*?);?$", re.IGNORECASE)
_DOUBLE_QUOTED_PATH = re.compile(rf"[^=]*{DATABASE}'?\s*=\s*\"", re.IGNORECASE)
_EITHER_SETTING = re.compile(rf"{TOKEN}|HARM\w*DB", re.IGNORECASE)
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
_IN_BRACKETS = re.compile(r"^<\s*((?=.*\d)[\w.-]{15,})\s*>$")
_CTRL_V = "\x16"  # What the classic Windows console types in place of pasting.


class ConfigError(Exception):
    """A setting is missing or wrong. The message says how to mend it, and never holds the token."""


class NoTokenError(ConfigError):
    """No token has been given yet."""


@dataclass(frozen=True)
class Line:
    """A line of a `.env`, or several that one quoted value spans. Its key is in capitals, and a comment has none."""

    number: int
    text: str = field(repr=False)
    key: str = field(repr=False)
    value: str = field(repr=False)
    standard: bool = True
    """Whether it is the usual KEY=value, and not a shell's form of it."""


@dataclass(frozen=True)
class Source:
    """The environment, or a `.env` file."""

    name: str
    folder: Path
    lines: list[Line] = field(repr=False)

    def place(self, line: Line) -> str:
        """Say where one of its lines is."""
        return self.name if self.name == ENVIRONMENT else f"{self.name} (line {line.number})"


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
    environment = Source(ENVIRONMENT, here, [Line(0, "", key, os.environ.get(key, "")) for key in (TOKEN, DATABASE)])
    return [environment, *(_read(file) for file in _files() if _can_see(file))]


def database(found: list[Source]) -> Setting:
    """Give the database's path. A relative one in a `.env` starts from that file's folder."""
    default = platformdirs.user_data_path("harmtrack", appauthor=False) / "harmtrack.db"
    for source, line in _settings(DATABASE, found):
        if typed := line.value.strip().strip(_QUOTES):
            path = _database_path(typed, source.folder, source.place(line))
            # Release 1 ignored such a line, so its host's campaigns are in the default place.
            if not line.standard and _can_see(default) and not _can_see(path):
                raise ConfigError(
                    f"{DATABASE} in {source.place(line)} names {path}, which does not exist, and your campaigns are "
                    f"in {default}. Delete that line, or back them up to the file that it names."
                )
            return Setting(str(path), source.name)
    for source in found:
        lines = {line.key: line for line in source.lines}
        if (key := nearest(DATABASE, lines)) and key != DATABASE and key.startswith("HARM"):
            raise ConfigError(f"{source.place(lines[key])} has {key}, which is not a setting. Did you mean {DATABASE}?")
    try:
        _is_folder(default)
    except OSError as error:
        raise ConfigError(f"{default} cannot be used: {error.strerror}. Set {DATABASE} to another place.") from None
    return Setting(str(default), "the default")


def token(found: list[Source]) -> Setting:
    """Give the token, or say why there is none."""
    # Brackets usually mark a placeholder, so a token that is still in them comes after any other.
    for source, line in sorted(_settings(TOKEN, found), key=lambda setting: "<" in setting[1].value):
        value = _trimmed(line.value)
        if value and not _PLACEHOLDER.fullmatch(value):
            is_alone = sum(other.key == TOKEN for other in source.lines) == 1
            place = source.place(line)
            return Setting(valid_token(value, f"{TOKEN} in {place}"), source.name if is_alone else place)
    raise NoTokenError(next(_reasons_for_no_token(found), f"{TOKEN} is not set, in the environment or in a .env file."))


def valid_token(typed: str, what: str) -> str:
    """Trim a token, and refuse the other things that get copied from the developer portal in its place."""
    if _CTRL_V in typed:
        raise ConfigError(f"{what} has a Ctrl+V in it, which this console does not paste with: right-click to paste.")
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
    kept = [line.text for line in _read(file).lines if line.key != TOKEN] if file.exists() else []
    fresh = file.with_name(".env.new")
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)
    fresh.write_text("\n".join([*kept, f"{TOKEN}={value}", ""]), encoding="utf-8")
    return fresh.replace(file)


def _settings(key: str, found: list[Source]) -> list[tuple[Source, Line]]:
    """List the lines that give a setting: the last standard one of each source, and then those in a shell's form."""
    settings = []
    for standard in (True, False):
        for source in found:
            lines = [line for line in source.lines if line.key == key and line.standard == standard]
            settings += [(source, line) for line in lines[-1:]]
    return settings


def _database_path(typed: str, folder: Path, place: str) -> Path:
    try:
        path = (folder / os.path.expandvars(os.path.expanduser(typed))).resolve()  # noqa: PTH111
        is_folder = _is_folder(path)
    except ValueError:
        raise ConfigError(
            f"{DATABASE} in {place} has a character that this system cannot put in a file's name. Name another place."
        ) from None
    except (OSError, RuntimeError) as error:  # The second is a loop of links.
        cause = getattr(error, "strerror", error)
        raise ConfigError(f"{DATABASE} in {place} cannot be used: {cause}. Name another place.") from None
    if is_folder:
        raise ConfigError(f"{DATABASE} in {place} is a folder. Name a file, such as {path / 'harmtrack.db'}")
    return path


def _is_folder(path: Path) -> bool:
    """Like `Path.is_dir`, but raise if permission is denied. From Python 3.14, that one just says no."""
    try:
        return stat.S_ISDIR(path.stat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def _can_see(file: Path) -> bool:
    return os.path.isfile(file)  # noqa: PTH113 - Path's raises in a folder that we may not read, as under `sudo -u`.


def _files() -> list[Path]:
    folders = [Path.cwd(), *([Path(os.environ[LAUNCHER]).parent] if LAUNCHER in os.environ else [])]
    return list(dict.fromkeys([*(folder / ".env" for folder in folders), saved_file()]))


def _read(file: Path) -> Source:
    written = (binding.original for binding in parse_stream(io.StringIO(_text(file))))
    return Source(str(file), file.parent, [_line(each, file) for each in written if each.string.strip()])


def _text(file: Path) -> str:
    """Refuse a file with a line in a second encoding, which comes out full of NULs or as other letters."""
    try:
        data = file.read_bytes()
    except OSError as error:
        raise ConfigError(f"Cannot read {file}: {error.strerror}") from None
    with suppress(InputError):
        text, letters = decode(data), data.replace(b"\0", b"").upper()
        hides_a_setting = any(letters.count(key.encode()) > text.upper().count(key) for key in (TOKEN, DATABASE))
        if "\0" not in text and not hides_a_setting:
            return text
    raise ConfigError(
        f"Cannot read {file}: it is damaged or mixes two encodings, as when >> adds a line in PowerShell. "
        f"Type it again in an editor, as {TOKEN}=... and any {DATABASE}=... on a line each, and save it as UTF-8."
    )


def _line(written: Original, file: Path) -> Line:
    """Have dotenv read a line without its `set` or `$env:`, and refuse one that cannot be read."""
    text = written.string.strip()
    number = written.line + written.string[: written.string.index(text)].count("\n")
    plain, from_a_shell = _SHELL_FORM.subn(r"\1", text)
    if _DOUBLE_QUOTED_PATH.match(plain):
        plain = plain.replace("\\", "\\\\")  # Or dotenv would find a line break in "C:\new".
    key, value, _, error = next(parse_stream(io.StringIO(f" {plain}")))  # The space keeps a stray BOM in sight.
    setting = _EITHER_SETTING.search(_INVISIBLE.sub("", text))
    if error or (setting and key and (not key.isidentifier() or "\n" in text)):
        name = "a name and " if not setting else TOKEN if setting[0].upper() == TOKEN else DATABASE
        raise ConfigError(
            f"In {file} (line {number}), the line must start with {name}= and close any quote that it opens. "
            "Type it again with only the value after the =, or put a # before it."
        )
    return Line(number, text, (key or "").upper(), value or "", standard=not from_a_shell)


def _trimmed(typed: str) -> str:
    value = _INVISIBLE.sub("", typed).strip().strip(_QUOTES).strip()
    return _IN_BRACKETS.sub(r"\1", re.sub(r"^bot\s+", "", value, flags=re.IGNORECASE).strip(_QUOTES))


def _reasons_for_no_token(found: list[Source]) -> Iterator[str]:
    yield from _misnamed_files()
    for source in found:
        for line in source.lines:
            if _TOKEN_SHAPE.search(line.text):
                yield f"{source.place(line)} seems to hold a token, but {_why_unused(line, source)}"
    for source, line in _settings(TOKEN, found):
        if line.value.strip():
            yield f"{TOKEN} in {source.place(line)} is still the placeholder. Put your bot's token in its place."


def _misnamed_files() -> Iterator[str]:
    for file in _files():
        for misnamed in (file.with_name(name) for name in (".env.txt", "env.txt", "env")):
            if _can_see(misnamed):
                yield f"Found {misnamed}, but it must be named just .env. Notepad adds .txt, and Windows hides that."
        for example in filter(_can_see, sorted(file.parent.glob(".env?*"))):
            with suppress(ConfigError):
                source = _read(example)
                for line in source.lines:
                    if _TOKEN_SHAPE.search(line.text):
                        yield f"{source.place(line)} holds a token, but only .env is read. Move that line to {file}"


def _why_unused(line: Line, source: Source) -> str:
    if not line.key:
        return f"a # makes the line a comment. It must start with {TOKEN}="
    if line.key == TOKEN and any(other.key == TOKEN and other.number > line.number for other in source.lines):
        return f"a later {TOKEN} line takes its place. Delete the later one."
    return f"its line must start with {TOKEN}= and have only the token after that."
