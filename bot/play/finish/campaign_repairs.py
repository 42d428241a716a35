"""Cleans up a campaign's settings after a role, channel or board that it uses is gone."""

from dataclasses import replace

from bot.play.state.table import Table


def repair(table: Table) -> None:
    """Remove dead references from the campaigns that the caller manages, and whisper how to fix each problem."""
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
