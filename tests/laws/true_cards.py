"""Law 7: every live card is true. The two newest copies follow the state, and any other corrects itself at a press.

What a copy's buttons ask is also held against the sheets, since a fresh drawing could itself be wrong.
"""

from bot.dispatch import pages
from bot.engine.terms import Ask
from bot.play.caller import Caller
from bot.play.state.records import CardKind, Key
from bot.store.copies import OLD_BOARD
from bot.ui import controls as ids
from tests.laws import controls
from tests.laws.evening import Press


class TrueCards:
    def __init__(self, evening):
        self.evening = evening
        self.cards = {}  # The card that each public message was posted as. The bot forgets all but the newest.

    async def check(self, step):
        self.cards |= step.after.copies
        for each in step.posted:
            unfollowed = each.owner is None and each.message.id not in self.cards
            assert not (unfollowed and controls.asking(each.components)), f"a card is not followed: {each.text!r}"
        due = self.newest() | self.pressed(step)
        keys = {Key.parse(self.cards[id_]) for id_ in due}
        server = self.evening.server
        fresh = await server.simulation.game.view(
            Caller(action=0, at=0, server=server.guild.id, channel=0, parent=0, user=0, campaign=step.after.id),
            lambda table: {key: pages.live_card_of(table, key) for key in keys},
        )
        messages = self.evening.messages
        for id_ in due:
            key, message = Key.parse(self.cards[id_]), messages[id_]
            check_asks_what_waits(key, message, step.after)
            shows, should = self.as_shown(message), as_drawn(fresh[key])
            assert shows == should, f"a copy of {key} shows\n{shows}\nand not\n{should}"

    def newest(self):
        copies, messages = {}, self.evening.messages
        for id_, card in sorted(self.cards.items()):
            if id_ in messages and card != OLD_BOARD:
                copies.setdefault(card, []).append(id_)
        return {id_ for each in copies.values() for id_ in each[-2:]}

    def as_shown(self, message):
        """Read a message, less any ping for the GM, which is added as it is sent and is no part of the drawing."""
        content = message.content
        for id_ in self.evening.gm_ids:
            content = content.removeprefix(f"<@{id_}>, ").removeprefix(f"<@&{id_}>, ")
        return _parts(content.removesuffix("this is for you."), message.embeds, controls.found_in(message.components))

    def pressed(self, step):
        if not isinstance(step.move, Press) or step.move.copy.message.id not in self.cards:
            return set()
        control, _ = controls.labels(step.move.copy.components)[step.move.label]
        return {step.move.copy.message.id} if controls.asking([control]) else set()


def check_asks_what_waits(key, message, state):
    in_play = [each for each in state.characters.values() if not each.hidden and not each.retired]
    waiting = [(q.id, q.step) for each in in_play for q in each.questions if state.keys[q.id] == key]
    asked = controls.asking(message.components)
    needs_buttons = waiting and key.kind != Ask.FLIGHT  # Flight takes no answer.
    assert asked or not needs_buttons, f"{key} waits, and its card has no buttons: {message.content!r}"
    for control in asked:
        if isinstance(control, ids.Answer | ids.Describe):
            assert (control.question, control.step) in waiting, f"this no longer waits: {message.content!r}"
        elif isinstance(control, ids.ChasePress):
            assert key.id in state.chases, f"this Chase never was: {message.content!r}"
            assert not state.chases[key.id].ended, f"this Chase is over: {message.content!r}"
        elif isinstance(control, ids.CardPress):
            resting = key.kind is CardKind.DOWNTIME and any(
                each.actions and each.downtime == key.id for each in in_play
            )
            assert waiting or resting, f"nobody is left to answer {message.content!r}"


def as_drawn(card):
    embeds = [card.embed.to_dict()] if card.embed else []
    return _parts(card.text, embeds, [item.to_component_dict() for item in card.items or ()])


def _parts(content, embeds, items):
    return (
        (content or "").removeprefix("GM, "),
        [(each.get("title"), each.get("description"), each.get("footer")) for each in embeds],
        {
            ids.unstamped(each["custom_id"]): (each.get("label"), [o["label"] for o in each.get("options", [])])
            for each in items
        },
    )
