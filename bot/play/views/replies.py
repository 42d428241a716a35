"""Makes of a report what each reader is shown. It needs no query, so it can run after the commit."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.engine.rules import Rules
from bot.play.state.records import CardKind, Key
from bot.play.state.report import Part, Prompt, Report, Shows, TurnEnded, Whole
from bot.play.state.viewer import Viewer


@dataclass(frozen=True)
class Summary:
    """What an action did, as one reader may see it, less what a live card tells them."""

    campaign: int
    action: int
    rules: Rules
    private: bool
    whole: Whole
    parts: list[Part]
    note: str
    asides: list[str]
    shows: Shows | None
    removed: set[int]  # Those of its characters who are no longer in the campaign.
    offers: dict[int, int]  # By whoever rolled, the offer of harm that they made.
    rolled_in_private: bool

    @property
    def has_news(self) -> bool:
        """Whether there is anything to tell but asides."""
        deed = self.whole.deed
        return bool(self.parts or self.whole.events or self.shows or (deed and not deed.only_heads))


def cards(report: Report) -> dict[Key, bool]:
    """Name the live cards to post, each with whether it is private. Several offers go on the GM's list instead."""
    offers = report.cards.offers if len(report.cards.offers) == 1 else []
    audiences = {Key(CardKind.OFFER, offer.id): offer.audience for offer in offers} | report.cards.opens
    asked = {each.key: False for each in _new_prompts(report) if not _is_for_actor(report, each)}
    return {key: not audience.is_public for key, audience in audiences.items()} | asked


def asked_of_actor(report: Report) -> list[Prompt]:
    """List what a GM's own action asks of them. It goes on one private list, with no ping."""
    return [each for each in _new_prompts(report) if _is_for_actor(report, each)]


def summaries(report: Report, shown: Collection[Key]) -> list[Summary]:
    """Give a private summary of what only the caller may know and a public one of the rest, beside some live cards."""
    parts = [part for part in report.viewer.only(report.parts.values()) if not part.is_told_by(shown)]
    parts, public = [part for part in parts if part.deed or part.events], report.viewer.public
    secret, open_ = [part for part in parts if not public.sees(part)], public.only(parts)
    asides = [remark for remark, audience in report.remarks.items() if public.knows(audience)]
    if len(report.cards.offers) > 1 and not report.viewer.is_gm:
        asides.append("The GM's /pending has the harm that these offer.")
    if not public.knows(report.audience & report.whole.audience):
        return [_summary(report, report.viewer, secret + open_, shown, asides)]
    apart = [_summary(report, report.viewer, secret, shown, [])] if secret else []
    return [*apart, _summary(report, public, open_, shown, asides)]


def notices(report: Report) -> list[str]:
    """List the remarks that are for the caller alone."""
    return [remark for remark, to in report.remarks.items() if report.viewer.knows(to) and not to.is_public]


def headline(report: Report) -> str:
    """Tell in a line the first thing that everyone may know of an action on characters."""
    return report.viewer.public.only(report.parts.values())[0].told(report.rules).headline


def _summary(report: Report, viewer: Viewer, parts: list[Part], shown: Collection[Key], asides: list[str]) -> Summary:
    shows = report.shows
    if isinstance(shows, TurnEnded):
        shows = TurnEnded([each for each in shows.up_next if viewer.sees(each.character)])
    return Summary(
        report.campaign,
        report.action,
        report.rules,
        private=viewer is report.viewer,
        whole=Whole()
        if report.whole.is_told_by(shown)
        else replace(report.whole, events=viewer.events(report.whole.events)),
        parts=[_as_seen(part, viewer) for part in parts],
        note=report.note,
        asides=asides,
        shows=shows,
        removed={part.character.id for part in parts if not viewer.listing(part.character.id)},
        offers={offer.roller: offer.id for offer in report.cards.offers},
        rolled_in_private=report.is_private,
    )


def _as_seen(part: Part, viewer: Viewer) -> Part:
    events = [event for event in viewer.events(part.events) if not isinstance(event, part.history_only)]
    before = part.before and viewer.sheet(part.before)
    return Part(viewer.sheet(part.character), before, deed=part.deed, about=part.about, events=events)


def _new_prompts(report: Report) -> list[Prompt]:
    return [each for each in report.prompts if each.key != report.cards.updates]


def _is_for_actor(report: Report, prompt: Prompt) -> bool:
    return report.viewer.is_gm and prompt.key.for_gm
