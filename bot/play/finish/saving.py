"""Saves a use case's changes and history rows, and collects the questions that it raised."""

from collections.abc import Iterator
from dataclasses import replace

from bot.engine.audience import GMS, Audience
from bot.engine.events import Lost, NeedsAttention
from bot.play.finish import attendance, cards, remarks
from bot.play.state.report import Part, Prompt, TurnEnded
from bot.play.state.subjects import CHARACTER, CLOCK, HOUSE_RULES, ONLY, SCENE
from bot.play.state.table import Table
from bot.store import campaigns, history, upkeep
from bot.store.history import UNDOABLE, AudienceCode, Kind, Row
from bot.text import deeds
from bot.text.narration import Role, Told

_MOST_UNSEEN, _MOST_UNSEEN_ROLLS = 100, 25  # Private rolls get a lower cap, so they cannot crowd out secrets.
_Patches = dict[tuple[str, int], str]
"""The undo patch for each changed subject, by (kind, id)."""


def save(table: Table) -> None:
    db, report = table.db, table.report
    report.names_a_secret |= table.log.kind in UNDOABLE and _wrote_a_secret(table)
    if _touched_only_secrets(table):
        report.whole.audience = GMS  # Players must not even learn that it happened.
    report.cards.prompts += [prompt for part in report.parts.values() for prompt in _raised(table, part)]
    patches: _Patches = {}
    if table.id in table.campaigns:
        _update_settings(table)
        attendance.record_gm(table)
    _read_privacy(table)
    _save_campaigns(table)
    if table.id in table.campaigns:
        if table.aside and table.aside_is_new and table.log.kept and table.log.kind is not Kind.SETUP:
            table.subjects(SCENE).store(table.aside.id)
        patches = {(kind, id_): way for kind, each in table.opened.items() for id_, way in each.save().items()}
    if table.log.kept:
        # Only undoable actions store patches. A deletion must leave no copy, and an undo restores a logged state.
        history.append(db, _rows(table, patches if table.log.kind in UNDOABLE else {}))
    if (HOUSE_RULES.name, ONLY) in patches:  # Any proposal was compared with the old house rules.
        campaigns.drop_proposal(db, table.id)
    if patches or table.campaigns.get(table.id) not in table.snapshot.campaigns:
        report.cards.behind |= cards.mark_behind(table)


def _read_privacy(table: Table) -> None:
    """Cache the privacy of each scene in the report, since the reply is drawn after the transaction ends."""
    report = table.report
    parts = [*report.parts.values(), *report.secret_parts.values()]
    audiences = [report.audience, report.whole.audience, *report.remarks.values(), *report.cards.opens.values()]
    audiences += [
        each.audience for group in (parts, report.secret_wholes, report.cards.offers, report.prompts) for each in group
    ]
    scenes = {scene for audience in audiences for scene in audience.scenes}
    for sheet in filter(None, (each for part in parts for each in (part.character, part.before))):
        scenes |= sheet.scenes
    if isinstance(report.shows, TurnEnded):
        scenes |= {each.character.made_in for each in report.shows.up_next}
    for scene in scenes - {0}:
        if table.privacy.is_private(scene):
            table.viewer.knows(Audience.inside(scene))


def _wrote_a_secret(table: Table) -> bool:
    """Return True if the action created a character who has a secret, or changed a secret clock."""
    changes = table.characters.changes()
    # Other changes to secrets need no check: each has a private summary, which is sent as the first reply.
    made = (new for _, old, new in changes if new and not old and table.public.sees(new))
    clocks = [old for _, old, _ in table.subjects(CLOCK).changes() if old]
    clocks += [each for _, old, new in changes if old and new for each in old.clocks if each not in new.clocks]
    return any(table.viewer.sheet(each) != table.public.sheet(each) for each in made) or (
        table.viewer.only(clocks) != table.public.only(clocks)
    )


def _touched_only_secrets(table: Table) -> bool:
    report, seen = table.report, table.public.only(table.report.parts.values())
    if report.whole.deed:
        return bool(report.parts) and not seen and report.names_a_secret
    has_secrets = report.has_secrets or len(seen) < len(report.parts)
    return has_secrets and not (report.whole.events or any(part.deed or part.events for part in seen))


def _update_settings(table: Table) -> None:
    report, delivered = table.report, remarks.deliver_unseen(table)
    campaign = delivered.noted_in(table.campaign) if delivered else table.campaign
    is_open = report.whole.audience & Audience.inside(_scene_of(table))
    acted = table.log.by_gm and table.log.kind is not Kind.SETUP and table.everyone.knows(is_open)
    shown = [prompt for prompt in report.prompts if table.is_gm or table.public.sees(prompt)]
    kept_back = [each.question.id for each in report.prompts if each not in shown and each.key.for_gm]
    report.cards.prompts = shown + [prompt for prompt in delivered.prompts if prompt not in shown]
    report.cards.news = delivered.news
    scenes = {id_: (old, new) for id_, old, new in table.subjects(SCENE).changes()}
    undone = [id_ for id_, (old, new) in scenes.items() if old and old.private and not new]
    shared = {key for each in table.index.values() for key in each.shared} if campaign.told else set()
    table.campaign = replace(
        campaign,
        name=table.name,
        last_gm=table.caller.user if acted else campaign.last_gm,
        untold=() if table.is_gm else (*campaign.untold, *kept_back),
        unseen=(*campaign.unseen, *_for_the_gm(table))[-_MOST_UNSEEN:],
        told=tuple(key for key in campaign.told if key in shared),
        undone_scenes=(*(each for each in campaign.undone_scenes if each not in scenes), *undone),
    )


def _for_the_gm(table: Table) -> list[tuple[int, int]]:
    """Return (action id, character id) for each private roll, and each secret that ended or needs a GM's attention."""
    report = table.report
    if table.is_gm or table.log.kind not in UNDOABLE:
        return []
    if report.is_private and table.log.kind is Kind.ROLL:
        return [(report.action, id_) for id_ in report.parts or [0] if len(table.campaign.unseen) < _MOST_UNSEEN_ROLLS]
    secret = [*report.secret_parts.values(), *(part for part in report.parts.values() if part.character.hidden)]
    due = (part for part in secret if any(isinstance(event, Lost | NeedsAttention) for event in part.events))
    return [(report.action, part.character.id) for part in due]


def _scene_of(table: Table) -> int:
    """Return the id of the scene to log the action under, or 0. If the action spans two, prefer a private scene."""
    if table.log.scene or table.log.kind is Kind.SETUP:
        return table.log.scene
    return max(filter(None, [table.scene_id, *_ended_here(table)]), key=table.privacy.is_private, default=0)


def _ended_here(table: Table) -> list[int]:
    here, changes = table.caller.channel, table.subjects(SCENE).changes()
    return [old.id for _, old, _ in changes if old and old.name and old.is_open and old.channel == here]


def _save_campaigns(table: Table) -> None:
    if table.id not in table.campaigns:  # Delete first, since another campaign may become the default.
        upkeep.delete_campaign(table.db, table.id)
    for campaign in table.campaigns.values():
        if campaign not in table.snapshot.campaigns:
            campaigns.save_campaign(table.db, campaign)


def _rows(table: Table, patches: _Patches) -> list[Row]:
    """Build the action's history rows: one per summary, plus a hidden row for each patch that those do not hold."""
    report, unlogged, scene = table.report, dict(patches), _scene_of(table)
    whole, audience = report.whole.told(table.rules), report.whole.audience
    whole = Told(whole.headline or deeds.UNNAMED.headline, whole.lines)
    rows, is_told_openly = [], False
    for part in (*report.parts.values(), *report.secret_parts.values()):
        told, id_ = part.told(table.rules), part.character.id
        if told.headline or told.lines:
            told = replace(told, headline=told.headline or f"{whole.headline} · {part.character.name}")
            patch = unlogged.pop((CHARACTER.name, id_), None)
            rows.append(_row(table, told, part.audience, scene)._replace(subject_id=id_, before=patch))
            is_told_openly |= table.public.sees(part)
    for each in report.secret_wholes:
        told = each.told(table.rules)
        rows.append(_row(table, replace(told, headline=told.headline or whole.headline), each.audience, scene))
    if not rows or report.whole.events or (report.whole.deed and audience.is_public and not is_told_openly):
        about = frozenset().union(*(event.audience.scenes for event in report.whole.events))  # Any may turn private.
        rows.insert(0, _row(table, whole, audience & Audience(scenes=about), scene))
    silent = rows[0]._replace(summary="", audience=AudienceCode.NOBODY)
    return rows + [silent._replace(subject_kind=k, subject_id=id_, before=way) for (k, id_), way in unlogged.items()]


def _row(table: Table, told: Told, audience: Audience, scene: int) -> Row:
    caller, log, note = table.caller, table.log, table.report.note
    headline = f'{told.headline} · "{note}"' if note else told.headline
    audience &= table.report.audience
    # Anyone in a private place can scroll up to its earlier scenes, so those do not restrict who reads the row.
    scenes = {
        scene,
        *_ended_here(table),
        *(each for each in audience.scenes if not (table.in_private and table.privacy.began_in(each, caller.channel))),
    }
    scene, *others = sorted(filter(table.privacy.is_private, scenes)) or [scene or min(audience.scenes, default=0)]
    code = AudienceCode.GM if others else AudienceCode.of(audience, caller.user)  # A row can name only one scene.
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
        audience=code,
        cause=log.cause,
        spends=log.spends,
        undone=False,
        before=None,
        press=log.press,
        note=note or None,
        whom=log.whom.mention if log.whom else None,
        player=min(audience.players or (), default=None) if code is AudienceCode.PLAYER else None,
        scene=scene or None,
        dice=log.dice,
    )


def _default(table: Table) -> int:
    return next(campaign.id for campaign in table.campaigns.values() if campaign.is_default)


def _raised(table: Table, part: Part) -> Iterator[Prompt]:
    """Yield the character's questions that this action asked, or advanced to a step that needs another answer."""
    character = part.character
    if character.id not in table.index or character.retired:
        return
    if part.deed is deeds.IS_IMPORTED:
        return  # Imported questions appear only in /pending.
    was = part.before.questions if part.before and not part.before.retired else ()
    known = {(question.id, question.step) for question in was}
    for question in character.questions:
        if (question.id, question.step) not in known and question.needs_answer:
            yield table.prompt(character, question)
