"""What has happened, and what still waits: /undo, /history and /pending."""

from discord import app_commands

from bot.play import answers, undo, views
from bot.ui import desk, sheets
from bot.ui.cards import notice
from bot.ui.desk import Exchange, Interaction
from bot.ui.options import Anyone, OwnList, OwnOrRetired, described

MOST_REPOSTED = 25


@app_commands.command(name="undo")
@described(character="Only on this character. For a GM, whoever did it")
async def undo_(interaction: Interaction, character: OwnOrRetired | None = None) -> None:
    """Take back your last action. Use it again for the one before."""
    await desk.act(interaction, lambda table: undo.undo(table, character))


@app_commands.command()
@described(character="Who, if not everyone")
async def history(interaction: Interaction, character: Anyone | None = None) -> None:
    """See who did what, and when."""

    async def work(exchange: Exchange) -> None:
        await exchange.send(
            [sheets.history(await exchange.read(lambda table: views.history_page(table, character, 0)))]
        )

    await desk.serve(interaction, work)


@app_commands.command()
@described(character="Who, if not everyone that you can answer for")
async def pending(interaction: Interaction, character: OwnList | None = None) -> None:
    """Post unanswered questions again. A GM can answer or dismiss any of them."""

    async def work(exchange: Exchange) -> None:
        table = await exchange.look()
        waiting = answers.pending(table, character)
        cards = [exchange.prompt(prompt, dismissible=table.is_gm) for prompt in waiting[:MOST_REPOSTED]]
        if len(waiting) > MOST_REPOSTED:
            cards.append(
                notice(f"{len(waiting) - MOST_REPOSTED} more wait behind these. Answer some, or name a character.")
            )
        if cards and table.report.discreet:  # Anyone can read the options behind a first reply that is public.
            cards.insert(0, notice("Here is what waits."))
        await exchange.send(cards or [notice("Nothing is waiting for you.")])

    await desk.serve(interaction, work)
