"""Field metadata for dataclasses that are stored as JSON."""

from types import MappingProxyType

ADDED_LATER = MappingProxyType({"added later": True})
"""The `metadata` of a field that release 2 did not store. Such a field needs a plain default."""
