"""Errors that refuse an action. The message is shown to the user, and nothing has changed."""


class RefusedError(Exception):
    """Base class of the errors whose message is shown to the user."""


class RuleError(RefusedError):
    """The game's rules forbid the action."""


class InputError(RefusedError):
    """The typed text or uploaded file is invalid."""


class LimitError(RefusedError):
    """The action would exceed one of the bot's limits."""


class NotFoundError(RefusedError):
    """A name matches nothing."""


class NotAllowedError(RefusedError):
    """The caller lacks permission for the action."""
