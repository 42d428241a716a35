"""Draws a campaign's settings."""

from bot.engine.names import counted, listed
from bot.play.state.report import Settings, Who
from bot.play.views.replies import Summary
from bot.text import markdown
from bot.text.markdown import escape, mention
from bot.ui.cards import Card


def settings(summary: Summary, shown: Settings) -> Card:
    campaign, others = shown.campaign, shown.others
    gms = [
        *(f"{'you' if user == shown.user else 'a member'} ({mention(user)})" for user in campaign.gm_users),
        *(f"a role ({Who(role, is_role=True).mention})" for role in campaign.gm_roles),
    ]
    channels = listed(f"<#{channel}>" for channel in campaign.channels) or "none"
    board = campaign.board
    lines = [
        f"**Campaign:** {escape(campaign.name)}",
        f"**GMs:** {', '.join(gms) or 'anyone with Manage Server or a role named GM, until someone is listed'}",
        f"**Channels:** {'all that no other campaign uses' if campaign.is_default else channels}",
        f"**Board:** {f'in <#{board.channel}>' if board and not board.trouble else 'none. Post one with /gm board.'}",
        f"**Reminders:** {'after ' + counted(campaign.remind_after, 'hour') if campaign.remind_after else 'off'}",
    ]
    if others:
        lines.append(f"**Other campaigns here:** {escape(listed(other.name for other in others))}")
    return Card(
        markdown.fitted([escape(summary.whole.told(summary.rules).headline), *lines], markdown.CONTENT),
        private=summary.private,
    )
