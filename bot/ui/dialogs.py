"""Draws the private replies that ask for a confirmation or hand over a file."""

from collections.abc import Mapping
from dataclasses import replace

from discord import ButtonStyle

from bot.engine.names import counted, listed, units
from bot.engine.sheet import Character
from bot.play.errors import ElsewhereError, OtherScene
from bot.play.state.report import ImportAsked
from bot.play.views.replies import Summary
from bot.play.views.sheets import Deletion
from bot.text import markdown
from bot.text.markdown import bold, escape
from bot.ui import cards, controls
from bot.ui.cards import Card, File, Item, button

_NO_EXPORT = "Its export is too large to attach. Whoever hosts the bot can save it first with `harmtrack backup`."
_WAY_OUT = " A GM can take someone out of it with /gm scene leave."

_IF_REFUSED = "Discord would not take the file. Whoever hosts the bot can save everything with `harmtrack backup`."


def erase_character(campaign: int, character: Character, file: File, shown: int, *, is_gm: bool) -> Card:
    """Ask before erasing a character. `file` is their export, and `shown` is its checksum.

    A player sees the same text whether or not the GM has notes or secrets on the character.
    """
    stays = (
        "Their lines in the story go too."
        if is_gm
        else "Past scenes keep their name and what became of them, and the GM keeps any notes and secrets on them."
    )
    text = escape(
        f"Erase {character.name} and their history? /undo cannot bring them back. {stays} Retire erases nothing."
    )
    yes, no = _yes_or_no("Delete for good", controls.EraseCharacter(campaign, character.id, shown), ButtonStyle.danger)
    retire = [button("Retire", controls.RetireInstead(campaign, character.id))] * (not character.retired)
    return Card(
        f"{text} Their file is attached.", items=[yes, *retire, no], private=True, file=file._replace(if_refused=text)
    )


def erase_campaign(deletion: Deletion, export: File | None) -> Card:
    """Ask before erasing a campaign, and attach its export. Pass None if the export is too large to send."""
    campaign = deletion.campaign
    lines = [
        escape(f"Erase {campaign.name}, with {counted(deletion.characters, 'character')} and all its history? ")
        + "/undo cannot bring it back."
    ]
    if campaign.is_default:
        lines.append("Every channel that no other campaign uses starts afresh, with the same GMs.")
    elif campaign.channels:
        channels = listed(f"<#{channel}>" for channel in campaign.channels)
        lines.append(f"Its channels, {channels}, go back to {escape(deletion.heir)}.")
    if not deletion.stays_gm:
        lines.append(f"You are not a GM of {escape(deletion.heir)}, so you will be no GM here afterwards.")
    lines.append("Its export is attached, and /campaign import reads it." if export else _NO_EXPORT)
    return Card(
        "\n".join(lines),
        items=_yes_or_no(
            "Delete for good", controls.EraseCampaign(campaign.id, deletion.newest_action), ButtonStyle.danger
        ),
        private=True,
        file=export and export._replace(if_refused="\n".join([*lines[:-1], _NO_EXPORT])),
    )


def import_into(summary: Summary, asked: ImportAsked) -> Card:
    origin = (summary.campaign, summary.action)
    return cards.notice(
        f"That file is {asked.name}, with {counted(asked.characters, 'character')}, and this channel plays "
        f"{asked.here}, which has characters of its own. Merge adds them and any house rules "
        f"to it. New campaign leaves {asked.here} as it is, and plays the file in this channel.",
        [
            button("New campaign", controls.ImportInto(*origin, as_new=True), ButtonStyle.primary),
            button("Merge", controls.ImportInto(*origin, as_new=False)),
            button("Cancel", controls.Cancel(*origin)),
        ],
    )


def house_rules(summary: Summary) -> Card:
    """Ask whether to apply proposed house rules. If the list of changes does not fit, attach it as a file."""
    lines = [line.text for line in summary.whole.told(summary.rules).lines]
    first, *more = markdown.pages(f"- {escape(line)}" for line in lines)
    return Card(
        embed=cards.embed("This is what would change", first, footer="The file has the rest." if more else None),
        items=_yes_or_no("Apply", controls.ApplyRules(summary.campaign, summary.action), ButtonStyle.primary),
        private=True,
        file=File("changes.txt", "\n".join(lines).encode()) if more else None,
    )


def reach_across(scene: OtherScene, label: str, control: controls.Control) -> Card:
    """Ask a GM to confirm an action that would change another channel's scene."""
    return Card(
        f"That would reach another scene: {bold(scene.name)}, in <#{scene.channel}>. Do it from here anyway?",
        items=_yes_or_no(label, control, ButtonStyle.danger),
        private=True,
    )


def elsewhere(refusal: ElsewhereError) -> Card:
    """Draw the refusal of an action that affects another scene. If it is a GM's undo, draw a confirmation instead."""
    if undo := refusal.offer:
        return reach_across(refusal.scene, undo.label, controls.UndoThrough(undo.campaign, undo.action, undo.through))
    link = f" That scene is played in <#{refusal.scene.channel}>.{_WAY_OUT}" if refusal.scene.channel else ""
    return Card(escape(str(refusal)) + link, private=True)


def private_place(campaign: int, *, is_still: bool) -> Card:
    """Offer a GM a button that makes all play here public. Pass `is_still=False` if new play is public already."""
    text = (
        "Not everyone can read here, so what is done and typed here stays private. If your whole table plays here"
        if is_still
        else "From now on this place is open to the table. What was done here before is still private. To show that too"
    )
    return cards.notice(
        f"{text}, press the button.", [button("The whole table plays here", controls.OpenPlace(campaign))]
    )


def with_typed(refusal: Card, typed: Mapping[str, str]) -> Card:
    """Add what the user typed in a refused form to `refusal`. Text that a code block cannot hold goes in a file."""
    if not typed:
        return refusal
    text = "\n".join(f"{name.capitalize()}: " * (len(typed) > 1) + value for name, value in typed.items())
    content = f"{refusal.content}\nYou wrote:\n```\n{text}\n```"
    if "```" not in text and units(content) <= markdown.CONTENT:
        return replace(refusal, content=content)
    content = f"{markdown.fitted([refusal.content or ''], markdown.CONTENT // 2)}\nThe file has what you wrote."
    return replace(refusal, content=content, file=File("what-you-wrote.txt", text.encode()))


def _yes_or_no(label: str, control: controls.Control, style: ButtonStyle) -> list[Item]:
    return [button(label, control, style), button("Cancel", controls.Cancel(control.campaign))]


def character_file(name: str, file: File, needs: list[str]) -> Card:
    """Draw the reply to a character export. `needs` lists the house rules that a campaign needs to import it."""
    where = f"a campaign whose house rules have {listed(needs)}" if needs else "any campaign with the standard limits"
    return _with_file(
        f"Here is {bold(name)}, with their open questions. Their turn, their history, a private scene's calls "
        "and any harm that their rolls offer stay behind. "
        f"/character import reads this file in {where}.",
        file,
    )


def campaign_file(name: str, file: File, *, has_track: bool) -> Card:
    rest = (
        ", Chases, a private scene's calls and any harm that a roll offers"
        if has_track
        else " and a private scene's calls"
    )
    return _with_file(
        f"Here is {bold(name)}, with its story, all its secrets, its bestiary, its house rules and its open questions. "
        f"Open scenes go as ended ones. Its history, GMs, channels, turns{rest} stay behind. "
        "/campaign import reads this file in any server.",
        file,
    )


def journal_file(name: str, file: File) -> Card:
    return _with_file(f"Here is the story of {bold(name)}, as far as you know it.", file)


def rules_file(data: bytes) -> Card:
    message = "These are the rules in force. Edit the file, then run /campaign rules again and attach it."
    return _with_file(message, File("house-rules.toml", data))


def _with_file(message: str, file: File) -> Card:
    return Card(message, file=file._replace(if_refused=_IF_REFUSED), private=True)
