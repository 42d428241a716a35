"""Every command and option that the bot's sentences suggest exists."""

import ast
import re
from pathlib import Path

import pytest

from scripts import fill_docs

ROOT = Path(__file__).parent.parent
COMMANDS = {command.qualified_name: command for command in fill_docs.commands()}
OPTIONS = {option.name for command in COMMANDS.values() for option in command.parameters}
FILLED_IN = "\N{HORIZONTAL ELLIPSIS}"
COMMAND = re.compile(r"(?:^|(?<=[\s(`]))/([a-z]+(?: [a-z]+){0,2})")
GIVEN = re.compile(r"(?<![\w<:/-])([a-z_]+):(?=[\w…])([^.,`]*)")
NAMED = re.compile(r"\b(?:[Tt]he|[Ii]ts) `?([a-z_]+)`? option\b")
# Their sentences are for whoever hosts the bot, or are not sentences.
ELSEWHERE = ("bot/host/", "bot/cli.py", "bot/config.py")


def sentences(tree):
    """Give the text of each string and f-string, docstrings apart."""
    skipped = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            skipped.update(node.values)
            yield "".join(part.value if isinstance(part, ast.Constant) else FILLED_IN for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            yield node.value


def command_in(words):
    starts = (" ".join(words.split()[:length]) for length in (3, 2, 1))
    return next((COMMANDS[start] for start in starts if start in COMMANDS), None)


def faults(sentence):
    """List what a sentence suggests that does not exist. An option belongs to the command before it, if any."""
    found = [f"the {name} option" for name in NAMED.findall(sentence) if name not in OPTIONS]
    before, *rest = COMMAND.split(sentence)
    found += [f"{name}:" for name, _ in GIVEN.findall(before) if " " in sentence and name not in OPTIONS]
    for words, after in zip(rest[::2], rest[1::2], strict=True):
        if not (command := command_in(words)):
            found.append(f"/{words}")
            continue
        for name, value in GIVEN.findall(words + after):
            option = command.get_parameter(name)
            choices = [choice.name for choice in option.choices] if option else []
            if not option or (choices and not value.startswith((FILLED_IN, *choices))):
                found.append(f"/{command.qualified_name} {name}:{value}")
    return found


def test_the_source_suggests_only_what_exists():
    paths = [path for folder in ("bot", "cogs") for path in (ROOT / folder).rglob("*.py")]
    said = [
        (place, sentence)
        for path in paths
        if not (place := path.relative_to(ROOT).as_posix()).startswith(ELSEWHERE)
        for sentence in sentences(ast.parse(path.read_text("utf-8")))
    ]
    assert sum(bool(COMMAND.search(sentence)) for _, sentence in said) > 50
    assert [(place, fault) for place, sentence in said for fault in faults(sentence)] == []


def test_the_rules_suggest_only_what_exists():
    lines = [line for path in (ROOT / "data").glob("*.toml") for line in path.read_text("utf-8").splitlines()]
    assert [fault for line in lines for fault in faults(line)] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "Use /gm cure.",
        "Use /gm condition.",
        "Use /gm mark side:Fog.",
        "Use /gm mark box:Tired.",
        "Give the colour option.",
        "Try again with colour:Red.",
    ],
)
def test_the_check_finds_what_does_not_exist(sentence):
    assert faults(sentence)
