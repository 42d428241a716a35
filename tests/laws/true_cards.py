"""Law 7: every live card is true, in every copy that is still there and does not point to a newer one.

What a copy's buttons ask is also held against the sheets, since a fresh drawing could itself be wrong.
"""

import re
from dataclasses import replace
from functools import partial

from bot.engine.terms import Ask
from bot.keeper import follower
from bot.play.caller import nobody
from bot.play.state.records import CardKind, Key
from bot.store.copies import OLD_BOARD
from bot.ui import controls as ids
from tests.laws import controls, knowing

_GMS_PING = re.compile(r"^<@&?\d+>, (this is for you\.)?")
_RESULT = re.compile(r"(?:Dire|Botched|Messy|Good|Perfect): ")


class TrueCards:
    def __init__(self, evening):
        self.evening = evening
        self.cards = {}  # The card that each public message was posted as. The bot forgets some.

    async def check(self, step):
        self.cards |= step.after.copies
        for each in step.posted:
            unfollowed = each.owner is None and each.message.id not in self.cards
            assert not (unfollowed and controls.asking(each.components)), f"a card is not followed: {each.text!r}"
        server, messages = self.evening.server, self.evening.messages
        shown = [
            (Key.parse(card), messages[id_]) for id_, card in self.cards.items() if is_card(card, messages.get(id_))
        ]
        newest = {(self.cards[id_], messages[id_].channel_id): id_ for id_ in sorted(self.cards.keys() & messages)}
        assert {each.id for _, each in shown} == {id_ for (card, _), id_ in newest.items() if card != OLD_BOARD}, (
            "a channel's newest copy of a card, and no other, must show it"
        )
        for key, message in shown:
            check_asks_what_waits(key, message, step.after)
        await check_drawn_afresh(server.simulation.game, nobody(server.guild.id, step.after.id), shown)
        if any("is cleared away" in row.headline for row in step.logged if row.kind == "play"):
            self.check_results_stay(step)

    def check_results_stay(self, step):
        was = {each.message.id: each.text for earlier in self.evening.steps[: step.number] for each in earlier.drawn}
        for each in step.drawn:
            before = _RESULT.findall(was.get(each.message.id, "")) if each.message.id in self.cards else []
            assert len(_RESULT.findall(each.text)) >= len(before), f"Clear away took a roll off {each.text!r}"


async def check_copies(env, game):
    """Check each copy that the bot follows in a simulated Discord with one campaign, and count them."""
    query = "SELECT server_id, campaign_id, channel_id, message_id, card FROM copies, campaigns"
    rows = await game.database.read(lambda db: db.execute(query).fetchall())
    found = [(card, env.backend.messages[channel].get(id_)) for _, _, channel, id_, card in rows]
    shown = [(Key.parse(card), message) for card, message in found if is_card(card, message)]
    await check_drawn_afresh(game, nobody(*rows[0][:2]), shown)
    return len(shown)


def is_card(card, message):
    return message and card != OLD_BOARD and "discord.com/channels" not in message.content


async def check_drawn_afresh(game, caller, shown):
    def draw(keys, table):
        return {key: as_drawn(follower.draw_live_card(table, key)) for key in keys}

    for channel in {message.channel_id for _, message in shown}:
        here = [(key, message) for key, message in shown if message.channel_id == channel]
        fresh = await game.view(replace(caller, channel=channel), partial(draw, {key for key, _ in here}))
        for key, message in here:
            assert (shows := as_shown(message, fresh[key][0])) == fresh[key], (
                f"a copy of {key} shows\n{shows}\nand not\n{fresh[key]}"
            )


def as_shown(message, expected):
    """Read a message, less any ping for the GM, which is added as it is sent and is no part of the drawing."""
    content = message.content if message.content == expected else _GMS_PING.sub("", message.content, 1)
    return _parts(content, message.embeds, controls.found_in(message.components))


def check_asks_what_waits(key, message, state):
    in_play = [each for each in state.characters.values() if not each.hidden and not each.retired]
    on_it = [
        (each, q) for each in in_play for q in each.questions if state.keys[q.id] == key and knowing.is_open(each, q)
    ]
    waiting = [(q.id, q.step) for _, q in on_it]
    in_sight = [q for each, q in on_it if knowing.shows_in(state, message.channel_id, each)]
    asked = controls.asking(message.components)
    needs_buttons = in_sight and key.kind != Ask.FLIGHT  # Flight takes no answer.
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
    return _parts(card.text, embeds, controls.found_in(item.to_component_dict() for item in card.items or ()))


def _parts(content, embeds, items):
    return (
        (content or "").removeprefix("GM, "),
        [(each.get("title"), each.get("description"), each.get("footer")) for each in embeds],
        {
            ids.unstamped(each["custom_id"]): (each.get("label"), [o["label"] for o in each.get("options", [])])
            for each in items
        },
    )
