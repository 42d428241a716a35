"""What a dataclass that is stored as JSON has to declare about its fields."""

from types import MappingProxyType

ADDED_LATER = MappingProxyType({"added later": True})
"""The `metadata` of a field that release 2 did not store. Such a field needs a plain default."""
