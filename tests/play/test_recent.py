import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.play import campaigns, characters, recent, servers
from bot.play.errors import StaleError
from tests.direct import ANA, GM


async def names(direct, **caller):
    table = await direct.game.look(replace(direct.caller(GM), **caller))
    return sorted(character.name for character in table.characters.values())


async def test_only_the_servers_that_played_last_are_shown_without_a_read(direct, monkeypatch):
    monkeypatch.setattr(recent, "SERVERS", 2)
    for server in (1, 2, 1, 3):
        await direct.act(GM, characters.create_npcs, "Bandit", 2, {}, hidden=False, server=server)
    reads, read = [], direct.game.database.read
    monkeypatch.setattr(direct.game.database, "read", lambda work: reads.append(work) or read(work))
    assert (len(await names(direct, server=1)), len(await names(direct, server=3)), len(reads)) == (4, 2, 0)
    assert (len(await names(direct, server=2)), len(reads)) == (2, 1)


async def test_a_write_whose_caller_is_cancelled_is_not_hidden_by_the_one_before(direct):
    first, second = (asyncio.create_task(direct.act(ANA, characters.create, name, {})) for name in ("Mira", "Wren"))
    await asyncio.sleep(0)
    second.cancel()
    await first
    await direct.game.database.write(lambda db: None)
    assert await names(direct) == ["Mira", "Wren"]


async def test_one_campaign_never_stands_in_for_another(direct):
    await direct.act(ANA, characters.create, "Mira", {})
    await direct.act(GM, campaigns.create, "The North")
    main = (await direct.act(GM, campaigns.use, "The North")).campaign
    assert await names(direct) == []
    await direct.act(ANA, characters.create, "Wren", {})
    assert await names(direct) == ["Wren"]
    assert await names(direct, parent=6) == await names(direct, campaign=main) == ["Mira"]


async def test_a_deleted_campaign_is_not_remembered(direct):
    await direct.act(ANA, characters.create, "Mira", {})
    deleted = (await direct.act(GM, campaigns.delete)).campaign
    assert await names(direct) == []
    with pytest.raises(StaleError):
        await names(direct, campaign=deleted)


async def test_an_erased_server_is_not_remembered(direct):
    now = datetime(2027, 1, 1, tzinfo=UTC)
    await direct.act(ANA, characters.create, "Mira", {})
    await servers.left(direct.game, 1, now)
    await servers.sweep(direct.game, [], now + timedelta(days=30))
    assert await names(direct) == []
