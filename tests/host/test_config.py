import os
from pathlib import Path

import pytest

from benchmarks.loopback import TOKEN
from bot import config

LINE = f"# My bot\nDISCORD_TOKEN={TOKEN}\n"


def token():
    return config.token(config.sources()).value


def database():
    return Path(config.database(config.sources()).value)


@pytest.mark.parametrize(
    "content",
    [
        f"DISCORD_TOKEN={TOKEN}".encode("utf-8-sig"),
        LINE.encode("utf-16"),
        LINE.encode("utf-16-le"),
        LINE.replace("\n", "\r\n").encode(),
        LINE.replace("My", "Zoë's").encode("cp1252"),
        *(
            line.format(TOKEN).encode()
            for line in [
                'DISCORD_TOKEN="{}"',
                "DISCORD_TOKEN = ' {} '  # mine",
                "DISCORD_TOKEN=“{}”",
                "DISCORD_TOKEN=Bot {}",
                'DISCORD_TOKEN="bot {}"',
                "export discord_token={}",
            ]
        ),
    ],
    ids=range(11),
)
def test_a_dot_env_as_people_save_it(content):
    Path(".env").write_bytes(content)
    assert token() == TOKEN


def test_the_environment_wins_and_is_trimmed_too(monkeypatch):
    Path(".env").write_text("DISCORD_TOKEN=another.token.here")
    monkeypatch.setenv("DISCORD_TOKEN", f' "Bot {TOKEN}" ')
    assert token() == TOKEN


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".env.txt", LINE, "must be named just .env"),
        (".env", (Path(__file__).parents[2] / ".env.example").read_text(), "still the placeholder"),
        (".env", "DISCORD_TOKEN=<your token>", "still the placeholder"),
        (".env", "DISCORD_TOKEN=" + "aB3_" * 8, "client secret"),
        (".env", "DISCORD_TOKEN=123456789012345678", "application id"),
        (".env", "DISCORD_TOKEN=" + "0f" * 32, "public key"),
        (".env", f"DISCORD_TOKEN={TOKEN} {TOKEN}", "has a space"),
        (".env", TOKEN, "must start with DISCORD_TOKEN="),
        (".env", f"TOKEN={TOKEN}", "must start with DISCORD_TOKEN="),
        (".env", f"DISCORD_TOKEN: {TOKEN}", "must start with DISCORD_TOKEN="),
        (".env", f'DISCORD_TOKEN="{TOKEN}', "must start with DISCORD_TOKEN="),
        (".env", "", "is not set"),
    ],
    ids=range(12),
)
def test_a_missing_or_wrong_token_gets_its_cause_and_is_not_repeated(name, content, cause, caplog):
    Path(name).write_text(content)
    with pytest.raises(config.ConfigError, match=cause) as raised:
        token()
    assert TOKEN.lower() not in f"{raised.value}{caplog.text}".lower()


def test_printing_the_settings_leaves_the_token_out():
    Path(".env").write_text(LINE)
    assert TOKEN not in f"{config.sources()}{config.token(config.sources())}"


def test_the_database_is_the_same_from_any_folder(tmp_path, monkeypatch):
    assert database() == tmp_path / "data" / "harmtrack.db"
    Path(".env").write_text("HARMTRACK_DB=games/ours.db")
    monkeypatch.setenv(config.LAUNCHER, str(tmp_path / "run.py"))
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert database() == tmp_path / "games" / "ours.db"


@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_backslashes_in_a_path_are_not_escapes(quote):
    Path(".env").write_text(f"HARMTRACK_DB={quote}games\\new\\table.db{quote}")
    assert str(database()).endswith("games\\new\\table.db")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("HARMTRACK_DB=.", "is a folder"),
        ("HARMTRAK_DB=a.db", "Did you mean"),
        ('HARMTRACK_DB="a.db', "close any quote"),
    ],
)
def test_a_wrong_database_setting_never_falls_back_to_another_file(line, cause):
    Path(".env").write_text(line)
    with pytest.raises(config.ConfigError, match=cause):
        database()


def test_a_saved_token_is_its_owners_alone_beats_a_placeholder_and_keeps_other_settings():
    Path(".env").write_text("DISCORD_TOKEN=your-token-here")
    file = config.save_token("an.old.one")
    file.write_text(file.read_text() + "HARMTRACK_DB=kept.db\n")
    config.save_token(TOKEN)
    assert (token(), database().name) == (TOKEN, "kept.db")
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete a folder in use")
def test_a_current_folder_that_was_deleted_is_named(monkeypatch, tmp_path):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    with pytest.raises(config.ConfigError, match="current folder no longer exists"):
        config.sources()
