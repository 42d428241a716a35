"""Runs a file's parser where it cannot hold up the bot.

A thread is not enough for a large file: a parser can hold the GIL, and the process would keep the memory that
it took. So this module is also a program, which takes one job on its input and gives the result on its output.
"""

import asyncio
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from bot.engine.errors import RefusedError
from bot.store.formats import packing

T = TypeVar("T")
_SMALL_BYTES = 16 * 1024  # A file of this size is parsed in less time than a process takes to start.


async def run(parse: Callable[[bytes], T], data: bytes) -> T:
    """Give what a parser makes of a file, or raise its refusal. The parser must be one that can be pickled."""
    if len(data) <= _SMALL_BYTES and not packing.is_packed(data):
        return await asyncio.to_thread(parse, data)
    return await asyncio.to_thread(_in_a_process, parse, data)


def _in_a_process(parse: Callable[[bytes], T], data: bytes) -> T:
    command = [sys.executable, "-P", "-m", __name__]  # With -P, nothing is imported from the current folder.
    done = subprocess.run(command, input=pickle.dumps((parse, data)), stdout=subprocess.PIPE, check=True)  # noqa: S603
    result: T | RefusedError = pickle.loads(done.stdout)  # noqa: S301 - Our own program wrote it.
    if isinstance(result, RefusedError):
        raise result
    return result


def _main() -> None:
    parse, data = pickle.load(sys.stdin.buffer)  # noqa: S301
    try:
        result = parse(data)
    except RefusedError as refusal:
        result = refusal
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
