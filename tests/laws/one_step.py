"""Law 3: undo goes back one step and Redo forward one, to a state that the rules allow, and nothing deleted returns.

The history is trusted only for which actions stand. What each did is taken from the sheets, and kept on a stack.
"""

from dataclasses import dataclass, replace

from bot.engine import words
from bot.store.history import UNDOABLE, Kind
from tests.allowed import check_campaign
from tests.laws import knowing
from tests.laws.evening import Press, Step, Typed


@dataclass(frozen=True)
class Done:
    id: int
    step: Step
    changes: dict


class OneStep:
    def __init__(self):
        self.stack = []
        self.latest = []  # A user and an action, for each that they did or redid.
        self.undos = {}  # What each undo took, by the number of its step.
        self.deleted = set()

    async def check(self, step):
        check_campaign([told_apart(step.after, each) for each in step.after.characters.values()], step.after.rules)
        check_places(step.after)
        check_recaps(step.after)
        assert not self.deleted & step.after.characters.keys(), "someone who was deleted is back"
        was, now = step.before.standing, step.after.standing
        kind = step.logged[0].kind if step.logged else None
        if isinstance(step.move, Press) and step.move.label == "Redo":
            self.check_redo(step, now - was)
        elif kind is Kind.UNDO:
            self.check_undo(step, [each for each in self.stack if each.id in was - now])
        elif kind in UNDOABLE:
            old, new = pieces(step.before), pieces(step.after)
            changes = {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}
            self.stack.append(Done(step.logged[0].action, step, changes))
            self.latest.append((step.user, step.logged[0].action))
        elif step.changed and getattr(step.move, "label", "") != "The whole table plays here":
            self.check_deletion(step)
        self.stack = [each for each in self.stack if each.id in now]
        self.latest = [(user, action) for user, action in self.latest if action in now]

    def check_undo(self, step, taken):
        assert taken, "an undo took nothing back"
        expected = pieces(step.before)
        for each in reversed(taken):
            for subject, (old, new) in each.changes.items():
                assert expected.get(subject) == new, f"step {each.step.number} was undone from under a later one"
                expected[subject] = old
        assert present(expected) == pieces(step.after), "this is not the state before what was undone"
        if isinstance(step.move, Typed):
            first, *others = taken
            typed = [each.step.number for each in others if each.step.move.command not in (None, "roll")]
            assert not typed, f"steps {typed} went too, and are not answers"
            if "character" not in step.move.options:
                last = [action for user, action in self.latest if user == step.user][-1]
                assert first.id == last, f"step {first.step.number} was not their last"
        self.undos[step.number] = step, taken

    def check_redo(self, step, returned):
        undo, taken = self.undos.get(step.move.copy.step, (None, []))
        if not returned:
            assert not step.changed, "a Redo that was refused changed something"
            at_once = undo and (undo.number + 1, undo.user) == (step.number, step.user)
            assert not at_once, "Redo was refused straight after its undo"
            return
        assert returned == {each.id for each in taken}, "Redo brought back other actions than its undo took"
        expected = pieces(step.before)
        for each in taken:
            for subject, (old, new) in each.changes.items():
                assert expected.get(subject) == old, f"step {each.step.number} was redone over a later one"
                expected[subject] = new
        assert present(expected) == pieces(step.after), "this is not the state before the undo"
        self.stack += taken
        self.latest += [*((each.step.user, each.id) for each in taken), (step.user, taken[0].id)]
        del self.undos[undo.number]

    def check_deletion(self, step):
        for id_, (old, new) in step.changed.items():
            if old is None and new.offstage:  # It stands in for a player's character in the story.
                continue
            emptied = id_ in step.after.chases and new.ended and step.after.characters.keys().isdisjoint(new.runners)
            assert new is None or emptied, "something changed that cannot be undone"
        self.deleted |= {id_ for id_, (old, _) in step.changed.items() if old}
        for each in self.stack:
            for key in [key for key in each.changes if key[0] in step.changed]:
                del each.changes[key]


def pieces(state):
    """Split each sheet in three, since a player's undo may pass a GM's later notes and secret conditions."""
    found = {(id_, "rest"): subject for id_, subject in state.subjects.items()}
    for id_, sheet in state.characters.items():
        held = tuple(each for each in sheet.conditions if each.is_secret)
        asked = tuple(each for each in sheet.questions if each.condition in {one.id for one in held})
        rest = replace(
            sheet,
            conditions=tuple(each for each in sheet.conditions if each not in held),
            questions=tuple(each for each in sheet.questions if each not in asked),
            notes="",
            last_secret_lost=0,
        )
        typed_in = {pair for pair in sheet.words if pair[0] in words.texts_in((held, asked))}
        found[id_, "secrets"] = held, asked, typed_in, sheet.last_secret_lost
        found[id_, "notes"], found[id_, "rest"] = sheet.notes, words.pruned(rest)
    return found


def told_apart(state, thing):
    """Name apart whatever may share a name with something better known, since a secret is no bar to that."""
    if thing.hidden or knowing.is_private(state, thing.made_in):
        thing = replace(thing, name=f"{thing.name} of {0 if thing.hidden else thing.made_in}")
    if thing.id not in state.characters:
        return thing
    return replace(thing, conditions=tuple(replace(each, name=each.name + each.secret) for each in thing.conditions))


def check_places(state):
    chases = [each for each in state.chases.values() if not each.ended]
    for what, things in {
        "scenes in one channel": [each.channel for each in state.scenes.values() if each.is_open],
        "Chases in one channel": [each.channel for each in chases],
        "places in Chases for one runner": [id_ for each in chases for id_ in each.runners],
        "clocks of one name": [told_apart(state, each).name for each in state.clocks.values()],
    }.items():
        assert len(set(things)) == len(things), f"there are two {what}"
    for chase in chases:
        runners = [state.characters[id_] for id_ in chase.runners if id_ in state.characters]
        assert runners, "a Chase has no runner"
        assert not [each.name for each in runners if each.hidden or each.retired], "a runner cannot run"
        assert 0 <= min(chase.ours, chase.theirs) <= max(chase.ours, chase.theirs) <= chase.length, chase
    for each in state.characters.values():
        assert all(0 <= clock.ticks <= clock.size for clock in each.clocks), each
        if each.extra:
            assert 0 <= each.extra.marked <= each.extra.boxes, each
            assert (each.marks, each.player) == ({}, None), each


def check_recaps(state):
    ended = {id_ for id_, each in state.scenes.items() if not each.is_open}
    assert state.recaps.keys() & state.scenes.keys() == ended, "each ended scene has one recap"
    told = sorted(chase.id for each in state.recaps.values() for chase in each.chases)
    assert told == sorted(id_ for id_, each in state.chases.items() if each.recapped), "each Chase is told once"


def present(subjects):
    return {key: subject for key, subject in subjects.items() if subject is not None}
