"""The headline of each kind of action, for one character or for the whole table."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Deed:
    """A headline template with `{name}` and `{about}`, and an optional last line. Deeds are compared by identity."""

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
RETURNS = Deed("{name} is back in play")
RETIRES = Deed("{name} retires")
DIES = Deed("{name} dies")
IS_ASSIGNED = Deed("{name} has a new player")
IS_REVEALED = Deed("{name} is revealed")
IS_UNVEILED = Deed("{name} is unveiled")
IS_VEILED = Deed("{name} is veiled", "The table sees how hurt they look, and none of their numbers.")
IS_HIDDEN = Deed("{name} is hidden again", "What the table was told stays told.")
IN_SECRET = Deed("{name}, in secret")
HAS_NOTES = Deed("Notes on {name}", may_be_secret=True)

# Harm and panic.
TAKES = Deed("{name} takes {about}")
FACES = Deed("{name} faces {about}")
PLACES_STRESS = Deed("{name} takes Stress", may_be_secret=True)
SHEDS_STRESS = Deed("{name} has no room for Stress", may_be_secret=True)
HEALS = Deed("{name} heals")
HAS_TRACK_SET = Deed("{name} has their track set", may_be_secret=True)
PANICS = Deed("{name} panics")
RESPONSES = {"fight": "fights", "flight": "flees", "freeze": "freezes"}
"""The `about` text of `RESPONDS` for each panic response."""
RESPONDS = Deed("{name} {about}", may_be_secret=True)
UNFREEZES = Deed("{name} comes out of the Freeze", may_be_secret=True)
IS_EXCUSED = Deed("{name} need not answer")

# Rolls.
ROLLS = Deed("{name} · {about}")
ROLLS_DICE = Deed("{name} · {about}")
ROLLS_WHEN_ASKED = Deed("{name} · {about}")
ROLLS_TO_BREAK_FREE = Deed("{name} · {about} · breaking free")
OFFER_CHANGES = Deed("The harm that {name}'s roll offers is changed")
HARMS_NO_ONE = Deed("{name}'s roll harms no one")
IS_CALLED_ON = Deed("{name} is called on: {about}")

# Conditions.
GAINS = Deed("{name}: {about}", may_be_secret=True)
LOSES = Deed("{name}'s {about} is cleared", may_be_secret=True)
LOSES_SEVERAL = Deed("{name}'s {about} are cleared", may_be_secret=True)
CONDITION_CHANGES = Deed("{name}'s {about} changes", may_be_secret=True)
CONDITION_IS_DESCRIBED = Deed("{name}'s {about} is described", may_be_secret=True)
CONDITION_TICKS = Deed("{name}'s {about} ticks", may_be_secret=True)
CONDITION_WORSENS = Deed("{name}'s {about} gets worse", may_be_secret=True)
CONDITION_EASES = Deed("{name}'s {about} eases", may_be_secret=True)
CONDITION_ESCALATES = Deed("{name}'s {about} escalates", may_be_secret=True)
CONDITION_STAYS = Deed("{name}'s {about} stays", may_be_secret=True)
CONDITIONS_COMBINE = Deed("{name}'s conditions combine", may_be_secret=True)
OF_SEVERAL = {
    CONDITION_WORSENS: Deed("{name}'s {about} get worse", may_be_secret=True),
    CONDITION_EASES: Deed("{name}'s {about} ease", may_be_secret=True),
    LOSES: LOSES_SEVERAL,
    GAINS: GAINS,
}
"""The plural form of each deed, for an action that changes several of a character's conditions."""
IS_HELD = Deed("{name} is {about}")
IS_FREE = Deed("{name} is free")
STRUGGLES = Deed("{name} struggles")

# Time.
STARTS_TURN = Deed("{name}'s turn")
ENDS_TURN = Deed("{name}'s turn ends")
GROUP_ENDS_TURN = Deed("{about}: their turn ends")
SCENE_ENDS_FOR = Deed("The scene ends for {name}")
BREATHER_FOR = Deed("A brief rest for {name}")
DOWNTIME_OPENS_FOR = Deed("The scene ends for {name}, and Downtime opens")
DOWNTIME_CLOSES_FOR = Deed("Downtime closes for {name}")
RESTS = Deed("{name} rests")
RECOVERS = Deed("{name} recovers")

# Scenes, Chases and clocks.
JOINS_SCENE = Deed("{name} joins {about}")
LEAVES_SCENE = Deed("{name} leaves {about}")
GOES_AWAY = Deed("{name} is away")
IS_BACK = Deed("{name} is back")
IS_CLEARED_AWAY = Deed("{name} is cleared away")
RUNS = Deed("{name} runs in the Chase")
IS_NOT_CHASED = Deed("No Chase follows {name}", may_be_secret=True)
SCENE_STARTS = Deed("The scene {about} starts")
SCENE_GIVES_WAY = Deed("The scene ends, and {about} starts")
NAMED_SCENE_ENDS = Deed("The scene ends: {about}")
SCENE_IS_PRIVATE = Deed("{about} is now private", "Only the GMs and those who were in it can read of it.")
SCENE_IS_PUBLIC = Deed("{about} is now public", "Everyone can read of it, and sees the NPCs and clocks made in it.")
CHASE_MOVES = Deed("The GM moves the Chase")
CHASE_GOES_ON = Deed("The Chase's next round starts")
CHASE_IS_TIED = Deed("The Chase is a dead heat")
CHASE_ENDS = Deed("The Chase is over")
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
SOMETHING_CHANGES = Deed("Something changes")
CAMPAIGN_HAS_NOTES = Deed("Notes on the campaign")
KIND_IS_WRITTEN = Deed("{about} is in the bestiary")
KIND_IS_FORGOTTEN = Deed("{about} leaves the bestiary", "NPCs of that kind stay as they are.")
POOL_IS_ROLLED = Deed("Roll of {about}")
SCENE_ENDS = Deed("The scene ends")
BREATHER = Deed("A brief rest")
DOWNTIME_OPENS = Deed("The scene ends, and Downtime opens", only_heads=True)
DOWNTIME_CLOSES = Deed("Downtime closes")
UNDONE = Deed("Undone")
REDONE = Deed("Redone")
RULES_ARE_PROPOSED = Deed("House rules proposed")
RULES_CHANGE = Deed("The house rules change")
CHARACTER_IS_ERASED = Deed("A character was erased, with their history")
ERASED_CHARACTER_ACTS = Deed("An action on a character who has since been deleted")
SCENE_CHANGES = Deed("A change of scene")
ERASED_RUNNER_ROLLS = Deed("A Chase roll by a runner who has since been deleted")
ERASED_RUNNER_MOVES = Deed("A change to the Chase for a runner who has since been deleted")
BOARD_IS_UP = Deed(
    "The board is up", "It follows every change. Run /gm board again to move it to the bottom of a channel."
)

# Campaigns.
TABLE_IS_SET = Deed("The board is up in #{about}", "Each player presses Join there. GM screen has all that you need.")
REMINDERS_CHANGE = Deed("{about}'s reminders change")
CAMPAIGN_STARTS = Deed(
    "New campaign: {about}",
    "You are its GM. Press Use here to play it in this channel, or run /campaign use in another.",
)
CAMPAIGN_IS_IMPORTED = Deed("A campaign is imported into {about}")
CAMPAIGN_ARRIVES = Deed(
    "A campaign is imported as {about}", "It plays in this channel, with whoever imported it as its GM."
)
CAMPAIGN_IS_RENAMED = Deed("The campaign is now called {about}")
CAMPAIGN_IS_ERASED = Deed("A campaign was erased, with its characters and history")
CHANNEL_IS_BOUND = Deed("This channel and its threads now play {about}")
SETTINGS_ARE_SHOWN = Deed("Settings of {about}")
GM_IS_ADDED = Deed("A GM was added to {about}")
GM_IS_REMOVED = Deed("A GM was removed from {about}")
