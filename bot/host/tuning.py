"""Tunes the GIL, garbage collector and malloc for a process that answers many small requests on three threads."""

import ctypes
import gc
import platform
import sys

_SWITCH_SECONDS = 0.0005
_YOUNG_OBJECTS = 5000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.


def tune() -> None:
    """Call this once everything is imported."""
    # A command acquires the GIL dozens of times. During a large campaign import, it waits this long each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Garbage collection stops every thread, so have it skip what was imported, and run less often.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    if platform.libc_ver()[0] == "glibc":
        # Pin these thresholds, or a large campaign import raises them and each thread keeps up to 64 MB that it freed.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2 << 20)
