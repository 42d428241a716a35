"""Draws a campaign's settings."""

from bot.engine.names import listed
from bot.play.report import Report, Settings, Who
from bot.ui import markdown
from bot.ui.cards import Card
from bot.ui.markdown import escape, mention


def settings(report: Report, shown: Settings) -> Card:
    """Draw the settings as an action left them."""
    campaign, others = shown.campaign, shown.others
    gms = [
        *(f"{'you' if user == report.user else 'a member'} ({mention(user)})" for user in campaign.gm_users),
        *(f"a role ({mention(Who(role, is_role=True))})" for role in campaign.gm_roles),
    ]
    channels = listed(f"<#{channel}>" for channel in campaign.channels) or "none"
    board = campaign.board
    lines = [
        f"**Campaign:** {escape(campaign.name)}",
        f"**GMs:** {', '.join(gms) or 'anyone with Manage Server or a role named GM, until someone is listed'}",
        f"**Channels:** {'all that no other campaign uses' if campaign.is_default else channels}",
        f"**Board:** {f'in <#{board.channel}>' if board and not board.trouble else 'none. Post one with /gm board.'}",
    ]
    if others:
        lines.append(f"**Other campaigns here:** {escape(listed(other.name for other in others))}")
    return Card(markdown.fitted([escape(report.told().headline), *lines], markdown.CONTENT), private=report.private)
