"""Draws a named scene with its cast."""

from bot.play.views.live import SceneCard
from bot.text import markdown
from bot.text.markdown import bold, escape
from bot.text.wording import DOT
from bot.ui import cards, controls, pickers, turns
from bot.ui.cards import Card


def draw(shown: SceneCard) -> Card:
    scene = shown.scene
    if scene is None:
        return Card("That scene was taken back.")
    if not scene.is_open:
        names = markdown.fitted([escape(", ".join(each.name for each in shown.cast))], markdown.CONTENT // 2)
        return Card(DOT.join(filter(None, [bold(scene.name), names])))
    cast = ", ".join(each.name + (" (away)" if each.away else "") for each in shown.cast) or "nobody yet"
    others = [pickers.option_for(each) for each in shown.others]
    other_way = "Make public (GM)" if scene.private else "Make private (GM)"
    items = [
        *turns.shortcuts(shown.campaign),
        cards.button(other_way, controls.SwitchScene(shown.campaign, scene.id, not scene.private)),
        *pickers.menu("Bring someone in (GM)", controls.JoinScene(shown.campaign, scene.id), others),
    ]
    footer = (
        "Private: only the GMs and its cast can read of it elsewhere. Sheets stay public."
        if scene.private
        else "Public"
    )
    embed = cards.embed(f"Scene: {scene.name}", markdown.fitted([f"**Cast:** {escape(cast)}"]), footer=footer)
    return Card(embed=embed, items=items)
