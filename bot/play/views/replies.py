"""Turns a report into a summary for each reader. It makes no queries, so it can run after the commit."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.engine.events import (
    BotchedByFreeze,
    Concealed,
    Edited,
    Gained,
    PoolRolled,
    Renewed,
    Rolled,
    RolledUnseen,
    SumRolled,
    TotalUnseen,
)
from bot.engine.rules import Rules
from bot.engine.sheet import Character, Condition
from bot.play.state.records import CardKind, Key
from bot.play.state.report import Part, Prompt, Report, Shows, TurnEnded, Whole
from bot.play.state.viewer import Viewer
from bot.text import deeds
from bot.text.wording import DOT


@dataclass(frozen=True)
class Summary:
    """What an action did, filtered for one reader, without the parts that a live card already shows."""

    campaign: int
    action: int
    rules: Rules
    private: bool
    whole: Whole
    parts: list[Part]
    note: str
    asides: list[str]
    shows: Shows | None
    removed: set[int]  # The ids of its characters who are no longer in the campaign.
    offers: dict[int, int]  # Roller's id -> harm offer id.
    rolled_in_private: bool
    for_gm: bool
    to_reveal: list[tuple[Character, Condition]]  # Secret conditions in the summary that its reader can reveal.

    @property
    def has_news(self) -> bool:
        """Whether there is anything to show, not counting side remarks (`asides`)."""
        deed = self.whole.deed
        return bool(self.parts or self.whole.events or self.shows or (deed and not deed.only_heads))


def cards(report: Report) -> dict[Key, bool]:
    """Return {key: is private} for the live cards to post. An offer gets a card only if the action made just one."""
    offers = report.cards.offers if len(report.cards.offers) == 1 else []
    audiences = {Key(CardKind.OFFER, offer.id): offer.audience for offer in offers} | report.cards.opens
    asked = {each.key: False for each in _new_prompts(report) if not _is_for_actor(report, each)}
    return {key: not report.viewer.public.knows(audience) for key, audience in audiences.items()} | asked


def asked_of_actor(report: Report) -> list[Prompt]:
    """List the new secret or GM-only questions to show privately, with no ping, to the GM who acted.

    The list is empty if a player acted.
    """
    return [each for each in _new_prompts(report) if _is_for_actor(report, each)]


def summaries(report: Report, shown: Collection[Key]) -> list[Summary]:
    """Return the caller's private summary, the public one, or both. They omit what the `shown` cards display."""
    viewer, public = report.viewer, report.viewer.public
    parts = [part for part in report.parts.values() if (part.deed or part.events) and not part.is_told_by(shown)]
    secret = viewer.only([*(part for part in parts if not public.sees(part)), *report.secret_parts.values()])
    whole, apart = Whole() if report.whole.is_told_by(shown) else report.whole, viewer.only(report.secret_wholes)
    asides = [remark for remark, audience in report.remarks.items() if public.knows(audience)]
    if len(report.cards.offers) > 1 and not viewer.is_gm:
        asides.append("The harm from these rolls waits for the GM, in /pending.")
    if not public.knows(report.audience & report.whole.audience):
        return [_summary(report, viewer, [whole, *apart], [*secret, *public.only(parts)], asides, report.shows)]
    told_apart = [_summary(report, viewer, apart, secret, [], None)] if secret or apart else []
    return [*told_apart, _summary(report, public, [whole], public.only(parts), asides, report.shows)]


def notices(report: Report) -> list[str]:
    viewer = report.viewer
    return [remark for remark, to in report.remarks.items() if viewer.knows(to) and not viewer.public.knows(to)]


def headline(report: Report) -> str:
    """Describe an action in one line: the first public character's deed and roll result, then the action's own deed."""
    told = report.viewer.public.only(report.parts.values())[0].told(report.rules)
    return DOT.join(filter(None, [told.headline, told.verdict, report.whole.told(report.rules).headline]))


def _summary(
    report: Report, viewer: Viewer, wholes: list[Whole], parts: list[Part], asides: list[str], shows: Shows | None
) -> Summary:
    if isinstance(shows, TurnEnded):
        shows = TurnEnded([each for each in shows.up_next if viewer.sees(each.character)])
    headed = next((each for each in wholes if each.deed), Whole())
    by_character: dict[int, list[Part]] = {}
    for part in parts:
        by_character.setdefault(part.character.id, []).append(part)
    seen = [_as_seen(each, viewer) for each in by_character.values()]
    return Summary(
        report.campaign,
        report.action,
        report.rules,
        private=viewer is report.viewer,
        whole=Whole(deed=headed.deed, about=headed.about, events=[event for each in wholes for event in each.events]),
        parts=seen,
        note=report.note,
        asides=asides,
        shows=shows,
        removed={id_ for id_ in by_character if not (found := viewer.characters.index.get(id_)) or found.offstage},
        offers={offer.roller: offer.id for offer in report.cards.offers},
        rolled_in_private=report.is_private,
        for_gm=viewer.is_gm,
        to_reveal=[(part.character, held) for part in seen for held in _new_secrets(part) if viewer.is_gm],
    )


def _as_seen(parts: list[Part], viewer: Viewer) -> Part:
    first = next((part for part in parts if part.deed and part.deed is not deeds.IN_SECRET), parts[0])
    events = [event for part in parts for event in part.events if not isinstance(event, part.history_only)]
    if viewer.is_gm and len(parts) > 1:  # The full roll makes the public version of it redundant.
        is_whole = any(isinstance(event, Rolled | BotchedByFreeze | PoolRolled | SumRolled) for event in events)
        events = [event for event in events if not (is_whole and isinstance(event, RolledUnseen | TotalUnseen))]
    before = viewer.sheet(first.before) if first.before and not first.before.offstage else None
    return Part(viewer.sheet(first.character), before, deed=first.deed, about=first.about, events=events)


def _new_secrets(part: Part) -> list[Condition]:
    told_of = {event.condition.id for event in part.events if isinstance(event, Gained | Renewed | Edited | Concealed)}
    return [held for held in part.character.conditions if held.is_secret and held.id in told_of]


def _new_prompts(report: Report) -> list[Prompt]:
    return [each for each in report.prompts if each.key != report.cards.updates]


def _is_for_actor(report: Report, prompt: Prompt) -> bool:
    return report.viewer.is_gm and (prompt.key.for_gm or not report.viewer.public.sees(prompt))
