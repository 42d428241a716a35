import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import processes
from benchmarks.loopback import TOKEN
from bot import config

LINE = f"# My bot\nDISCORD_TOKEN={TOKEN}\n"
EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text("utf-8")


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


@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN={}  ",
        "DISCORD_TOKEN=<{}>",
        'DISCORD_TOKEN="<{}>"',
        "set DISCORD_TOKEN={}",
        '$env:DISCORD_TOKEN="{}"',
        "$Env:DISCORD_TOKEN = '{}';",
        "\ufeffDISCORD_TOKEN={}",
    ],
)
@pytest.mark.parametrize("before", ["", EXAMPLE], ids=["alone", "after the example"])
def test_a_line_as_a_shell_or_a_person_writes_it(before, line):
    Path(".env").write_text(f"{before}{line.format(TOKEN)}\n", encoding="utf-8")
    assert token() == TOKEN


@pytest.mark.parametrize(
    "line",
    ['"{}={}" ', "'{}={}'", "“{}={}”", 'SET "{}={}"', "{}:{}", '{}="{}', "\u200b{}={}", "A=b {}={}", "{} {}"],
)
@pytest.mark.parametrize("key", [config.TOKEN, config.DATABASE])
def test_a_setting_that_cannot_be_read_is_refused_with_its_place_and_its_mended_form(key, line):
    Path(".env").write_text(f"# Ours\n\n{line.format(key, TOKEN)}\n", encoding="utf-8")
    with pytest.raises(config.ConfigError, match=rf"\.env \(line 3\), the line must start with {key}=") as raised:
        config.sources()
    assert TOKEN.lower() not in str(raised.value).lower()


@pytest.mark.parametrize("end", ["", "\n", "\r\n"], ids=repr)
@pytest.mark.parametrize(
    ("first", "then"), [("utf-8", "utf-16-le"), ("utf-8-sig", "utf-16-le"), ("utf-8", "utf-16"), ("utf-16", "utf-8")]
)
@pytest.mark.parametrize("name", ["a.db", "ab.db"])
def test_a_line_appended_in_another_encoding_is_refused(first, end, then, name):
    Path(".env").write_bytes(f"{LINE}# Ours{end}".encode(first) + f"HARMTRACK_DB={name}\r\n".encode(then))
    with pytest.raises(config.ConfigError, match=r"\.env: .* two encodings.* HARMTRACK_DB=.* UTF-8") as raised:
        config.sources()
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            ".env.example",
            EXAMPLE.replace("your-token-here", TOKEN),
            r"example \(line 2\) seems to hold a token. Move it to the last line of .*env, as",
        ),
        (".env.local", LINE, r"local \(line 2\) seems to hold a token. Move it to the last line of .*env, as"),
        (".env", f"\n# DISCORD_TOKEN={TOKEN}", r"\(line 2\) seems to hold a token"),
        (".env", f"DISCORD_TOKEN=\n{TOKEN}", r"\(line 2\) seems to hold a token"),
        (".env", f"DISCORD_TOKEN=your-token-here{TOKEN}", r"\(line 1\) seems to hold a token"),
        (".env", LINE + EXAMPLE, r"\(line 2\) .* the last line"),
        (".env", f'A="b\nc"\necho DISCORD_TOKEN={TOKEN} > .env', r"\(line 3\), the line must start with"),
        (".env", "\n\nDISCORD_TOKEN=<123456789012345678>", r"\(line 3\) is the application id"),
    ],
    ids=range(8),
)
def test_a_token_that_is_not_used_gets_its_file_line_and_cause(name, content, message):
    Path(".env").write_text(EXAMPLE, "utf-8")
    Path(name).write_text(content, "utf-8")
    with pytest.raises(config.ConfigError, match=message) as raised:
        token()
    assert TOKEN.lower() not in str(raised.value).lower()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("HARMTRACK_DB=a.db\nHARMTRACK_DB=b.db", "b.db"),
        ("HARMTRACK_DB=our #1.db", "our"),
        ("HARMTRACK_DB=our#1.db # ours", "our#1.db"),
        ('HARMTRACK_DB="our #1.db"# ours', "our #1.db"),
        (r"'HARMTRACK_DB'='Zoe\'s.db'", "Zoe's.db"),
        ("HARMTRACK_DB= # none yet", "harmtrack.db"),
        ('NOTE="two \\"\nlines"\nharmtrack_db=a.db', "a.db"),
        ("NAME=a\nHARMTRACK_DB=${NAME}.db", "${NAME}.db"),
        ("OLD_HARMTRACK_DB=b.db\nCOPY=/srv/harmtrack.db\nanother program's line", "harmtrack.db"),
        ("POSTGRES_DB=harmtrack_db\nBOT_TOKEN=${DISCORD_TOKEN}", "harmtrack.db"),
        ("HARMTRACK_DB=a.db\n$env:HARMTRACK_DB='b.db'", "a.db"),
    ],
)
def test_the_usual_dot_env_rules_hold(content, name):
    Path(".env").write_text(content, "utf-8")
    assert database().name == name


@pytest.mark.parametrize("name", ["HARMTRACK_DATABASE", "HARMTRACK_DB_PATH", "HARMTRAK_DB"])
def test_a_near_miss_for_the_database_is_never_passed_over_for_the_default(name):
    Path(".env").write_text(f"{name}=ours.db")
    with pytest.raises(config.ConfigError, match="must start with HARMTRACK_DB="):
        database()


def test_a_line_in_a_shells_form_does_not_displace_the_saved_token():
    Path(".env").write_text(f"set DISCORD_TOKEN={TOKEN[::-1]}")
    config.save_token(TOKEN)
    assert token() == TOKEN


def test_a_token_appended_to_the_databases_line_never_becomes_part_of_a_path():
    Path(".env").write_text(f"HARMTRACK_DB=a.dbDISCORD_TOKEN={TOKEN}")
    with pytest.raises(config.ConfigError, match="must start with DISCORD_TOKEN="):
        database()


def test_with_no_home_folder_both_settings_are_enough(monkeypatch, tmp_path):
    def homeless(*_, **__):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr("platformdirs.user_config_path", homeless)
    monkeypatch.setattr("platformdirs.user_data_path", homeless)
    monkeypatch.setenv(config.TOKEN, TOKEN)
    with pytest.raises(config.ConfigError, match=r"no home folder\. Set DISCORD_TOKEN and HARMTRACK_DB"):
        database()
    monkeypatch.setenv(config.DATABASE, "a.db")
    assert (token(), database()) == (TOKEN, tmp_path / "a.db")


@pytest.mark.parametrize("typed", ["\x16", "\x16\x16 ", f"\x16{TOKEN}"], ids=range(3))
def test_ctrl_v_in_the_classic_console_is_told_how_to_paste(typed):
    with pytest.raises(config.ConfigError, match="right-click to paste") as raised:
        config.valid_token(typed, "That")
    assert "Reset Token" not in str(raised.value)


def test_the_environment_wins_and_is_trimmed_too(monkeypatch):
    Path(".env").write_text("DISCORD_TOKEN=another.token.here")
    monkeypatch.setenv("DISCORD_TOKEN", f' "Bot {TOKEN}" ')
    assert token() == TOKEN


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".env.txt", LINE, "must be named just .env"),
        (".env", EXAMPLE, "still the placeholder"),
        (".env", "DISCORD_TOKEN=<your token>", "still the placeholder"),
        (".env", "DISCORD_TOKEN=" + "aB3_" * 8, "client secret"),
        (".env", "DISCORD_TOKEN=123456789012345678", "application id"),
        (".env", "DISCORD_TOKEN=" + "0f" * 32, "public key"),
        (".env", f"DISCORD_TOKEN={TOKEN} {TOKEN}", "has a space"),
        (".env", TOKEN, "as DISCORD_TOKEN="),
        (".env", f"TOKEN={TOKEN}", "as DISCORD_TOKEN="),
        (".env", f"DISCORD_TOKEN: {TOKEN}", "must start with DISCORD_TOKEN="),
        (".env", f'DISCORD_TOKEN="{TOKEN}', "must start with DISCORD_TOKEN="),
        (".env", "", "is not set"),
    ],
    ids=range(12),
)
def test_a_missing_or_wrong_token_gets_its_cause_and_is_not_repeated(name, content, cause, caplog):
    Path(name).write_text(content, "utf-8")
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
@pytest.mark.parametrize("word", ["", "export ", "set ", "$env:"])
def test_backslashes_in_a_path_are_not_escapes(word, quote):
    Path(".env").write_text(f"{word}HARMTRACK_DB={quote}games\\new\\table.db{quote}")
    assert str(database()).endswith("games\\new\\table.db")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("HARMTRACK_DB=.", "is a folder"),
        ("HARMTRAK_DB=a.db", "must start with HARMTRACK_DB="),
        ("HARMTRACK DB=a.db", "must start with HARMTRACK_DB="),
        ('HARMTRACK_DB="a.db', "close any quote"),
        ("$env:HARMTRACK_\u200bDB=a.db", "must start with HARMTRACK_DB="),
        ("\u200bHARMTRACK\u200b_DB=a.db", "must start with HARMTRACK_DB="),
    ],
)
def test_a_wrong_database_setting_never_falls_back_to_another_file(line, cause):
    Path(".env").write_text(line, encoding="utf-8")
    with pytest.raises(config.ConfigError, match=cause):
        database()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are Unicode in any locale")
def test_a_path_that_the_locale_cannot_spell_is_named():
    Path(".env").write_text("HARMTRACK_DB=Zoë.db", encoding="utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "XDG_CONFIG_HOME": str(Path.cwd())}
    ascii_only["PYTHONPATH"] = str(processes.HERE.parent)
    ran = subprocess.run([*processes.COMMAND, "backup"], env=ascii_only, capture_output=True, text=True, check=False)
    assert "(line 1) cannot be used: 'ascii' codec can't encode" in ran.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_loop_of_links_is_named():
    Path("loop.db").symlink_to("loop.db")
    Path(".env").write_text("HARMTRACK_DB=loop.db")
    with pytest.raises(config.ConfigError, match="cannot be used"):
        database()


def test_a_saved_token_is_its_owners_alone_beats_a_placeholder_and_keeps_other_settings():
    Path(".env").write_text("DISCORD_TOKEN=your-token-here")
    file = config.save_token("an.old.one")
    file.write_text(file.read_text() + 'HARMTRACK_DB="a\\new kept.db"  # Under DISCORD_TOKEN\n', encoding="utf-16")
    config.save_token(TOKEN)
    assert (token(), database()) == (TOKEN, file.parent / "a\\new kept.db")
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete a folder in use")
def test_a_current_folder_that_was_deleted_is_named(monkeypatch, tmp_path):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    with pytest.raises(config.ConfigError, match="current folder no longer exists"):
        config.sources()
