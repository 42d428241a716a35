"""Lays out everyone in play: by scene, with a group of extras on one line, and the campaign's clocks last."""

from collections.abc import Callable, Iterator

from bot.engine.names import listed
from bot.engine.rules import Rules
from bot.engine.sheet import Character
from bot.play.state.listing import group_name, in_groups
from bot.play.views.sheets import Lineup
from bot.text import wording
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import tracks

NOBODY = "Nobody is here yet. Each player presses Join on the board, or types /character create."
_MOST_IN_A_LINE = 12


def blocks(
    shown: Lineup, draw: Callable[[Character, Rules], str] = tracks.in_brief, nobody: str = NOBODY
) -> Iterator[str]:
    """Yield markdown for each scene, character and clock. Scenes link to their channels if the party is split."""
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
    """Format a group of extras on one line: how many are standing, and who is down, hurt or has conditions."""
    standing = sum(not each.down for each in extras)
    facts = [
        f"{standing} of {len(extras)} standing",
        *extras[0].tags,
        *["their turn"] * any(each.turn_in for each in extras),
    ]
    down = [each.name for each in extras if each.down]
    states = [
        f"{each.name}: {', '.join(state)}"
        for each in extras
        if not each.down and (state := tracks.extra_state(each, rules))
    ]
    if more := len(states[_MOST_IN_A_LINE:]):
        states = [*states[:_MOST_IN_A_LINE], f"And {more} more"]
    if down and standing:
        states.insert(0, f"{listed(down)} {'are' if down[1:] else 'is'} down")
    return ". ".join([f"{bold(wording.plural(group_name(extras[0].name)))}: {', '.join(facts)}", *map(escape, states)])
