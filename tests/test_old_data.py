"""What each release stored and posted still opens whole. A release's folder is never edited."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from bot.play import transfer, undo
from bot.play.caller import Caller
from bot.play.game import Game
from bot.store.database import open_database
from bot.store.formats import rules_file
from bot.ui import controls
from tests.sheets import RULES
from tests.simulated import Simulation

pytestmark = pytest.mark.parametrize(
    "release", sorted((Path(__file__).parent / "fixtures").iterdir()), ids=lambda path: path.name
)


def read(release, name):
    return json.loads((release / name).read_bytes())


def holds_all_of(new, old):
    """Fields may be added, but none may go or change."""
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


async def test_the_database_opens_whole_and_its_history_still_undoes(release, tmp_path):
    about = read(release, "table.json")
    gm = Caller(action=1, at=0, server=about["server"], channel=1, parent=1, user=about["gm"])
    async with open_database(Path(shutil.copy(release / "harmtrack.db", tmp_path))) as database:
        game = Game(database, RULES)
        table = await game.look(gm)
        assert holds_all_of(json.loads(transfer.export_campaign(table)[1]), read(release, "campaign.json"))
        assert len(table.campaigns) == 2
        waiting = {question.ask for character in table.characters.values() for question in character.questions}
        assert waiting >= {"panic", "stress", "describe", "resist", "reminder", "call", "flight"}
        await game.act(gm, lambda table: undo.undo(table, "Mira"))
        assert (
            sum(map(len, (each.marks for each in (await game.look(gm)).characters.values())))
            == sum(map(len, (each.marks for each in table.characters.values()))) - 1
        )


async def test_posted_buttons_still_work(release, tmp_path, no_logged_errors):
    about = read(release, "table.json")
    posted = [control["custom_id"] for rows in about["posted"] for row in rows for control in row["components"]]
    assert all(controls.parse(custom_id).custom_id.startswith(custom_id) for custom_id in posted)
    async with Simulation.running(Path(shutil.copy(release / "harmtrack.db", tmp_path))) as simulation:
        server = await simulation.add_server(id=about["server"])
        admin = server.admin()
        await admin("campaign gm add", who=admin.actor)
        carrier = await admin("odds", pool="1")
        carrier.messages[0]._message.components = about["posted"][-1]
        assert "Roll Clash with Discipline" in (await admin.press(carrier, "Fight")).labels


@pytest.mark.parametrize("kind", ["character", "campaign"])
async def test_an_export_imports_whole(release, simulation, kind):
    gm = (await simulation.add_server()).gm
    await gm(f"{kind} import", file=("old.json", (release / f"{kind}.json").read_bytes()))
    assert holds_all_of(await (await gm(f"{kind} export")).json(), read(release, f"{kind}.json"))


def test_house_rules_open_whole(release):
    rules = RULES.under(rules_file.read((release / "house-rules.toml").read_bytes(), RULES))
    old, new = (
        tomllib.loads(text)
        for text in ((release / "house-rules.toml").read_text("utf-8"), rules_file.write(rules).decode())
    )
    assert holds_all_of(new, old)


async def test_no_command_option_or_choice_has_gone_or_become_stricter(release, simulation):
    def check(old, new, place):
        assert new["type"] == old["type"], place
        assert old.get("required") or not new.get("required"), place
        assert old.get("min_value", -1e9) >= new.get("min_value", -1e9), place
        assert old.get("max_value", 1e9) <= new.get("max_value", 1e9), place
        assert {choice["value"] for choice in old.get("choices", [])} <= {
            choice["value"] for choice in new.get("choices", [])
        }, place
        options = {option["name"]: option for option in new.get("options", [])}
        for option in old.get("options", []):
            assert option["name"] in options, f"{place} {option['name']} has gone"
            check(option, options.pop(option["name"]), f"{place} {option['name']}")
        assert not any(option.get("required") for option in options.values()), place

    tree = simulation.env.bot.tree
    now = [command.to_dict(tree) for command in tree.get_commands()]
    check({"type": 0, "options": read(release, "commands.json")}, {"type": 0, "options": now}, "/")
