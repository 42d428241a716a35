"""Lists everything that is pending, for /pending, the GM screen, sheets, Nudge, reminders and the GM's ping.

To add a type of item, write a generator under `@_waits`. It must yield secret items too.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.engine import chases as engine_chases
from bot.engine.audience import GMS, Audience
from bot.engine.names import counted, listed
from bot.play import chases, harm_offers
from bot.play.state.listing import Listing, group_label, ordered
from bot.play.state.records import CardKind, Key
from bot.play.state.report import Prompt
from bot.play.state.table import Table
from bot.store import history
from bot.text import questions
from bot.text.wording import DOT


@dataclass(frozen=True, kw_only=True)
class Item:
    """Something that waits for a player, or for the GM if `player` is None."""

    id: int  # Each new wait needs a new id, since an id gets only one reminder.
    since: int  # The id of the action that began the wait, which also dates it.
    name: str  # Whom it is about.
    what: str
    audience: Audience
    player: int | None = None
    about: tuple[int, ...] = ()  # The characters on whose sheets it shows.
    key: Key | None = None  # Its card. The list links to that, and borrows its buttons.
    scene: int = 0
    channel: int | None = None  # Where to remind, if its card is not posted anywhere.
    prompt: Prompt | None = None
    needs_answer: bool = True  # If not, it is listed, but nobody is nudged or reminded.
    until_shown: bool = False  # News for the GM, which comes with their next reply and then leaves the list.


_KINDS: list[Callable[[Table], Iterator[Item]]] = []
_waits = _KINDS.append


def everything(table: Table) -> list[Item]:
    """List every waiting item, even secrets, oldest first. Turns go last, since a turn is nearly always open."""
    found = (item for kind in _KINDS for item in kind(table))
    return sorted(found, key=lambda item: (item.key is not None and item.key.kind is CardKind.TURN, item.since))


def _in_play(table: Table, wanted: Callable[[Listing], object]) -> list[Listing]:
    return ordered(each for each in table.index.values() if not each.retired and wanted(each))


def _id(*parts: object) -> int:
    return history.fingerprint(parts) >> 16


def _scene_in(table: Table, channel: int | None) -> int:
    return scene.id if channel and (scene := table.scene_in(channel)) else 0


@_waits
def _questions(table: Table) -> Iterator[Item]:
    for character in table.characters.many(each.id for each in _in_play(table, lambda each: each.questions)):
        for question in character.questions:
            prompt = table.prompt(character, question)
            yield Item(
                id=question.id,
                since=question.cause,
                name=character.name,
                what=questions.waiting(question, prompt.held),
                audience=prompt.audience,
                player=None if table.is_for_gm(character, question) else character.player,
                about=(character.id,),
                key=prompt.key,
                scene=character.scene,
                prompt=prompt,
                needs_answer=question.needs_answer,
            )


@_waits
def _harm_offers(table: Table) -> Iterator[Item]:
    for offer in harm_offers.waiting(table):
        roller = table.index.get(offer.roller)
        yield Item(
            id=offer.id,
            since=offer.cause,
            name=f"{harm_offers.roller_name(table, offer)}'s roll",
            what=harm_offers.describe(table, offer),
            audience=offer.audience & roller.audience if roller else offer.audience,
            about=(offer.roller,),
            key=Key(CardKind.OFFER, offer.id),
            scene=roller.scene if roller and not roller.retired else offer.scene,
        )


@_waits
def _chases(table: Table) -> Iterator[Item]:
    for chase in chases.under_way(table):
        runners = [table.index[id_] for id_ in chase.runners if id_ in table.index]
        due = [] if chase.is_tied else engine_chases.due(chase, chases.able(table, chase))
        waits = [([each], each.player, "a Chase roll") for each in runners if each.id in due]
        for who, player, what in waits or [
            (runners, None, "the Chase is a dead heat" if chase.is_tied else "a Chase that nobody can run")
        ]:
            yield Item(
                id=_id(chase.id, chase.round_began, what, who[0].id),
                since=chase.round_began or chase.cause,
                name=listed(each.name for each in who),
                what=what,
                audience=chase.audience & who[0].audience,
                player=player,
                about=tuple(each.id for each in who),
                key=Key(CardKind.CHASE, chase.id),
                scene=_scene_in(table, chase.channel),
                channel=chase.channel,
            )


@_waits
def _turns(table: Table) -> Iterator[Item]:
    taking = _in_play(table, lambda each: each.turn)
    for turn in dict.fromkeys(each.turn for each in taking):
        first, *others = group = [each for each in taking if each.turn == turn]
        yield Item(
            id=turn,
            since=turn,
            name=group_label(first.name, len(group)) if others else first.name,
            what="their turn",
            audience=first.audience,
            player=first.player,
            about=tuple(each.id for each in group),
            key=Key(CardKind.TURN, turn),
            scene=_scene_in(table, first.turn_in),
            channel=first.turn_in,
        )


@_waits
def _vacant_turns(table: Table) -> Iterator[Item]:
    for channel, turn in table.campaign.vacant_turns:
        scene = _scene_in(table, channel)
        yield Item(
            id=_id(turn),
            since=turn,
            name="The next turn",
            what="who takes it",
            audience=Audience.inside(scene),
            key=Key(CardKind.TURN, turn),
            scene=scene,
            channel=channel,
        )


@_waits
def _downtime(table: Table) -> Iterator[Item]:
    for each in _in_play(table, lambda each: each.actions and not each.down):
        yield Item(
            id=_id(each.downtime, each.id),
            since=each.downtime,
            name=each.name,
            what=counted(each.actions, "Downtime action"),
            audience=each.audience,
            player=each.player,
            about=(each.id,),
            key=Key(CardKind.DOWNTIME, each.downtime) if each.downtime else None,
            scene=each.scene,
        )


@_waits
def _news_for_the_gm(table: Table) -> Iterator[Item]:
    """Yield the private rolls and secret results of players' actions that no GM has seen yet."""
    unseen = table.campaign.unseen
    for row in history.standing(table.db, table.id, {action for action, _ in unseen}) if unseen else ():
        character = table.index.get(row.subject_id or 0)
        is_secret = row.audience is not history.AudienceCode.ALL or (character and character.hidden)
        if row.summary and is_secret and (row.action, row.subject_id or 0) in unseen:
            yield Item(
                id=_id(row.id),
                since=row.action,
                name=row.headline,
                what=DOT.join(row.details),
                audience=GMS,
                about=(character.id,) if character else (),
                needs_answer=row.audience is not history.AudienceCode.ACTOR or row.kind is not history.Kind.ROLL,
                until_shown=True,
            )
