"""Finds overdue questions and turns. A reminder includes only what its channel may know."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.engine.sheet import Character
from bot.play.lookup import casts
from bot.play.state.records import CardKind, Key
from bot.play.state.report import Prompt, Who
from bot.play.state.table import Table
from bot.store import copies


@dataclass(frozen=True)
class Overdue:
    """An overdue question, or a turn if `prompt` is None. `player` is None if it waits for the GM."""

    id: int
    character: Character
    prompt: Prompt | None
    player: int | None
    link: str | None  # The URL of its card.


@dataclass(frozen=True)
class Reminder:
    campaign: int
    channel: int
    overdue: list[Overdue]
    gm: Who | None
    outsiders: frozenset[int]  # Players whom a ping would pull into a private scene.


def waiting(table: Table) -> set[int]:
    """Return the ids of all open questions and turns."""
    return {id_ for each in table.index.values() for id_ in (*each.questions, each.turn) if id_}


def due(table: Table, before: int) -> list[Reminder]:
    """Return one reminder per channel, for items that predate the action id `before` and have had no reminder."""
    reminded, found = set(table.campaign.reminded), dict[int, dict[int, Overdue]]()
    present = (each for each in table.index.values() if not (each.away or each.retired or each.hidden))
    for character in table.characters.many(
        each.id for each in present if {*each.questions, each.turn} - {0} - reminded
    ):
        for channel, each in _of(table, character, before):
            if each.id not in reminded:
                found.setdefault(channel, {}).setdefault(each.id, each)
    return [_reminder(table, channel, list(overdue.values())) for channel, overdue in found.items()]


def _of(table: Table, character: Character, before: int) -> Iterator[tuple[int, Overdue]]:
    scene, board = casts.scenes(table).get(character.scene), table.campaign.board
    home = scene.channel if scene else board.channel if board else None
    for question in character.questions:
        if not question.needs_answer or question.cause >= before:
            continue
        prompt = table.prompt(character, question)
        copy = copies.newest(table.db, table.id, str(prompt.key))
        channel = copy.channel_id if copy else home
        if channel and table.public.at(channel).sees(prompt):
            player = None if table.is_for_gm(character, question) else character.player
            yield channel, Overdue(question.id, character, prompt, player, copy and copy.link(table.caller.server))
    if character.turn_in and 0 < character.turn < before and table.public.at(character.turn_in).sees(character):
        copy = copies.newest(table.db, table.id, str(Key(CardKind.TURN, character.turn)))
        link = copy and copy.link(table.caller.server)
        yield character.turn_in, Overdue(character.turn, character, None, character.player, link)


def _reminder(table: Table, channel: int, overdue: list[Overdue]) -> Reminder:
    players = (each.player for each in overdue if each.player)
    outsiders = table.privacy.outsiders(table.scene_in(channel), players)
    return Reminder(table.id, channel, overdue, table.gm_to_ping(), outsiders)
