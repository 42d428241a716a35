"""Writes what a use case changed, with its history, and finds the prompts that it raised."""

from collections.abc import Container, Iterator
from dataclasses import replace

from bot.engine.sheet import Character
from bot.engine.terms import Ask
from bot.play.report import Prompt
from bot.play.table import Table
from bot.store import campaigns, history
from bot.store.history import Audience, Kind, Row


def save(table: Table) -> None:
    """Save the difference between the table and its snapshot."""
    db, report, was = table.db, table.report, table.snapshot
    if table.acted_as_gm and report.kind is not Kind.SETUP and table.campaign.last_gm != table.caller.user:
        table.campaign = replace(table.campaign, last_gm=table.caller.user)
    for campaign in table.campaigns.values():
        if campaign not in was.campaigns:
            campaigns.save_campaign(db, campaign)
    if table.id not in table.campaigns:
        campaigns.delete_campaign(db, table.id)
        return
    new_house = table.house != table.house_was
    if new_house:
        campaigns.save_house_rules(db, table.id, campaigns.to_json(table.house))
    ids = report.parts.keys() | (was.characters.keys() - table.characters.keys())
    changes = {id_: pair for id_ in ids if (pair := (was.characters.get(id_), table.characters.get(id_)))[0] != pair[1]}
    campaigns.save_characters(db, table.id, changes.values())
    history.append(db, _rows(table, changes.keys(), new_house=new_house))
    report.prompts += [prompt for id_ in report.parts if id_ in changes for prompt in _raised(table, *changes[id_])]
    report.moves_board |= table.campaign.board is not None and (new_house or bool(changes))


def _rows(table: Table, changed: Container[int], *, new_house: bool) -> list[Row]:
    report, caller = table.report, table.caller
    undoable = report.kind in (Kind.PLAY, Kind.ROLL)

    def row(character: int | None, lines: list[str], audience: Audience, before: str | None) -> Row:
        headline = f'{lines[0]} · "{report.note}"' if report.note else lines[0]
        return Row(
            id=None,
            campaign_id=table.id,
            action=caller.action,
            user_id=caller.user,
            at=caller.at,
            kind=report.kind,
            by_gm=table.acted_as_gm,
            character_id=character,
            summary="\n".join([headline, *lines[1:]]),
            audience=audience,
            cause=report.cause,
            spends=report.spends,
            undone=False,
            before=before if undoable else None,
        )

    open_to = Audience.ACTOR if report.private else Audience.ALL
    rows = [
        row(
            id_,
            [part.headline or f"{report.title} · {part.character.name}", *part.lines],
            Audience.GM if part.character.hidden else open_to,
            campaigns.to_json(table.snapshot.characters.get(id_)) if id_ in changed else None,
        )
        for id_, part in report.parts.items()
        if id_ in changed or part.headline or part.lines
    ]
    shown = any(each.audience is not Audience.GM for each in rows)
    if new_house or not rows or (report.title and not shown and not report.discreet):
        before = table.snapshot.house_rules if new_house else None
        rows.insert(0, row(None, [report.title, *report.lines], Audience.GM if report.discreet else open_to, before))
    return rows


def _raised(table: Table, before: Character | None, after: Character | None) -> Iterator[Prompt]:
    """Give a prompt for each question that is new, or at a new step. Flight has nothing to press."""
    if after is None or not table.can_see(after):
        return
    known = {(question.id, question.step) for question in before.questions} if before else set()
    for question in after.questions:
        gathered = question.ask is Ask.CALL and table.report.gatherings and not after.hidden
        if (question.id, question.step) not in known and question.ask is not Ask.FLIGHT and not gathered:
            yield table.prompt(after, question)
