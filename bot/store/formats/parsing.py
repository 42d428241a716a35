"""Parses an uploaded file in a thread or a subprocess, so that it cannot block the bot.

A thread is not enough for a large file: a parser can hold the GIL, and the process would keep the memory that
it used. So this module also runs as a program, which reads one pickled job on stdin and writes the result to stdout.
"""

import asyncio
import logging
import pickle
import sys
from asyncio.subprocess import PIPE
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from bot.engine.errors import LimitError, RefusedError
from bot.store.formats import decoding

T = TypeVar("T")
SECONDS = 120
"""The subprocess's timeout. The slowest file takes about ten seconds on a small server."""
_SMALL_BYTES = 16 * 1024  # A file of this size is parsed in less time than a process takes to start.
_STOPPED = (
    "The bot could not finish reading that file, so nothing changed. It may be short of memory. "
    "Try again, and tell whoever hosts the bot if it goes on."
)

log = logging.getLogger(__name__)


async def run(parse: Callable[[bytes], T], data: bytes) -> T:
    """Return `parse(data)`. A large or gzipped file is parsed in another process, so `parse` must be picklable."""
    if len(data) <= _SMALL_BYTES and not decoding.is_packed(data):
        return await asyncio.to_thread(parse, data)
    try:
        async with asyncio.timeout(SECONDS):
            output = await _in_a_process(pickle.dumps((parse, data)))
    except TimeoutError:
        log.warning("The process that parses an upload took over %d seconds, and was stopped.", SECONDS)
        raise LimitError(
            f"Reading that file took over {SECONDS} seconds, so nothing changed. Try again, or with a smaller file."
        ) from None
    except OSError as error:
        log.warning("The process that parses an upload failed: %s", error)
        raise RefusedError(_STOPPED) from error
    result: T | RefusedError = await asyncio.to_thread(pickle.loads, output)
    if isinstance(result, RefusedError):
        raise result
    return result


async def _in_a_process(job: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", __name__]  # With -P, nothing is imported from the current folder.
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    try:
        output, errors = await process.communicate(job)
    finally:
        if process.returncode is None:  # Time is up, or the bot is stopping.
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
    if process.returncode:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise ChildProcessError(f"exit code {process.returncode}, last output {last_line[:200]!r}")
    return output


def _main() -> None:
    parse, data = pickle.load(sys.stdin.buffer)  # noqa: S301
    try:
        result = parse(data)
    except RefusedError as refusal:
        result = refusal
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
