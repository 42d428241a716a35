"""Refusals. Each carries a plain sentence for the person who asked, and means that nothing changed."""


class RefusedError(Exception):
    """The base of every refusal."""


class RuleError(RefusedError):
    """The rules forbid it."""


class InputError(RefusedError):
    """What was typed or uploaded cannot be used."""


class LimitError(RefusedError):
    """It is past one of the bot's limits."""


class NotFoundError(RefusedError):
    """A name matches nothing."""


class NotAllowedError(RefusedError):
    """Someone else may do it, but not this person."""
