import re
import shutil
from importlib import resources

import pytest

from bot import cli, config
from bot.store import rulebook
from bot.store.rulebook import RulebookError, read_rules
from tests.sheets import RULES


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(str(resources.files("data")), tmp_path / "rules")


def edit(folder, name, old, new):
    file = folder / f"{name}.toml"
    text, found = re.subn(old, new, file.read_text("utf-8"), count=1, flags=re.DOTALL)
    assert found
    file.write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("track", "size = 4", "size = 5", "boxes.fatigue.size in track.toml: it must be 4"),
        ("track", "size = 4", "size = 0", "it must be 4"),
        ("track", 'lasting = "Wound"', "size = 2", "boxes.wounded.size in track.toml: it must be 1"),
        ("track", r"\[boxes.unstable\].*", "", "unstable is missing"),
        ("track", 'side = "physical"', 'side = "mental"', "first box of the physical side"),
        ("track", "threat = 1", "threat = -1", "boxes.fatigue.threat"),
        ("track", 'spills = "fog"', 'spills = "fatigue"', "into itself"),
        ("track", 'spills = "fog"', 'spills = "mist"', "damaged"),
        ("track", 'spills = "fog"', 'lasting = "Ache"', "only a box of one mark"),
        ("track", 'lasting = "Wound"', 'lasting = "Gash"', "gash_track is missing"),
        ("track", 'lasting = "Wound"', 'lasting = "Scar"', "another box brings"),
        ("track", 'lasting = "Wound"', 'lasting = "Cut, deep"', "comma"),
        ("track", "panic = true", 'lasting = "Dread"', "3 boxes at most"),
        ("track", "{wound_track}", "{wound_length}", "boxes.wounded in track.toml: braces"),
        ("procedures", 'ruling = "', 'ruling = "{', "braces"),
        ("restrained", r'\[\[holds\]\]\nname = "Pinned".*', "", "there must be 3"),
        ("restrained", r"\Z", '\n[[holds]]\nname = "Buried"\nlimits = "none"', "there must be 3"),
        ("restrained", '"Bound"', '""', "A name needs"),
        ("responses", r"\[responses.freeze\].*", "", "freeze is missing"),
        ("responses", "threat = 1", "threat = 21", "responses.fight.threat"),
        ("results", r"\[results.dire\].*", "", "dire is missing"),
        ("results", '"heavy_harm"', '"dire_harm"', "dire_harm is missing"),
        ("rulings", "rest_cost =", "rest_price =", "rest_cost is missing"),
        ("rulings", "value = 5, least = 1, most = 10", "value = 5, least = 1, most = 11", "max_rating.most"),
        ("rulings", "value = 2, least = 1, most = 24", "value = 2, least = 0, most = 24", "wound_track.least"),
        ("rulings", "value = 5,", "value = 11,", "max_rating.value"),
        ("rulings", "value = 12,", "value = 3,", "more than longest_track"),
        ("conditions", '"Distracted"', '"Exposed"', "given twice"),
        ("conditions", '"Distracted"', '"Wound"', "belongs to the Harm track"),
        ("conditions", 'tier = "minor"', 'tier = "permanent"', "conditions (Distracted)"),
        ("conditions", '"intuition"', '"intution"', "conditions (Distracted)"),
        ("conditions", 'upgrade = "Dissociated"', 'upgrade = "Gone"', "no condition"),
    ],
)
def test_rules_that_could_not_be_played_are_refused_with_their_place(folder, name, old, new, said):
    edit(folder, name, old, new)
    with pytest.raises(RulebookError, match=re.escape(said)):
        read_rules(folder)


def test_edits_that_can_be_played_are_taken(folder):
    edit(folder, "track", "threat = 1", "threat = 2")
    edit(folder, "track", 'spills = "fog"', "")
    edit(folder, "track", 'lasting = "Wound"', 'lasting = "Gash"')
    edit(folder, "rulings", r"\Z", 'gash_track = { value = 3, least = 1, most = 24, about = "A Gash." }')
    assert read_rules(folder) != RULES


@pytest.mark.parametrize("command", ["doctor", "run"])
def test_the_host_is_told_in_a_sentence(folder, command, monkeypatch, capsys):
    edit(folder, "track", "size = 4", "size = 5")
    monkeypatch.setenv(config.TOKEN, "not.a.token")
    monkeypatch.setattr("bot.host.running.start_logging", lambda *_: None)
    monkeypatch.setattr("bot.host.running.Supervisor", lambda *_, **__: pytest.fail("It would have connected."))
    for module in ("doctor", "running"):
        monkeypatch.setattr(f"bot.host.{module}.standard_rules", lambda: rulebook.read_rules(folder))
    assert cli.main([command]) == 1
    assert "boxes.fatigue.size in track.toml: it must be 4" in "".join(capsys.readouterr())
