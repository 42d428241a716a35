"""Presses that confirm a step, or decline it."""

from bot.play import campaigns, characters, house_rules, undo
from bot.play.game import UseCase
from bot.ui import controls
from bot.ui.cards import Card
from bot.ui.desk import Exchange
from cogs.presses.router import handle


@handle.register
async def _undo(control: controls.UndoThrough, exchange: Exchange) -> None:
    await _confirmed(exchange, lambda table: undo.undo_through(table, control.action, control.through))


@handle.register
async def _erase_character(control: controls.EraseCharacter, exchange: Exchange) -> None:
    await _confirmed(exchange, lambda table: characters.delete(table, control.character))
    await exchange.interaction.client.game.database.scrub()


@handle.register
async def _erase_campaign(_control: controls.EraseCampaign, exchange: Exchange) -> None:
    await _confirmed(exchange, campaigns.delete)
    await exchange.interaction.client.game.database.scrub()


@handle.register
async def _apply_rules(control: controls.ApplyRules, exchange: Exchange) -> None:
    await _confirmed(exchange, lambda table: house_rules.apply(table, control.proposed_in))


@handle.register
async def _cancel(_control: controls.Cancel, exchange: Exchange) -> None:
    await exchange.send([], Card("Cancelled. Nothing changed.", items=[]))


async def _confirmed(exchange: Exchange, use_case: UseCase) -> None:
    report = await exchange.act(use_case)
    await exchange.send(exchange.summary(report), Card("Confirmed.", items=[]))
    if report.old_board:
        await exchange.interaction.client.boards.take_down(report.old_board)
