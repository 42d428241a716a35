"""Calls use cases without Discord."""

import itertools

from bot.play import story
from bot.play.caller import Caller
from bot.play.state.subjects import BESTIARY, CAMPAIGN_NOTES, CHARACTER

GM, ANA, BEN = 1, 2, 3


async def look(game, caller):
    """Return a caller's table with every character read, for use after the read has ended."""

    def whole(table):
        for kind in (CHARACTER, BESTIARY, CAMPAIGN_NOTES):
            table.subjects(kind).read_all()
        story.preload(table)
        return table

    return await game.view(caller, whole)


class Direct:
    def __init__(self, game):
        self.game = game
        self._actions = itertools.count(1)

    def caller(self, user, server=1):
        return Caller(
            action=next(self._actions), at=0, server=server, channel=5, parent=5, user=user, has_gm_role=user == GM
        )

    async def act(self, user, use_case, *args, server=1, **options):
        return await self.game.act(self.caller(user, server), lambda table: use_case(table, *args, **options))

    async def look(self, user=GM, server=1):
        return await look(self.game, self.caller(user, server))

    async def character(self, name):
        return next(character for character in (await self.look()).characters.values() if character.name == name)
