"""The README and the docs say only what the product does."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from bot import cli
from bot.store.formats import campaign_file, character_file, rules_file, waiting_file
from scripts import fill_docs
from tests.sheets import RULES

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COMMANDS = {command.qualified_name: command for command in fill_docs.commands()}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


def text_of(name):
    return PAGES[ROOT / "docs" / name]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def code_in(text):
    """Each span of inline code, and each line of a shell block."""
    prose = re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)
    return re.findall(r"`([^`]+)`", prose) + "".join(blocks(text, "sh")).splitlines()


def typed(line):
    """Read `/gm harm character:Mira type:Mental` as Discord would."""
    name, *pairs = re.split(r" (\w+):", line.removeprefix("/"))
    parameters = {parameter.display_name: parameter for parameter in COMMANDS[name].parameters}
    options = {}
    for option, value in zip(pairs[::2], pairs[1::2], strict=True):
        parameter = parameters[option]
        if parameter.choices:
            options[option] = {choice.name: choice.value for choice in parameter.choices}[value]
        else:
            options[option] = value if parameter.type.name == "string" else json.loads(value.lower())
    return name, options


@every_page
def test_the_filled_in_parts_are_current(page):
    assert PAGES[page] == fill_docs.filled(PAGES[page]), "Run: python -m scripts.fill_docs"


async def test_the_reference_has_every_command_that_the_bot_has(simulation):
    offered = [each.qualified_name for each in simulation.env.bot.tree.walk_commands() if hasattr(each, "parameters")]
    assert sorted(re.findall(r"^### `/(.+)`", text_of("commands.md"), re.MULTILINE)) == sorted(offered)


def test_the_rules_page_has_every_procedure_and_response():
    names = [*RULES.procedures, *(response.label for response in RULES.responses)]
    names.remove("How to play")  # The guide for players has that.
    assert [name for name in names if f"**{name}.**" not in text_of("rules.md")] == []


@pytest.mark.parametrize(
    ("page", "shapes"),
    [
        ("house-rules.md", [rules_file.EntryFile]),
        (
            "files.md",
            [
                character_file.CharacterFile,
                character_file.ConditionFile,
                character_file.ExtraFile,
                character_file.ClockFile,
                campaign_file.CampaignFile,
                campaign_file.MemberFile,
                waiting_file.WaitingFile,
            ],
        ),
    ],
)
def test_every_key_of_a_file_is_explained(page, shapes):
    keys = [key for shape in shapes for key in shape.__struct_fields__]
    assert [key for key in keys if not re.search(f'[`"]{key}[`"]', text_of(page))] == []


@pytest.mark.parametrize("page", ["players.md", "gms.md"])
async def test_a_pages_scenes_play_as_written(page, simulation):
    server = await simulation.add_server()
    people = {"GM": server.gm, "Ana": server.ana, "Ben": server.ben}
    simulation.dice.load(*[4] * 200)  # Messy, so that a Clash harms both sides and a Chase goes on.
    steps = re.findall(r"^(\w+): +(.+)\n((?: .+\n)*)", "".join(blocks(text_of(page), "scene")), re.MULTILINE)
    assert len(steps) > 10
    for who, step, reply in steps:
        if step.startswith("["):
            shown = server.shown_to(people[who])
            shown.messages.reverse()
            seen = await people[who].press(shown, step.strip("[]"))
        else:
            name, options = typed(step)
            seen = await people[who](name, **options)
        assert [line for line in reply.splitlines() if line.strip() not in seen] == [], (step, seen)
        assert reply or not seen.is_private, f"{step} was refused: {seen}"


async def test_the_example_files_import(simulation):
    gm = (await simulation.add_server()).gm
    for block in blocks(text_of("files.md"), "json"):
        kind = json.loads(block)["format"].removeprefix("harmtrack.")
        into = {"into": "A new campaign"} if kind == "campaign" else {}
        assert "is imported" in await gm(f"{kind} import", file=("example.json", block.encode()), **into)


def test_the_example_house_rules_are_taken():
    whole, addition = blocks(text_of("house-rules.md"), "toml")
    assert rules_file.read(whole.encode(), RULES).rulings == tomllib.loads(whole)["rulings"]
    house = rules_file.read(rules_file.write(RULES) + addition.encode(), RULES)
    assert ([entry.name for entry in house.conditions], house.dropped) == (["Soaked"], ())


@every_page
def test_the_commands_and_paths_that_a_page_names_exist(page):
    for code in code_in(PAGES[page]):
        if re.fullmatch(r"/[a-z][^/]*", code):
            assert typed(code)[0] in COMMANDS
        elif found := re.search(r"(?:^python3? run\.py|(?:^|bin/)harmtrack)( [^#]*|$)", code):
            assert is_understood(shlex.split(found[1])), code
        elif found := re.match(r"python -m ((?:scripts|benchmarks)\S*)", code):
            assert list(ROOT.glob(found[1].replace(".", "/") + "*")), code
        elif re.fullmatch(r"(bot|cogs|data|tests|scripts|benchmarks|\.ci)/\S*", code):
            assert (ROOT / code).exists(), code


def is_understood(arguments):
    if arguments[:1] == ["test"]:
        return all((ROOT / argument).exists() for argument in arguments[1:] if not argument.startswith("-"))
    try:
        cli.parser().parse_args(arguments)
    except SystemExit as stop:
        return stop.code == 0
    return True


@every_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", PAGES[page]) + re.findall(r'src="([^"]+)"', PAGES[page]):
        file, _, anchor = link.partition("#")
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), link
        headings = re.findall(r"^#+ (.+)", PAGES.get(target, ""), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in PAGES[readme]] == []
