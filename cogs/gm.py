"""The /gm commands, in one file because Discord registers a group as a whole. `bot.play` checks who is a GM."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Range, Transform
from discord.ext import commands

from bot.dispatch import serving
from bot.dispatch.client import Interaction
from bot.dispatch.exchange import Exchange
from bot.engine import limits
from bot.engine.conditions import Terms
from bot.engine.rules import approaches_in
from bot.engine.sheet import Attempt, Blow
from bot.engine.terms import Action, Approach, Box, Lasts, Secret, Side, Term, Tier
from bot.play import characters, chases, conditions, harm, revealing, rolling, scenes
from bot.play import notes as gm_notes
from bot.play.state.table import Table
from bot.play.views import suggestions
from bot.play.views.suggestions import Names
from bot.ui import controls
from cogs import boards, options, pages, screen_forms
from cogs.options import (
    AHarm,
    AnAction,
    AnApproach,
    Bonus,
    OneOf,
    Points,
    Rating,
    Suggested,
    Threat,
    described,
    person,
    ratings,
)

_SECRECY: dict[Term, str] = {Secret.GM: "GM only", Secret.PLAYER: "Player and GM", Secret.NO: "No"}

_WHO = "A name, a list, or a group such as party"
_HELD = {"character": _WHO, "name": "A condition that they have"}
_EVERYONE = "Who, if not all who are here"


def _held(*, minors: bool = False, several: bool = False) -> Suggested:
    return Suggested(
        lambda table, typed, asked: suggestions.held(
            table, typed, asked.namespace.character, minors=minors, several=several
        )
    )


Targets = Transform[str, options.character_names(Names.GM_ONLY, several=True)]
HiddenNpcs = Transform[str, options.character_names(Names.HIDDEN, several=True)]
ShownNpcs = Transform[str, options.character_names(Names.SHOWN, several=True)]
NotedOn = Transform[str, options.character_names(Names.GM_ONLY, retired=True)]
Kind = Transform[str, Suggested(lambda table, typed, _: suggestions.kinds(table, typed))]
AnyCondition = Transform[str, Suggested(lambda table, typed, _: suggestions.catalogue(table, typed, gm_only=True))]
AnyConditions = Transform[
    str, Suggested(lambda table, typed, _: suggestions.catalogue(table, typed, gm_only=True, several=True))
]
Held = Transform[str, _held()]
HeldList = Transform[str, _held(several=True)]
HeldMinors = Transform[str, _held(minors=True)]
Penalty = Transform[str, Suggested(lambda table, typed, _: suggestions.penalties(table, typed))]
ApproachOrSide = Transform[Term, OneOf([*Approach, *Side])]
ABox = Transform[Box, OneOf(Box)]
ABoxOrAll = Transform[Box | None, OneOf(Box, none="All")]
ATier = Transform[Tier, OneOf([Tier.MINOR, Tier.MAJOR, Tier.LASTING])]
ASecret = Transform[Secret, OneOf(_SECRECY, labels=_SECRECY)]
ADuration = Transform[Lasts, OneOf(Lasts, labels={Lasts.SCENE: "This scene", Lasts.CLEARED: "Until cleared"})]
Turns = Range[int, 1, limits.TURNS]
Reminder = Range[int, 0, limits.TURNS]
TrackLength = Range[int, 0, limits.TRACK]


class GameMaster(commands.GroupCog, group_name="gm", group_description="Run the game"):
    condition = app_commands.Group(name="condition", description="Give and change conditions")
    scene = app_commands.Group(name="scene", description="Start and end scenes")

    @app_commands.command(name="harm")
    @described(
        character=_WHO,
        amount="Points of harm (1)",
        note="What caused it",
        wound="Describes the Wound or Scar, if it leaves one",
        approach="The approach that the Wound or Scar gives -1d",
        resistible="Let the player resist it",
        threat="Threat dice on the roll to resist",
        resist_with="What it can be resisted with (anything)",
    )
    async def give(
        self,
        interaction: Interaction,
        character: Targets,
        type: AHarm,
        amount: Points = 1,
        note: str = "",
        wound: str = "",
        approach: AnApproach | None = None,
        resistible: bool = False,
        threat: Threat = 0,
        resist_with: ApproachOrSide | None = None,
    ) -> None:
        """Harm characters. All that follows from it comes by itself."""
        blow = Blow(type, amount, note, wound, approach)
        allowed = approaches_in([resist_with]) if resist_with else ()
        await serving.act(
            interaction,
            lambda table: harm.give(table, character, blow, resistible=resistible, threat=threat, resist_with=allowed),
        )

    @app_commands.command()
    @described(character=_WHO, box="What to clear", amount="How many marks (all of them)")
    async def heal(
        self, interaction: Interaction, character: Targets, box: ABoxOrAll, amount: Points | None = None
    ) -> None:
        """Clear a box, with its condition, or the whole track."""
        await serving.act(interaction, lambda table: harm.heal(table, character, box, amount))

    @app_commands.command()
    @described(character=_WHO, box="What to set", amount="The marks that it ends up with (one more than now)")
    async def mark(
        self, interaction: Interaction, character: Targets, box: ABox, amount: Range[int, 0, 4] | None = None
    ) -> None:
        """Set the track by hand, with no spill and no panic."""
        await serving.act(interaction, lambda table: harm.mark(table, character, box, amount))

    @app_commands.command()
    @described(character=_WHO)
    async def panic(self, interaction: Interaction, character: Targets) -> None:
        """Ask for Fight, Flight or Freeze because the story calls for it."""
        await serving.act(interaction, lambda table: harm.ask_panic(table, character))

    @app_commands.command()
    @described(
        character=_WHO,
        level="1 Controlled, 2 Bound, 3 Pinned, 0 free (one tighter)",
        note="What holds them",
        threat="How strong the hold is: threat dice on each roll against it",
    )
    async def restrain(
        self,
        interaction: Interaction,
        character: Targets,
        level: Range[int, 0, 3] | None = None,
        note: str | None = None,
        threat: Threat | None = None,
    ) -> None:
        """Restrain characters."""
        await serving.act(interaction, lambda table: conditions.restrain(table, character, level, note, threat))

    @app_commands.command()
    @described(character=_WHO, approach="The approach (each player picks)", note="What it is for")
    async def call(
        self,
        interaction: Interaction,
        character: Targets,
        approach: AnApproach | None = None,
        action: AnAction = Action.BASIC,
        threat: Threat = 0,
        note: str = "",
        bonus: Bonus = 0,
    ) -> None:
        """Ask for a roll. Each player presses one button."""
        await serving.act(
            interaction,
            lambda table: rolling.call(table, character, approach, Attempt(action, bonus, threat), note),
        )

    @app_commands.command()
    @described(
        character="Who runs",
        against="The opposition",
        length="Of each track (4, and 2 more for each further runner)",
        threat="Threat dice on each of its rolls",
    )
    async def chase(
        self,
        interaction: Interaction,
        character: Targets,
        against: str = "",
        length: Range[int, limits.SHORTEST, limits.TRACK] | None = None,
        threat: Threat = 0,
        note: str = "",
    ) -> None:
        """Start a Chase here, or add runners to it."""
        await serving.act(interaction, lambda table: chases.start(table, character, against, length, threat, note))

    @condition.command()
    @described(character=_WHO, name="From the catalogue, several with commas, or made up")
    async def add(
        self,
        interaction: Interaction,
        character: Targets,
        name: AnyConditions,
        tier: ATier | None = None,
        note: str | None = None,
        penalty: Penalty | None = None,
        lasts: ADuration | None = None,
        turns: Turns | None = None,
        track: TrackLength | None = None,
        remind_after: Reminder | None = None,
        secret: ASecret | None = None,
    ) -> None:
        """Give a condition."""

        def use_case(table: Table) -> None:
            terms = Terms(tier, note, conditions.penalty(penalty), lasts, turns, track, remind_after, secret)
            conditions.add(table, character, name, terms)

        await serving.act(interaction, use_case)

    @condition.command()
    @described(character=_WHO, name="A condition that they have, or several with commas")
    async def remove(self, interaction: Interaction, character: Targets, name: HeldList) -> None:
        """Clear a condition, or remove a permanent mark."""
        await serving.act(interaction, lambda table: conditions.remove(table, character, name))

    @condition.command()
    @described(**_HELD, to="What it becomes (its usual upgrade)")
    async def upgrade(
        self, interaction: Interaction, character: Targets, name: Held, to: AnyCondition | None = None
    ) -> None:
        """Make a condition Major."""
        await serving.act(interaction, lambda table: conditions.upgrade(table, character, name, to))

    @condition.command()
    @described(**_HELD, to="What it becomes (its usual downgrade)")
    async def downgrade(
        self, interaction: Interaction, character: Targets, name: Held, to: AnyCondition | None = None
    ) -> None:
        """Make a condition Minor."""
        await serving.act(interaction, lambda table: conditions.downgrade(table, character, name, to))

    @condition.command()
    @described(character=_WHO, name="Their Minors, with commas between", into="The Major that they become")
    async def combine(
        self,
        interaction: Interaction,
        character: Targets,
        name: HeldMinors,
        into: AnyCondition,
        note: str | None = None,
    ) -> None:
        """Turn several Minors into one Major."""
        await serving.act(interaction, lambda table: conditions.combine(table, character, name, into, note))

    @condition.command()
    @described(
        **_HELD,
        note="A new note, or - for none",
        track="Length of its project track (up to 12 as standard), or 0 for none",
        remind_after="Turns until a reminder, or 0 for none",
    )
    async def edit(
        self,
        interaction: Interaction,
        character: Targets,
        name: Held,
        tier: ATier | None = None,
        note: str | None = None,
        penalty: Penalty | None = None,
        lasts: ADuration | None = None,
        turns: Turns | None = None,
        track: TrackLength | None = None,
        remind_after: Reminder | None = None,
        secret: ASecret | None = None,
    ) -> None:
        """Change a condition, or describe a permanent mark."""

        def use_case(table: Table) -> None:
            terms = Terms(tier, note, conditions.penalty(penalty), lasts, turns, track, remind_after, secret)
            conditions.edit(table, character, name, terms)

        await serving.act(interaction, use_case)

    @condition.command()
    @described(**_HELD, amount="Ticks to add or take away (1)")
    async def tick(
        self,
        interaction: Interaction,
        character: Targets,
        name: Held,
        amount: Range[int, -limits.TRACK, limits.TRACK] = 1,
    ) -> None:
        """Tick a condition's project track."""
        await serving.act(interaction, lambda table: conditions.tick(table, character, name, amount))

    @scene.command()
    @described(
        name="The scene's name",
        character="Its cast, if not the players who are in no scene",
        private="Keep it from those not in it",
    )
    async def start(
        self, interaction: Interaction, name: str, character: Targets | None = None, private: bool | None = None
    ) -> None:
        """Start a named scene in this channel or thread."""
        await serving.act(interaction, lambda table: scenes.start_scene(table, name, character, private=private))

    @scene.command()
    @described(character=_WHO)
    async def join(self, interaction: Interaction, character: Targets) -> None:
        """Bring characters into the scene here."""
        await serving.act(interaction, lambda table: scenes.join(table, character))

    @scene.command()
    @described(character=_WHO)
    async def leave(self, interaction: Interaction, character: Targets) -> None:
        """Take characters out of their scene."""
        await serving.act(interaction, lambda table: scenes.leave(table, character))

    @scene.command(name="end")
    @described(character=_EVERYONE, note="Your own line for the recap")
    async def end_scene(self, interaction: Interaction, character: Targets | None = None, note: str = "") -> None:
        """End the scene: Minors clear, and turns close."""
        await serving.act(interaction, lambda table: scenes.end_scene(table, character, note))

    @scene.command()
    @described(character=_EVERYONE)
    async def breather(self, interaction: Interaction, character: Targets | None = None) -> None:
        """Give a brief rest, which clears Minors."""
        await serving.act(interaction, lambda table: scenes.breather(table, character))

    @app_commands.command()
    @described(
        actions="Actions each (2, unless house rules differ), or 0 to close it", character="Who, if not the party"
    )
    async def downtime(
        self,
        interaction: Interaction,
        actions: Range[int, 0, limits.ACTIONS] | None = None,
        character: Targets | None = None,
    ) -> None:
        """End the scene and open Downtime."""
        await serving.act(interaction, lambda table: scenes.open_downtime(table, character, actions))

    @app_commands.command()
    @described(
        name="A new name, or one from the bestiary",
        count="Make several, or 0 for the bestiary alone",
        hidden="Keep it from the players",
        boxes="Make extras, with this many plain boxes, or 0 for none",
        veiled="Show who it is, and none of its numbers",
        notes="Your notes on it",
    )
    async def npc(
        self,
        interaction: Interaction,
        name: Kind,
        count: Range[int, 0, characters.MOST_AT_ONCE] = 1,
        hidden: bool | None = None,
        force: Rating | None = None,
        discipline: Rating | None = None,
        finesse: Rating | None = None,
        guile: Rating | None = None,
        intuition: Rating | None = None,
        empathy: Rating | None = None,
        boxes: Range[int, 0, limits.BOXES] | None = None,
        portrait: str = "",
        veiled: bool | None = None,
        notes: str = "",
    ) -> None:
        """Make an NPC. Its questions come to you."""
        given = ratings(force, discipline, finesse, guile, intuition, empathy)
        await serving.act(
            interaction,
            lambda table: characters.create_npcs(
                table, name, count, given, hidden=hidden, boxes=boxes, portrait=portrait, veiled=veiled, notes=notes
            ),
        )

    @app_commands.command()
    @described(character="An NPC, or several with commas", name="A new name to go by", veiled="Keep its numbers back")
    async def reveal(
        self, interaction: Interaction, character: HiddenNpcs, name: str | None = None, veiled: bool | None = None
    ) -> None:
        """Show a hidden NPC to the players, or unveil a veiled one."""
        await serving.act(interaction, lambda table: revealing.reveal(table, character, name, veiled=veiled))

    @app_commands.command()
    @described(character="An NPC, or several with commas")
    async def hide(self, interaction: Interaction, character: ShownNpcs) -> None:
        """Hide an NPC again."""
        await serving.act(interaction, lambda table: revealing.hide(table, character))

    @app_commands.command()
    @described(character="Who, if not the campaign", text="A line to add. Leave it out to edit them all")
    async def notes(self, interaction: Interaction, character: NotedOn | None = None, text: str = "") -> None:
        """Keep notes that only GMs can read."""

        def control_for(table: Table) -> controls.Notes:
            owner = gm_notes.owner(table, character)
            return controls.Notes(table.id, owner.id if owner else 0)

        async def edit(exchange: Exchange) -> None:
            control = await exchange.view(control_for)
            await exchange.open_form(partial(screen_forms.write_notes, control), control)

        if text.strip():
            await serving.act(interaction, lambda table: gm_notes.add(table, character, text))
        else:
            await serving.serve(interaction, edit)

    @app_commands.command()
    @described(character=_WHO, player="Their new player")
    async def assign(self, interaction: Interaction, character: Targets, player: discord.User) -> None:
        """Hand a character to someone."""
        await serving.act(interaction, lambda table: characters.assign(table, character, person(player).id))

    @app_commands.command(name="screen")
    async def screen_(self, interaction: Interaction) -> None:
        """Run the game from buttons, with everyone and all that is waiting in view."""
        await serving.show(interaction, pages.screen)

    @app_commands.command()
    async def board(self, interaction: Interaction) -> None:
        """Post a board of the party that keeps itself up to date, or move it here."""
        await serving.serve(interaction, boards.post)
