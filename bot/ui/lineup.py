"""Lays out everyone in play: by scene, with a group of extras on one line, and the campaign's clocks last."""

from collections.abc import Callable, Iterator

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.play import casts
from bot.play.boards import Sight
from bot.text.wording import DOT
from bot.ui import tracks
from bot.ui.markdown import bold, escape

_NOBODY = "Nobody is here yet. Each player joins with /character create."
_MOST_IN_A_LINE = 12


def blocks(sight: Sight, draw: Callable[[Character, Rules], str] = tracks.in_brief) -> Iterator[str]:
    """Draw who is where, with the channels if the party is split, or say how the first character joins."""
    if not sight.party:
        yield _NOBODY
    is_split = len(sight.scenes) > 1 or any(each.player and each.scene not in sight.scenes for each in sight.party)
    for scene in (*sight.scenes.values(), None):
        cast = [each for each in sight.party if sight.scenes.get(each.scene) == scene]
        if scene:
            yield f"\n{bold(scene.name)}" + (f"{DOT}<#{scene.channel}>" if is_split else "")
        elif cast and sight.scenes:
            yield "\n**In no named scene**"
        for first, *others in casts.in_groups(cast):
            yield _group([first, *others], sight.rules) if others else draw(first, sight.rules)
    if sight.clocks:
        yield "\n**Clocks**"
        yield from (f"- {tracks.clock(clock)}" for clock in sight.clocks)


def _group(extras: list[Character], rules: Rules) -> str:
    """Count a group, and name those of it who have something to show."""
    name = casts.group_name(extras[0].name)
    facts = [bold(f"{name} ×{len(extras)}"), "hidden extras" if extras[0].hidden else "extras"]
    if any(each.turn_in for each in extras):
        facts.append("taking their turn")
    states = [
        f"{each.name[len(name) :].strip() or each.name} {', '.join(state)}"
        for each in extras
        if (state := tracks.extra_state(each, rules))
    ]
    if more := len(states[_MOST_IN_A_LINE:]):
        states = [*states[:_MOST_IN_A_LINE], f"and {more} more"]
    return "- " + DOT.join([*facts, *map(escape, states or ["unharmed"])])
