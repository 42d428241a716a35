"""The bot's hard limits, which house rules cannot change."""

from bot.engine.errors import LimitError

NAME = 64
NOTE = 300
NOTES = 4000
STORY = 2000  # The GM's text for one scene.
BESTIARY = 200
HARM = 20
DICE = 20
RATING = 10
TRACK = 24
SHORTEST = 2
BOXES = 20
CLOCKS = 100
CLOCKS_ON_A_SHEET = 10
SCENES = 25
PLAIN_DICE = 100
SIDES = 1000
LINK = 500
TURNS = 99
ACTIONS = 20
IMPACT = 99
CONDITIONS = 40
WAITING = 25
CATALOGUE = 200
CHARACTERS = 500
CAMPAIGNS = 50
GMS = 50
REMINDER_HOURS = 168
FILE_BYTES = 256 * 1024
CAMPAIGN_FILE_BYTES = 8 * 1024 * 1024
UNPACKED_BYTES = 64 * 1024 * 1024
CHARACTER_UNPACKED_BYTES = 4 * 1024 * 1024
BRACKETS_AND_COMMAS = 100_000  # Each value in a file needs one, so this caps the work of parsing it.
CAMPAIGN_BRACKETS_AND_COMMAS = 1_500_000
TEXT_IN_A_FILE = 1000
QUESTIONS_IN_A_FILE = 1000  # On one character.
SCENES_IN_A_FILE = 10_000
HELD_IN_A_FILE = 30_000  # Conditions, permanent marks and questions, on all of a campaign's characters together.
STORED_BYTES = 32 * 1024 * 1024  # All sheets in one import. Saving them blocks every other server's writes.


def within(what: str, value: int, least: int, most: int) -> int:
    """Return `value`, or raise `LimitError` if it is out of range. `what` names the value in the message."""
    if not least <= value <= most:
        raise LimitError(f"{what} must be from {least} to {most}, not {value}.")
    return value
