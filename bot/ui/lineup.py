"""Lays out everyone in play: by scene, with a group of extras on one line, and the campaign's clocks last."""

from collections.abc import Callable, Iterator

from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.engine.terms import Look
from bot.engine.veils import Glimpse
from bot.play.state.listing import group_name, in_groups
from bot.play.views.sheets import Lineup
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import tracks

NOBODY = "Nobody is here yet. Each player joins with /character create."
_MOST_IN_A_LINE = 12


def blocks(
    shown: Lineup, draw: Callable[[Character, Rules], str] = tracks.in_brief, nobody: str = NOBODY
) -> Iterator[str]:
    """Draw who is where, with the channels if the party is split, or say how the first character joins."""
    if not shown.characters:
        yield nobody
    is_split = len(shown.scenes) > 1 or any(each.player and each.scene not in shown.scenes for each in shown.characters)
    for scene in (*shown.scenes.values(), None):
        cast = [each for each in shown.characters if shown.scenes.get(each.scene) == scene]
        if scene:
            yield DOT.join(
                [f"\n{bold(scene.name)}", *scene.tags, *[f"<#{scene.channel}>"] * bool(is_split and scene.channel)]
            )
        elif cast and shown.scenes:
            yield "\n**In no named scene**"
        for first, *others in in_groups(cast):
            yield f"- {_group([first, *others], shown.rules) if others else draw(first, shown.rules)}"
    if shown.clocks:
        yield "\n**Clocks**"
        yield from (f"- {tracks.clock(clock)}" for clock in shown.clocks)


def _group(extras: list[Character], rules: Rules) -> str:
    """Count a group, and name those of it who have something to show."""
    name = group_name(extras[0].name)
    facts = [bold(f"{name} ×{len(extras)}"), " ".join([*extras[0].tags, "extras"])]
    if any(each.turn_in for each in extras):
        facts.append("taking their turn")
    states = [
        f"{each.name[len(name) :].strip() or each.name} {', '.join(state)}"
        for each in extras
        if (state := tracks.extra_state(each, rules))
    ]
    if more := len(states[_MOST_IN_A_LINE:]):
        states = [*states[:_MOST_IN_A_LINE], f"and {more} more"]
    return DOT.join([*facts, *map(escape, states or [Look.UNHURT if isinstance(extras[0], Glimpse) else "unharmed"])])
