"""A large file is parsed in a process of its own, with the same result."""

import gzip
import os
import sys

import pytest

from bot.engine.errors import InputError
from bot.store.formats import character_file, parsing

FILE = b'{"name": "Mira"}'


@pytest.mark.parametrize(
    ("make", "is_apart"), [(bytes, False), (gzip.compress, True), (lambda data: data.ljust(20_000), True)]
)
async def test_only_a_large_or_compressed_file_leaves_the_process(make, is_apart, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))  # So that it finds this module.
    assert (await parsing.run(process_id, make(FILE)) != os.getpid()) is is_apart


async def test_a_result_and_a_refusal_come_back_from_the_other_process():
    assert await parsing.run(character_file.parse, gzip.compress(FILE)) == character_file.parse(FILE)
    with pytest.raises(InputError, match='unknown key "nme"'):
        await parsing.run(character_file.parse, gzip.compress(b'{"nme": "Mira"}'))


def process_id(_data):
    return os.getpid()
