"""The border that import-linter cannot see: drawing and wording never decide who may know a thing."""

import ast
from pathlib import Path

import pytest

BOT = Path(__file__).parent.parent / "bot"
SECRECY = {
    *("hidden", "audience", "known_to", "is_public", "is_private", "names_a_secret", "GMS", "PUBLIC"),
    *("secret", "is_secret", "veiled", "made_in"),
    *("viewer", "knows", "sees", "hears_of", "reads"),
}


def secrecy_in(source):
    """Find each use of a word of secrecy. An audience may only be asked for its `tag`, which labels what is shown."""
    nodes = list(ast.walk(ast.parse(source)))
    labelled = [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr == "tag"]
    for node in nodes:
        match node:
            case ast.Attribute(attr=word) | ast.Name(id=word) if word in SECRECY and node not in labelled:
                yield node.lineno, word
            case ast.MatchClass(kwd_attrs=words):
                yield from ((node.lineno, word) for word in words if word in SECRECY)


@pytest.mark.parametrize("package", ["ui", "text"])
def test_drawing_and_wording_never_test_for_a_secret(package):
    found = {path.name: list(secrecy_in(path.read_text("utf-8"))) for path in (BOT / package).rglob("*.py")}
    assert found
    assert {name: uses for name, uses in found.items() if uses} == {}


@pytest.mark.parametrize(
    "source",
    [
        "[each for each in cast if not each.hidden]",
        "name if clock.audience == other else ''",
        "report.viewer.only(parts)",
        "match clock:\n case Clock(hidden=True): pass",
    ],
)
def test_a_test_for_a_secret_is_found(source):
    assert list(secrecy_in(source))


def test_use_cases_speak_to_the_log_only_through_its_methods():
    sources = [path.read_text("utf-8") for root in (BOT, BOT.parent / "cogs") for path in root.rglob("*.py")]
    assigned = [
        ast.unparse(node)
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    ]
    assert "table.campaign" in assigned
    assert [each for each in assigned if ".log." in each or ".permit." in each] == []
