"""Adds notices to any reply: things removed from sheets, warnings, repaired settings, and secrets not yet shown."""

from dataclasses import dataclass, replace
from itertools import chain

from bot.engine import events as ev
from bot.engine import losses, names, veils, words
from bot.engine.names import fold
from bot.engine.terms import Secret, Tier
from bot.play import waiting
from bot.play.lookup import roster
from bot.play.state.listing import Listing, ordered, shared_key
from bot.play.state.report import News, Prompt
from bot.play.state.table import Table
from bot.store import campaigns
from bot.store.campaigns import Campaign
from bot.store.database import Connection
from bot.store.history import UNDOABLE, Kind
from bot.text import deeds, wording


def add(table: Table, index_before: dict[int, Listing]) -> None:
    _losses(table)
    _looks(table)
    if table.log.kind in UNDOABLE:
        _made_up(table)
    if table.report.whole.deed is not deeds.CAMPAIGN_ARRIVES:  # The index is then another campaign's.
        _active(table, index_before)
    if table.log.kind is not Kind.SETUP and (warning := other_campaign(table)):
        table.whisper(warning)


def other_campaign(table: Table) -> str:
    """Return a warning if the pressed button's campaign is no longer this channel's, or else an empty string."""
    every = table.campaigns.values()
    bound = (each for each in every if table.caller.parent in each.channels)
    here = next(chain(bound, (each for each in every if each.is_default)), None)
    if not table.caller.pressed or here is None or here.id == table.id:
        return ""
    return (
        f"This button controls {table.name}, but the channel now plays {here.name}. "
        f"To undo it, use Undo on {table.name}'s GM screen, as /undo is for {here.name}."
    )


def _losses(table: Table) -> None:
    """Report anything that the action removed from a sheet, unless an event already says so."""
    report = table.report
    for id_, before, after in table.characters.changes():
        parts = report.parts_of(id_) if id_ in report.parts else []
        if before and after and not (parts and parts[0].names_losses):
            told = [event for part in parts for event in part.events]
            # Text that an undo removes may be secret, so leave it out of the events.
            typed = words.texts_in(before) - words.texts_in(after) if table.log.kind is Kind.UNDO else ()
            # An undo can remove a veil, but what was lost while veiled must stay secret.
            table.add_events(
                replace(after, veiled=True) if before.veiled and not after.veiled else after,
                [
                    words.without(each, typed)
                    for each in losses.untold(before, after, told, table.answered, table.rules)
                ],
            )


def _looks(table: Table) -> None:
    """Report how hurt a veiled NPC looks whenever that changes, whatever the cause."""
    for part in table.report.parts.values():
        now, was = part.character, part.before
        is_shown = table.rules.has_track or now.extra
        if is_shown and now.veiled and not now.hidden and was and was.veiled and now.id in table.index:
            look = veils.look_of(now)
            if look is not veils.look_of(was) and not ev.only(ev.Looks, part.events):
                part.events.append(ev.Looks(look))


def _made_up(table: Table) -> None:
    """Warn about new conditions that are not in the catalogue, since they may be typos."""
    rules, found = table.rules_now, dict[str, None]()
    for part in table.report.parts.values():
        before = part.before.conditions if part.before else ()
        if (
            part.character.conditions is before
            or part.deed in (deeds.ENTERS, deeds.ENTERS_HIDDEN)
            or len(found) > names.SHOWN
        ):
            continue
        had = {fold(held.name) for held in before}
        for held in part.character.conditions:
            if not (fold(held.name) in had or held.entry_in(rules) or held.box or held.tier is Tier.PERMANENT):
                found[held.name] = None
    said = []
    for name in list(found)[: names.SHOWN]:
        near = names.hint(name, (entry.name for entry in rules.conditions))
        said.append(f"{name} is not in the catalogue, so it was made up.{near}")
    if len(found) > names.SHOWN:
        said.append("So were others.")
    if said:
        table.whisper(" ".join([*said, "/undo takes that back."]))


def _active(table: Table, index_before: dict[int, Listing]) -> None:
    """Say in the reply, but not in the history, when a player's commands now default to a different character."""
    moved = [(index_before.get(id_), table.index.get(id_)) for id_, _, _ in table.characters.changes()]
    for player in {
        each.player for old, new in moved if _standing(old) != _standing(new) for each in (old, new) if each
    }:
        was, now = (roster.active_among(index.values(), player) for index in (index_before, table.index))
        if was and now and was.id != now.id:
            part = table.report.parts.get(now.id)
            if not (part and part.deed is deeds.BECOMES_ACTIVE):
                table.say(f"{now.name} is now the active character, in place of {was.name}.")


def _standing(listing: Listing | None) -> object:
    return listing and (listing.player, listing.retired, listing.chosen)


def repair_campaigns(table: Table) -> None:
    """In each campaign that the caller manages, forget deleted roles and channels, and report failed posts or edits."""
    caller = table.caller
    for campaign in list(table.campaigns.values()):
        roles, channels = caller.existing(campaign.gm_roles), caller.existing(campaign.channels)
        board, found = campaign.board, []
        if roles != campaign.gm_roles:
            found.append(f"A GM role of {campaign.name} was deleted. Add another with /campaign gm add.")
        if channels != campaign.channels:
            found.append(
                f"A channel of {campaign.name} was deleted. The campaign is safe: "
                "run /campaign use in the channel where it should go on."
            )
        if board and board.trouble:
            found.append(f"The board of {campaign.name} has stopped: {board.trouble}. Post a new one with /gm board.")
            board = None
        found += [f"Some cards of {campaign.name} are out of date: {trouble}." for trouble in campaign.card_troubles]
        if campaign.unreminded:
            found.append("A reminder could not be posted. The bot needs View Channel and Send Messages where you play.")
        if found and (caller.runs(campaign) or caller.manages_server):
            table.campaigns[campaign.id] = replace(
                campaign, gm_roles=roles, channels=channels, board=board, card_troubles=(), unreminded=()
            )
            for advice in found:
                table.whisper(advice)


@dataclass(frozen=True)
class Delivered:
    """Questions, secret conditions and news that were held for the caller's next reply, and are shown only once."""

    prompts: list[Prompt]
    shared: list[int]
    news: News | None
    seen: tuple[tuple[int, int], ...]  # The entries of `Campaign.unseen` that the news covers.

    def __bool__(self) -> bool:
        return bool(self.prompts or self.shared or self.seen)

    def noted_in(self, campaign: Campaign) -> Campaign:
        shown = {prompt.question.id for prompt in self.prompts}
        untold = tuple(each for each in campaign.untold if each not in shown)
        unseen = tuple(each for each in campaign.unseen if each not in self.seen)
        return replace(campaign, untold=untold, unseen=unseen, told=(*campaign.told, *self.shared))


def deliver_unseen(table: Table) -> Delivered:
    """Collect what was held for the caller's next reply. Also tell a player of their new secret conditions."""
    seen = table.campaign.unseen if table.is_gm else ()
    return Delivered(_prompts(table), _tell_shared(table), _news(table) if seen else None, seen)


def mark_delivered(db: Connection, server: int, campaign_id: int, delivered: Delivered) -> None:
    """Record that `delivered` was shown, so it is not repeated. For read-only commands, which save nothing else."""
    campaigns.update(db, server, campaign_id, delivered.noted_in)


def _news(table: Table) -> News | None:
    items = [item for item in waiting.everything(table) if item.until_shown]
    about = {id_ for item in items if item.needs_answer for id_ in item.about}
    to_attend = [
        (character, held)
        for character in table.viewer.sheets(each for each in table.viewer.in_play() if each.id in about)
        for held in character.conditions
        if (held.is_secret or character.hidden) and held.is_urgent_in(table.rules)
    ]
    return News(list(dict.fromkeys((item.name, item.what) for item in items)), to_attend) if items else None


def _prompts(table: Table) -> list[Prompt]:
    untold = set(table.campaign.untold)
    if not (untold and table.is_gm):
        return []
    asked = table.viewer.sheets(each for each in table.index.values() if not untold.isdisjoint(each.questions))
    return [table.prompt(each, question) for each in asked for question in each.questions if question.id in untold]


def _tell_shared(table: Table) -> list[int]:
    told, keys = set(table.campaign.told), []
    own = (each for each in table.index.values() if each.shared and table.owns(each) and set(each.shared) - told)
    for character in table.characters.many(each.id for each in ordered(own)):
        for held in character.conditions:
            if held.secret is Secret.PLAYER and (key := shared_key(character, held)) not in told:
                keys.append(key)
                if not table.is_gm:
                    table.whisper(wording.shared_secret(character, held, table.rules))
    return keys
