"""/turn, /gm scene, and Downtime: /gm downtime, /rest and /recover."""

from discord import app_commands
from discord.app_commands import Range

from bot.engine import limits
from bot.play import scenes
from bot.ui import desk
from bot.ui.desk import Interaction
from bot.ui.options import Own, OwnList, Recoverable, Targets, described
from cogs import gm

turn = app_commands.Group(name="turn", description="Mark turns, so that conditions run out by themselves")
scene = app_commands.Group(name="scene", description="End a scene, or pause it", parent=gm.group)
_EVERYONE = "Who, if not everyone"


@turn.command(name="start")
@described()
async def start_turn(interaction: Interaction, character: Own | None = None) -> None:
    """Start a turn, and end the one open in this channel."""
    await desk.act(interaction, lambda table: scenes.start_turn(table, character))


@turn.command(name="end")
@described(character="Who, if not the one whose turn is open here")
async def end_turn(interaction: Interaction, character: Own | None = None) -> None:
    """End a turn."""
    await desk.act(interaction, lambda table: scenes.end_turn(table, character))


@scene.command(name="end")
@described(character=_EVERYONE)
async def end_scene(interaction: Interaction, character: Targets | None = None) -> None:
    """End the scene: Minors clear, and turns and Downtime close."""
    await desk.act(interaction, lambda table: scenes.end_scene(table, character))


@scene.command()
@described(character=_EVERYONE)
async def breather(interaction: Interaction, character: Targets | None = None) -> None:
    """Give a brief rest, which clears Minors."""
    await desk.act(interaction, lambda table: scenes.breather(table, character))


@gm.group.command()
@described(actions="Actions each (2, unless house rules differ), or 0 to close it", character="Who, if not the party")
async def downtime(
    interaction: Interaction,
    actions: Range[int, 0, limits.ACTIONS] | None = None,
    character: Targets | None = None,
) -> None:
    """End the scene and open Downtime."""
    await desk.act(interaction, lambda table: scenes.open_downtime(table, character, actions))


@app_commands.command()
@described(fatigue="How much of what it clears is Fatigue (the fuller side first)")
async def rest(
    interaction: Interaction, fatigue: Range[int, 0, 8] | None = None, character: OwnList | None = None
) -> None:
    """Spend a Downtime action to clear Fatigue and Fog, and tick every project track."""
    await desk.act(interaction, lambda table: scenes.rest(table, character, fatigue))


@app_commands.command()
@described(box="The box to clear")
async def recover(interaction: Interaction, box: Recoverable, character: OwnList | None = None) -> None:
    """Spend Downtime actions to clear Exhausted or Panicked."""
    await desk.act(interaction, lambda table: scenes.recover(table, character, box))
