"""A line of the doctor's report."""

from typing import NamedTuple


class Finding(NamedTuple):
    """One thing that was checked. One that is not fine says how to mend it."""

    subject: str
    text: str
    fine: bool = True
