"""Errors that refuse an action. The message is shown to the user, and nothing has changed."""


class RefusedError(Exception):
    """Base class of the errors whose message is shown to the user."""


class RuleError(RefusedError):
    """The request is well formed, but the game's rules forbid it."""


class InputError(RefusedError):
    """Typed text or an uploaded file is malformed or ambiguous."""


class LimitError(RefusedError):
    """A number, length or count is out of range, or the user hit a rate limit."""


class NotFoundError(RefusedError):
    """Nothing matches the name that the user gave, or there is nothing to choose from."""


class NotAllowedError(RefusedError):
    """This user may not do that here, such as a player who runs a GM's command."""
