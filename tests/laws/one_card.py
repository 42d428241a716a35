"""Law 6: one event, one card. An action posts few messages, and pings only those who have to act."""

from collections import Counter

from bot.engine.terms import Ask
from bot.play.state.records import CardKind, Key
from bot.store.history import UNDOABLE
from tests.laws import controls, knowing
from tests.laws.evening import GMS, Press

MOST_BUTTONS = 10


class OneCard:
    def __init__(self, evening):
        self.gms = evening.gm_ids
        self.earlier = set()  # Earlier events' cards may be posted again, as when an undo brings their questions back.
        self.woken = set()  # The channels where a GM has been pinged, and has not acted since.

    async def check(self, step):
        public = [each for each in step.posted if each.owner is None]
        private = len(step.posted) - len(public)
        assert len(public) <= 3, f"{len(public)} public messages"
        assert private <= 2, f"{private} private messages"
        cards = {each.message.id: step.after.copies.get(each.message.id) for each in public}
        keys = {id_: Key.parse(card) for id_, card in cards.items() if card}
        assert len(set(keys.values())) == len(keys), "one card is posted twice"
        self.earlier.update(step.before.keys.values())
        opened = set(keys.values()) - self.earlier
        kinds = Counter((key.kind, key.for_gm) for key in opened)
        assert max(kinds.values(), default=1) == 1, f"one event has several cards of a kind: {kinds}"
        self.check_pings(step, public, keys)
        check_asked(step, public)
        for each in step.drawn:
            count = controls.buttons(each.components)
            assert count <= MOST_BUTTONS, f"{count} buttons on {each.text!r}"

    def check_pings(self, step, public, keys):
        by_gm = step.move.who in GMS
        gms = self.gms - (step.after.active.keys() - {step.user})  # One with a character is pinged as its player.
        for each in step.posted:
            assert not each.owner or not each.pinged, "a private message pings"
            assert not by_gm or not gms & set(each.pinged), "a GM's own action pings a GM"
            for id_ in each.pinged:
                assert each.message.content.count(f"{id_}>") == 1, "a message mentions someone twice"
        if by_gm and step.logged:
            self.woken.discard(step.channel)
        for each in public:
            key = keys.get(each.message.id)
            if gms & set(each.pinged) and not (key and (key.for_gm or key.kind is CardKind.CHASE)):  # A dead heat.
                assert step.channel not in self.woken, "a GM who stepped away is pinged again before they have acted"
                self.woken.add(step.channel)


def check_asked(step, public):
    """An edit notifies nobody, so a new question for a player comes with a ping."""
    redone = isinstance(step.move, Press) and step.move.label == "Redo"
    if redone or not step.logged or step.logged[0].kind not in UNDOABLE or "More is waiting" in step.text:
        return
    pinged = {id_ for each in public for id_ in each.pinged}
    for id_, new in step.after.characters.items():
        old = step.before.characters.get(id_)
        known = {question.id for question in old.questions} if old else set()
        for question in new.questions:
            is_asked = question.id not in known and question.ask is not Ask.FLIGHT  # Flight takes no answer.
            is_asked &= knowing.is_open(new, question) and may_be_pinged(step, new)
            if is_asked and new.player and not step.after.keys[question.id].for_gm:
                assert new.player in pinged, f"{new.name} has a new {question.ask}, and their player is not pinged"


def may_be_pinged(step, character):
    """No GM is for a GM's action, and in a private scene or thread only those who have played there are."""
    if step.move.who in GMS and character.player in step.after.gms:
        return False
    here = [each for each in step.after.every_scene.values() if each.is_open and each.channel == step.channel]
    guarded = [each for each in here if each.in_private_thread or (each.private and each.name)]
    return all((each.id, character.player) in step.after.witnesses for each in guarded)
