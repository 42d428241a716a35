"""The Python names that docs/architecture.md promises stay where they are, and can be called as they were.

`stable_names.txt` lists them as release 2 had them. A line may be added, but none may go or change.
"""

import inspect
import pkgutil
from pathlib import Path

import pytest

PROMISED = {}
for line in (Path(__file__).parent / "stable_names.txt").read_text("utf-8").splitlines():
    PROMISED.setdefault(line.partition(":")[0], []).append(line)


def parameters_of(function):
    """Write each parameter as the list does: after `*` if it must be named, and before `=` if it may be left out."""
    for each in inspect.signature(function).parameters.values():
        mark = {each.KEYWORD_ONLY: "*", each.VAR_POSITIONAL: "...", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        yield mark + each.name + ("" if each.default is each.empty else "=")


def takes_every_call(now, before):
    in_order = [each for each in before if not each.startswith("*")]
    added = [each for each in now if each not in before]
    return now[: len(in_order)] == in_order and set(before) <= set(now) and all(each.endswith("=") for each in added)


@pytest.mark.parametrize("module", PROMISED)
def test_a_promised_name_is_at_its_path_and_takes_the_same_calls(module):
    for line in PROMISED[module]:
        path, is_called, before = line.removesuffix(")").partition("(")
        found = pkgutil.resolve_name(path)
        if is_called:
            assert takes_every_call(list(parameters_of(found)), before.split()), line


@pytest.mark.parametrize("now", ["table who *note=", "named table *note=", "table named", "table named *note= *more"])
def test_a_parameter_that_is_renamed_moved_dropped_or_newly_required_is_a_break(now):
    assert not takes_every_call(now.split(), ["table", "named", "*note="])
