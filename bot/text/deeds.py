"""The deeds that several modules share. A deed that only one use case needs is defined there."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Deed:
    """A headline template with `{name}` and `{about}` placeholders. Deeds are compared by identity."""

    headline: str
    footnote: str = ""
    only_heads: bool = False  # If no lines come under the headline, no summary is posted.
    may_be_secret: bool = False  # The headline is shown only to readers who may see its first event.

    def told(self, name: str, about: str) -> str:
        return self.headline.format(name=name, about=about)


# Characters.
JOINS = Deed("{name} joins the party")
ENTERS = Deed("{name} enters")
ENTERS_HIDDEN = Deed("{name} enters, hidden from the players")
IS_IMPORTED = Deed("{name} is imported")
IS_RENAMED = Deed("{about} is now {name}")
IS_EDITED = Deed("{name} changes", may_be_secret=True)
BECOMES_ACTIVE = Deed("{name} is now the active character")
STAYS_ACTIVE = Deed("{name} is the active character")
IS_ASSIGNED = Deed("{name} has a new player")
IS_REVEALED = Deed("{name} is revealed")
IS_UNVEILED = Deed("{name} is unveiled")
WRITES_NOTES = Deed("{name}'s own notes", may_be_secret=True)
IN_SECRET = Deed("{name}, in secret")

# Harm and panic.
PLACES_STRESS = Deed("{name} takes Stress", may_be_secret=True)
TAKES = Deed("{name} takes {about}")
HEALS = Deed("{name} heals")
RESPONSES = {"fight": "fights", "flight": "flees", "freeze": "freezes"}
"""The `about` text of `RESPONDS` for each panic response."""
RESPONDS = Deed("{name} {about}", may_be_secret=True)
UNFREEZES = Deed("{name} comes out of the Freeze", may_be_secret=True)

# Rolls.
ROLLS = Deed("{name} · {about}")
ROLLS_DICE = Deed("{name} · {about}")
ROLLS_WHEN_ASKED = Deed("{name} · {about}")
ROLLS_TO_BREAK_FREE = Deed("{name} · {about} · breaking free")
HARMS_NO_ONE = Deed("{name}'s roll harms no one")

# Conditions.
GAINS = Deed("{name}: {about}", may_be_secret=True)
LOSES = Deed("{name}'s {about} is cleared", may_be_secret=True)
LOSES_SEVERAL = Deed("{name}'s {about} are cleared", may_be_secret=True)
CONDITION_CHANGES = Deed("{name}'s {about} changes", may_be_secret=True)
CONDITION_WORSENS = Deed("{name}'s {about} gets worse", may_be_secret=True)
CONDITION_EASES = Deed("{name}'s {about} eases", may_be_secret=True)
CONDITION_ESCALATES = Deed("{name}'s {about} escalates", may_be_secret=True)
OF_SEVERAL = {
    CONDITION_WORSENS: Deed("{name}'s {about} get worse", may_be_secret=True),
    CONDITION_EASES: Deed("{name}'s {about} ease", may_be_secret=True),
    LOSES: LOSES_SEVERAL,
    GAINS: GAINS,
    TAKES: TAKES,
}
"""The plural form of each deed, for an action that changes several of a character's conditions."""
IS_HELD = Deed("{name} is {about}")
IS_FREE = Deed("{name} is free")
STRUGGLES = Deed("{name} struggles")

# Time.
STARTS_TURN = Deed("{name}'s turn")
ENDS_TURN = Deed("{name}'s turn ends")
GROUP_ENDS_TURN = Deed("{about}: their turn ends")
IS_DONE = Deed("{name} is done")
SPENDS_AN_ACTION = Deed("{name} spends an action")
RESTS = Deed("{name} rests")
RECOVERS = Deed("{name} recovers")

# Scenes, Chases and clocks.
JOINS_SCENE = Deed("{name} joins {about}")
GOES_AWAY = Deed("{name} is away")
IS_BACK = Deed("{name} is back")
IS_CLEARED_AWAY = Deed("{name} is cleared away")
CLOCK_STARTS = Deed("New clock: {about}")
CLOCK_TICKS = Deed("The clock {about} moves")
CLOCK_FILLS = Deed("The clock {about} is full")
CLOCK_GOES = Deed("The clock {about} is removed")
CLOCK_CHANGES = Deed("The clock {about} changes")
ON_A_SHEET = {
    CLOCK_STARTS: Deed("{name} has a new clock: {about}", may_be_secret=True),
    CLOCK_TICKS: Deed("{name}'s clock {about} moves", may_be_secret=True),
    CLOCK_FILLS: Deed("{name}'s clock {about} is full", may_be_secret=True),
    CLOCK_GOES: Deed("{name}'s clock {about} is removed", may_be_secret=True),
    CLOCK_CHANGES: Deed("{name}'s clock {about} changes", may_be_secret=True),
}

# The table as a whole. These never name a character, who might be hidden or erased.
POOL_IS_ROLLED = Deed("Roll of {about}")
UNNAMED = Deed("Something changes")
UNDONE = Deed("Undone")
REDONE = Deed("Redone")
RULES_CHANGE = Deed("The house rules change")

# Campaigns.
CAMPAIGN_ARRIVES = Deed(
    "A campaign is imported as {about}", "It plays in this channel, with whoever imported it as its GM."
)
