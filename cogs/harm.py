"""/harm, and the GM's harm, heal, mark and panic."""

from discord import app_commands
from discord.app_commands import Range

from bot.engine.sheet import Blow
from bot.play import harm
from bot.ui import desk
from bot.ui.desk import Interaction
from bot.ui.options import ABox, ABoxOrAll, AHarm, AnApproach, OwnList, Points, Targets, Threat, described
from cogs import gm


@app_commands.command(name="harm")
@described(amount="Points of harm (1)")
async def take(interaction: Interaction, type: AHarm, amount: Points = 1, character: OwnList | None = None) -> None:
    """Mark harm on your own character."""
    await desk.act(interaction, lambda table: harm.take(table, character, type, amount))


@gm.group.command(name="harm")
@described(
    character=gm.WHO,
    amount="Points of harm (1)",
    note="What caused it",
    wound="Describes the Wound or Scar, if it leaves one",
    approach="The approach that the Wound or Scar gives -1d",
    resistible="Let the player resist it",
    threat="Threat dice on the roll to resist",
)
async def give(
    interaction: Interaction,
    character: Targets,
    type: AHarm,
    amount: Points = 1,
    note: str = "",
    wound: str = "",
    approach: AnApproach | None = None,
    resistible: bool = False,
    threat: Threat = 0,
) -> None:
    """Harm characters. Spills, conditions and prompts follow by themselves."""
    blow = Blow(type, amount, note, wound, approach)
    await desk.act(interaction, lambda table: harm.give(table, character, blow, resistible=resistible, threat=threat))


@gm.group.command()
@described(character=gm.WHO, box="What to clear", amount="How much Fatigue or Fog (all of it)")
async def heal(interaction: Interaction, character: Targets, box: ABoxOrAll, amount: Points | None = None) -> None:
    """Clear a box, with its condition, or the whole track."""
    await desk.act(interaction, lambda table: harm.heal(table, character, box, amount))


@gm.group.command()
@described(character=gm.WHO, box="What to set", amount="The marks that it ends up with (one more than now)")
async def mark(interaction: Interaction, character: Targets, box: ABox, amount: Range[int, 0, 4] | None = None) -> None:
    """Set the track by hand, with no spill and no panic."""
    await desk.act(interaction, lambda table: harm.mark(table, character, box, amount))


@gm.group.command()
@described(character=gm.WHO)
async def panic(interaction: Interaction, character: Targets) -> None:
    """Ask for Fight, Flight or Freeze because the story calls for it."""
    await desk.act(interaction, lambda table: harm.ask_panic(table, character))
