"""Writes whatever a use case changed, with its history, and finds the prompts that it raised."""

from collections.abc import Iterator
from dataclasses import replace

from bot.engine.audience import GMS, Audience
from bot.play.finish import attendance, behind, unseen
from bot.play.state.kinds import CHARACTER, HOUSE_RULES, ONLY
from bot.play.state.report import Part, Prompt
from bot.play.state.table import Table
from bot.store import campaigns, erasing, history
from bot.store.history import UNDOABLE, AudienceCode, Kind, Row
from bot.text import deeds
from bot.text.narration import Role, Told

_Patches = dict[tuple[str, int], str]
"""The way back for each subject that changed, by its kind and id."""


def save(table: Table) -> None:
    """Save the difference between the table and what is stored."""
    db, report = table.db, table.report
    parts = report.parts.values()
    if parts and not table.public.only(parts) and (report.names_a_secret or not report.whole.deed):
        report.whole.audience = GMS  # It touched only secrets, so players are not to know even that it happened.
    report.cards.prompts += [prompt for part in parts for prompt in _raised(table, part)]
    patches: _Patches = {}
    if table.id in table.campaigns:
        _update_settings(table)
        attendance.note(table)
    _save_campaigns(table)
    if table.id in table.campaigns:
        patches = {(kind, id_): way for kind, each in table.opened.items() for id_, way in each.save().items()}
    if table.log.kept:
        # A deletion keeps no copy, and an undo leaves each subject where the rows that still stand do.
        history.append(db, _rows(table, patches if table.log.kind in UNDOABLE else {}))
    if (HOUSE_RULES.name, ONLY) in patches:  # A proposal was compared with the old ones.
        campaigns.drop_proposal(db, table.id)
    if patches or table.campaigns.get(table.id) not in table.snapshot.campaigns:
        report.cards.behind |= behind.mark(table)


def _update_settings(table: Table) -> None:
    """Keep the campaign's name, the GM to ping, and the secret questions that a GM has yet to be shown."""
    campaign, report = table.campaign, table.report
    acted = table.log.by_gm and table.log.kind is not Kind.SETUP and report.whole.audience.is_public
    kept_back = [prompt.question.id for prompt in report.prompts if not table.viewer.sees(prompt.character)]
    shown = [prompt for prompt in report.prompts if table.viewer.sees(prompt.character)]
    report.cards.prompts = shown + [prompt for prompt in unseen.prompts(table) if prompt not in shown]
    table.campaign = replace(
        campaign,
        name=table.name,
        last_gm=table.caller.user if acted else campaign.last_gm,
        untold=() if table.is_gm else (*campaign.untold, *kept_back),
    )


def _save_campaigns(table: Table) -> None:
    if table.id not in table.campaigns:  # First, since another may take its place as the default.
        erasing.delete_campaign(table.db, table.id)
    for campaign in table.campaigns.values():
        if campaign not in table.snapshot.campaigns:
            campaigns.save_campaign(table.db, campaign)


def _rows(table: Table, patches: _Patches) -> list[Row]:
    """Make a row for each character, one for the whole action if it has words, and one for each other subject."""
    report, unlogged = table.report, dict(patches)
    whole, audience = report.whole.told(table.rules), report.whole.audience
    rows = []
    for id_, part in report.parts.items():
        told = part.told(table.rules)
        if told.headline or told.lines:
            patch = unlogged.pop((CHARACTER.name, id_), None)
            told = replace(
                told,
                headline=told.headline
                or f"{whole.headline or deeds.SOMETHING_CHANGES.headline} · {part.character.name}",
            )
            rows.append(_row(table, told, part.audience)._replace(subject_id=id_, before=patch))
    stands_alone = report.whole.deed and audience.is_public and all(row.known_to == GMS for row in rows)
    if not rows or report.whole.events or stands_alone:
        whole = replace(whole, headline=whole.headline or deeds.SOMETHING_CHANGES.headline)
        rows.insert(0, _row(table, whole, audience))
    if table.log.for_gms:
        rows.append(_row(table, table.log.for_gms, GMS))
    silent = rows[0]._replace(summary="", audience=AudienceCode.NOBODY)
    return rows + [silent._replace(subject_kind=k, subject_id=id_, before=way) for (k, id_), way in unlogged.items()]


def _row(table: Table, told: Told, audience: Audience) -> Row:
    caller, log, note = table.caller, table.log, table.report.note
    headline = f'{told.headline} · "{note}"' if note else told.headline
    return Row(
        id=None,
        campaign_id=table.id if table.id in table.campaigns else _default(table),
        action=caller.action,
        user_id=caller.user,
        at=caller.at,
        kind=log.kind,
        by_gm=log.by_gm,
        subject_kind=CHARACTER.name,
        subject_id=None,
        summary="\n".join([headline, *(line.text for line in told.lines if line.role is not Role.MEANING)]),
        audience=AudienceCode.of(audience & table.report.audience),
        cause=log.cause,
        spends=log.spends,
        undone=False,
        before=None,
        press=log.press,
        note=note if note and log.kind is Kind.ROLL else None,
        whom=log.whom.mention if log.whom else None,
    )


def _default(table: Table) -> int:
    return next(campaign.id for campaign in table.campaigns.values() if campaign.is_default)


def _raised(table: Table, part: Part) -> Iterator[Prompt]:
    """Give a prompt for each question that is new, or at a new step."""
    character = part.character
    if character.id not in table.index or character.retired:
        return
    if part.deed is deeds.IS_IMPORTED:
        return  # /pending has them.
    was = part.before.questions if part.before and not part.before.retired else ()
    known = {(question.id, question.step) for question in was}
    for question in character.questions:
        if (question.id, question.step) not in known and question.needs_answer:
            yield table.prompt(character, question)
