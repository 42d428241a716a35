"""Scenes: starting and ending them, who is in them, their privacy, and the rests between."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bot.engine import downtime, limits, scenes
from bot.engine.audience import PUBLIC
from bot.engine.errors import InputError, LimitError, RuleError
from bot.engine.events import ActionsLeft, Outcome, SaidOpenly
from bot.engine.names import listed, valid_name, valid_note
from bot.engine.sheet import Character
from bot.engine.terms import Box
from bot.play import chases, clocks, harm_offers, leaving, recap, turns
from bot.play.errors import StaleError
from bot.play.lookup import casts, reach, roster
from bot.play.lookup.roster import Named
from bot.play.state.listing import Listing
from bot.play.state.records import CardKind, Key, Scene
from bot.play.state.report import SceneEnded
from bot.play.state.subjects import SCENE
from bot.play.state.table import Table, new_id
from bot.text import deeds
from bot.text.deeds import Deed
from bot.text.narration import Line, Told
from bot.text.wording import DOWNTIME_CHOICES


def start_scene(table: Table, name: str, named: Named, *, private: bool | None = None) -> None:
    """Start a named scene here. This ends the channel's current named scene, but not the unnamed scene.

    In a private place the scene is private by default. A private scene starts with only the characters in `named`.
    """
    table.require_gm()
    name, old = valid_name(name), table.scene
    chosen = None if named is None else roster.resolve(table, named)
    if chosen:
        reach.allow(table)
    if old:
        end_scene(table, None)
        table.report.remarks = {text: to for text, to in table.report.remarks.items() if not to.is_public}
    elif len(casts.scenes(table)) >= limits.SCENES:
        raise LimitError(f"A campaign can have {limits.SCENES} open scenes. End one with /gm scene end.")
    recap.close_asides(table)
    private = table.is_secluded if private is None else private
    if chosen is None and private:
        chosen = []
    elif chosen is None:
        others = (each for each in table.public.only(chases.under_way(table)) if each.channel != table.caller.channel)
        busy = {runner for chase in others for runner in chase.runners}  # Moving them would end their Chase.
        chosen = [each for each in casts.cast(table, table.viewer.in_play()) if each.player and each.id not in busy]
        casts.say_left_out(table, table.viewer.in_play(), chosen, busy)
    scene = table.new_scene(name, private=private)
    table.subjects(SCENE)[scene.id] = scene
    for character in roster.sheets(table, chosen):
        _move(table, character, scene.id, None)
    recap.close_draft(table)
    _say_who_has_actions(table, chosen)
    key = Key(CardKind.SCENE, scene.id)
    table.announce(
        Deed("The scene ends, and {about} starts") if old else Deed("The scene {about} starts"),
        name,
        on=None if old else key,
    )
    table.report.cards.opens[key] = PUBLIC


def join(table: Table, named: Named, scene_id: int | None = None) -> None:
    """Add characters to this channel's scene, or to `scene_id`. A group name matches only characters in no scene."""
    table.require_gm()
    reach.allow(table)
    scene = table.scene if scene_id is None else casts.scenes(table).get(scene_id)
    if scene is None:
        raise RuleError("No named scene is open here. Start one with /gm scene start.")

    def bring(character: Character) -> None:
        character = leaving.onstage(character) if character.offstage else character
        roster.require_in_play(character)
        if character.scene == scene.id:
            raise RuleError(f"{character.name} is already in {scene.name}.")
        _move(table, character, scene.id, deeds.JOINS_SCENE, scene.name)

    roster.for_each(table, roster.sheets(table, roster.resolve(table, named, channel=0, retired=True)), bring)


def draw_in(table: Table, character: Character) -> None:
    """Move a character into this channel's named scene, if any. Report the move only if they left another scene."""
    scene = table.scene
    if scene and character.scene != scene.id:
        _move(
            table,
            character,
            scene.id,
            deeds.JOINS_SCENE if character.scene in casts.scenes(table) else None,
            scene.name,
        )


def leave(table: Table, named: Named) -> None:
    """Take characters out of their named scene. They keep their conditions and questions."""

    def take_out(character: Character) -> None:
        if (scene := casts.scenes(table).get(character.scene)) is None:
            raise RuleError(f"{character.name} is in no named scene.")
        _move(table, character, 0, None)
        table.apply(
            Outcome(table.characters[character.id]), Deed("{name} leaves {about}"), scene.name, to=scene.audience
        )

    roster.for_each(table, roster.for_gm(table, named), take_out)


def set_away(table: Table, named: Named, *, away: bool | None = None) -> None:
    """Mark characters as away or back. If `away` is None, toggle each one."""

    def change(character: Character) -> None:
        wanted = not character.away if away is None else away
        if wanted == character.away:
            raise RuleError(f"{character.name} is {'already' if wanted else 'not'} away.")
        table.apply(Outcome(replace(character, away=wanted)), deeds.GOES_AWAY if wanted else deeds.IS_BACK)

    roster.for_each(table, roster.all_controlled(table, named), change)


def end_scene(table: Table, named: str | None, note: str = "") -> None:
    """End this channel's scene, or end it only for the `named` characters. `note` is the GM's line for the recap."""
    table.report.note = valid_note(note)
    scene, listings = table.scene, _cast_or(table, named)
    if named is not None:
        _end_for(table, listings, [], Deed("The scene ends for {name}"), Outcome)
        return
    table.announce(Deed("The scene ends: {about}") if scene else Deed("The scene ends"), scene.name if scene else "")
    _end_for(table, listings, [scene], None, Outcome)
    extras = roster.sheets(table, (each for each in table.public.only(listings) if each.is_extra))
    ended = scene.id if scene else new_id()  # An unnamed scene gets an id now, so Clear away can find its extras.
    for extra in extras:
        table.apply(Outcome(replace(extra, scene=ended)))
    table.report.shows = SceneEnded(ended, len(extras), sum(each.down for each in extras))


def breather(table: Table, named: str | None) -> None:
    listings = _cast_or(table, named)
    if named is None:
        table.announce(Deed("A brief rest"))
    for character in roster.sheets(table, listings):
        table.apply(scenes.breather(character, table.rules), None if named is None else Deed("A brief rest for {name}"))


def open_downtime(table: Table, named: str | None, actions: int | None) -> None:
    """End the player characters' scenes and grant Downtime actions. If `actions` is 0, only close Downtime."""
    table.require_gm()
    given = table.rules.number("downtime_actions") if actions is None else actions
    listings = table.viewer.in_play() if named is None else roster.resolve(table, named)
    if limits.within("Actions", given, 0, limits.ACTIONS) == 0:
        _close_downtime(table, listings, for_all=named is None)
        return
    key = Key(CardKind.DOWNTIME, table.caller.action)
    whole: list[Scene | None] = []
    if named is None:
        open_ = casts.scenes(table)
        whole = [open_[id_] for id_ in dict.fromkeys(each.scene for each in roster.party(table)) if id_ in open_]
        # End empty scenes too: if a scene's thread was deleted, there is no other way to end it.
        peopled = {each.scene for each in table.public.only(listings)}
        whole += [scene for scene in open_.values() if scene.id not in peopled]
        whole.append(None)
        listings = [each for each in listings if open_.get(each.scene) in whole]
        table.announce(Deed("The scene ends, and Downtime opens", only_heads=True))

    def grant(character: Character) -> Outcome:
        if not (named or character.player):
            return Outcome(character)
        return downtime.grant(replace(character, downtime=key.id), given)

    _end_for(
        table, listings, whole, None if named is None else Deed("The scene ends for {name}, and Downtime opens"), grant
    )
    for part in table.public.only(table.report.parts.values()):
        if part.character.downtime == key.id:
            table.report.cards.opens[key] = PUBLIC
            part.cards[key] = part.history_only = (ActionsLeft,)


def spend(table: Table, named: Named, choice: str) -> None:
    """Apply a choice from the Downtime card: "Rest", "Recover" or "Done"."""
    if choice == downtime.DONE:
        table.apply(downtime.lapse(roster.controlled(table, named)), deeds.IS_DONE)
    elif choice not in DOWNTIME_CHOICES:
        raise StaleError
    elif choice == downtime.REST:
        rest(table, named, None)
    else:
        recover(table, named, Box(choice))


def rest(table: Table, named: Named, fatigue: int | None) -> None:
    _take_time(table, named, lambda each: downtime.rest(each, fatigue, table.rules), deeds.RESTS)


def recover(table: Table, named: Named, box: Box) -> None:
    table.require_track("Recover")
    _take_time(table, named, lambda each: downtime.recover(each, box, table.rules), deeds.RECOVERS)


def something_else(table: Table, named: int, what: str, clock: int | None) -> None:
    """Spend a Downtime action on what the player describes, which may tick one of the character's clocks."""
    if not (what := valid_note(what)):
        raise InputError("Say what they do.")
    if clock:
        clocks.tick(table, clock, 1, named)
    _take_time(
        table, named, lambda each: downtime.something_else(each).noting(SaidOpenly(what)), deeds.SPENDS_AN_ACTION
    )
    recap.keep(table, named, Told(table.index[named].name, [Line(what)]), recap.DID)


def _take_time(table: Table, named: Named, rule: Callable[[Character], Outcome], deed: Deed) -> None:
    def take(character: Character) -> None:
        outcome = rule(character)
        if busy := _under_way_around(table, character):
            raise RuleError(f"{character.name} cannot spend a Downtime action while {busy} is open in their scene.")
        table.apply(outcome, deed)

    roster.for_each(table, roster.all_controlled(table, named), take)


def _under_way_around(table: Table, character: Character) -> str | None:
    """Return "a turn" or "a Chase" if one is open in a character's scene. A hidden NPC's turn does not count."""
    open_ = casts.scenes(table)
    cast = [each for each in table.public.in_play() if open_.get(each.scene) == open_.get(character.scene)]
    if any(each.turn_in for each in cast):
        return "a turn"
    running = {runner for chase in chases.under_way(table) for runner in chase.runners}
    return "a Chase" if any(each.id in running for each in cast) else None


def _say_who_has_actions(table: Table, cast: list[Listing]) -> None:
    sheets = roster.sheets(table, table.public.only(cast))
    if left := [f"{each.name} ({each.actions})" for each in sheets if each.actions]:
        table.say(f"Still with Downtime actions: {listed(left)}.")


def _cast_or(table: Table, named: str | None) -> list[Listing]:
    table.require_gm()
    if named is not None:
        return roster.resolve(table, named)
    here = casts.cast(table, table.viewer.in_play())
    casts.say_left_out(table, table.viewer.in_play(), here)
    return here


def _end_for(
    table: Table,
    listings: list[Listing],
    whole: list[Scene | None],  # None stands for the unnamed scene.
    deed: Deed | None,
    then: Callable[[Character], Outcome],
) -> None:
    """End the scene for the characters in `listings`, and apply `then` to each. Close the scenes in `whole`."""
    ids = {each.id for each in listings}
    going_on = {id_ for id_, scene in casts.scenes(table).items() if scene not in whole}
    chases.close_with_scene(table, ids, also_here=deed is None)
    characters = roster.sheets(table, listings)
    recap.record(table, characters, whole)
    if deed is None:
        recap.close_asides(table)
    for character in characters:
        # An ended scene counts as no scene, so its id can stay on the sheet, where Clear away uses it to find extras.
        kept = 0 if character.scene in going_on else character.scene
        outcome = scenes.end_scene(replace(character, scene=kept, round=0, since=None), table.rules)
        table.apply(outcome.then(then), deed)
    table.log.ends_scene_for(ids)
    if deed is None:  # Those who rolled and then left play are in no cast.
        in_play = {each.id for each in table.index.values() if not each.retired}
        ids |= {each.roller for each in harm_offers.waiting(table) if each.scene not in going_on} - in_play
        turns.close_vacant(
            table, [channel for channel, _ in table.campaign.vacant_turns if table.scene_in(channel) in whole]
        )
    harm_offers.lapse(table, ids)
    for scene in filter(None, whole):
        cast = tuple(each.id for each in table.index.values() if each.player and each.scene == scene.id)
        table.subjects(SCENE)[scene.id] = replace(scene, is_open=False, cast=cast)


def _close_downtime(table: Table, listings: Iterable[Listing], *, for_all: bool) -> None:
    if for_all:
        table.announce(Deed("Downtime closes"))
    for character in roster.sheets(table, listings):
        table.apply(downtime.close(character), None if for_all else Deed("Downtime closes for {name}"))


def _move(table: Table, character: Character, scene: int, deed: Deed | None, about: str = "") -> None:
    """Move a character to `scene` (0 for none). This usually ends their turn and takes them out of their Chase."""
    stays = character.scene not in casts.scenes(table) and deed is None  # As when a scene starts around them.
    chases.drop_out(table, character, unless_in=table.caller.channel if stays else None)
    character = recap.leave(table, character)
    outcome = Outcome(replace(character, scene=scene, round=character.round if stays else 0))
    if not (stays and character.turn_in == table.caller.channel):
        outcome = outcome.then(scenes.end_turn, table.rules)
    table.apply(outcome, deed, about)
