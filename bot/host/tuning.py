"""Sets Python up for a process that answers many small requests on three threads."""

import gc
import sys

_SWITCH_SECONDS = 0.0005
_YOUNG_OBJECTS = 5000


def tune() -> None:
    """Call this once everything is imported."""
    # A command takes the GIL some dozens of times, and beside a large import it waits this long for each.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # The collector stops every thread while it walks. It need never walk the modules, nor the rest so often.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
