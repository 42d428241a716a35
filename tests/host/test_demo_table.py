"""The demo's table, without a browser."""

from datetime import UTC, datetime

from bot.host import demo


async def test_an_empty_demo_starts_at_the_welcome():
    async with demo.table(empty=True) as table:
        [welcome] = table.channel.history()
        form = await table.gm.click(welcome, label="Start here")
        await table.gm.submit_modal(form, {"channel": [table.channel]})
        assert [each.embeds[0].title for each in table.channel.history() if each.pinned] == ["Campaign: Main"]


async def test_the_demos_history_is_in_the_past():
    async with demo.table() as table:
        await demo.open_the_fight(table)
        assert table.channel.last_message.created_at < datetime.now(UTC)
