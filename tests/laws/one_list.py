"""Law 11: whatever a public card waits for is on the list, and nobody who has left play is waited for."""

import re

from bot.engine.terms import Ask
from bot.play import harm_offers
from bot.play.caller import Caller
from bot.play.state.records import Key, Shortlist
from bot.play.views import waiting
from bot.ui import controls as ids
from tests.laws import controls
from tests.laws.true_cards import is_card


class OneList:
    def __init__(self, evening):
        self.evening = evening

    async def check(self, step):
        state, messages = step.after, self.evening.messages
        out = {id_ for id_, each in state.characters.items() if each.down or each.retired}
        for each in map(state.characters.get, out):
            assert (each.turn, each.waiting(Ask.CALL)) == (0, None), f"{each.name} has left play, and is waited for"
        for chase in (each for each in state.chases.values() if not each.ended):
            assert out.isdisjoint(chase.runners), "someone who has left play is in a Chase"
        for offer in await self.view(self.evening.server.gm.id, step.channel, harm_offers.waiting):
            harmed = {offer.roller if offer.takes else 0, offer.target if offer.deals else 0} - {0, None}
            assert harmed <= state.characters.keys() - out, "harm is on offer to someone who has left play"
        for id_, card in state.copies.items():
            if is_card(card, message := messages.get(id_)):
                await self.check_card(Key.parse(card), message, state)

    async def check_card(self, key, message, state):
        if any(not isinstance(each, ids.JoinScene) for each in controls.asking(message.components)):
            addressed = re.match(r"(<@\d+> ?)*", message.content)[0]
            if (scene := state.scene_in(message.channel_id)) and scene.private:
                addressed = ""  # A player from outside its cast can press the card, but has no list of it.
            mob = {Key("offer", each.id) for each in await self.mob_of(key)}
            for user in {self.evening.server.gm.id, *map(int, re.findall(r"\d+", addressed))}:
                items = await self.view(user, message.channel_id, lambda table: waiting.items(table, Shortlist()))
                assert {key, *mob} & {item.key for item in items}, f"{message.content!r} waits, and is on no list"

    async def mob_of(self, key):
        offers = await self.view(self.evening.server.gm.id, 0, harm_offers.waiting) if key.kind == Ask.CALL else []
        return [each for each in offers if each.call == key.id]

    async def view(self, user, channel, view):
        server, is_gm = self.evening.server, user in self.evening.gm_ids
        caller = Caller(
            action=0,
            at=0,
            server=server.guild.id,
            channel=channel,
            parent=server.channel.id,
            user=user,
            has_gm_role=is_gm,
        )
        return await server.simulation.game.view(caller, view)
