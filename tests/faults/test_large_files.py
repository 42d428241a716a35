"""Exports that Discord will not take, against the real process."""

from benchmarks import loopback, processes, seed
from benchmarks.payloads import GM


async def test_a_file_that_discord_refuses_gives_way_to_a_reply_that_names_the_backup(tmp_path, monkeypatch):
    monkeypatch.setattr(loopback, "FILE_BYTES", 10)
    await seed.seed(tmp_path / "harmtrack.db", 1)
    async with loopback.serve(1) as discord, processes.running(discord, tmp_path) as bot:
        [server] = discord.servers
        for seat, command in [(1, "character export"), (GM, "campaign export"), (GM, "campaign delete")]:
            reply = await discord.ask(server.command(seat, command), "harmtrack backup")
            assert (reply.private, reply.messages[0]["attachments"]) == (True, [])
        assert "Delete for good" in str(reply.messages[0])
        assert "Traceback" not in bot.output
