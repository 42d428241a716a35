"""Law 2: what someone types acts only on what it names."""

import re
from dataclasses import replace

from bot.ui import controls as ids
from tests.laws import controls, knowing
from tests.laws.evening import Press, Typed

NOT_CONDITIONS = {
    *("fatigue", "fog", "stress", "wounded", "maimed", "panicked", "unstable"),
    *("controlled", "bound", "pinned", "fight", "flight", "freeze"),
}
COME_WITH_A_BOX = {"wound", "scar", "instability", "permanentmark"}
FOR_THE_CAST = {"gm scene end", "gm scene breather", "gm scene start"}


class NoGuess:
    def __init__(self, evening):
        self.evening = evening

    async def check(self, step):
        move = step.move
        if isinstance(move, Press) and move.label.startswith("Clear away"):
            self.check_cleared(step)
        if not isinstance(move, Typed) or move.command == "undo":
            return
        changed = {id_: pair for id_, pair in step.changed.items() if id_ in step.before.characters}
        targets = named(step)
        for id_, (old, new) in changed.items():
            assert is_swept_along(step, targets, old, new) or id_ in {each.id for each in targets}, (
                f"{old.name} was not named, and changed"
            )
            if "condition" in move.command:
                check_conditions(move, targets, old, new, step.before.rules)
        if move.command in ("clock tick", "clock remove", "clock edit"):
            check_clocks(step)

    def check_cleared(self, step):
        """Clear away is for the visible extras of one scene: the one whose end posted it, or on the screen this one."""
        control = ids.parse(controls.labels(step.move.copy.components)[step.move.label][0]["custom_id"])
        posted = next(each for each in self.evening.copies if each.message.id == step.move.copy.message.id)
        then = self.evening.steps[posted.step] if isinstance(control, ids.ClearAway) else step
        scene, cast = then.before.scene_in(then.channel), {each.id for each in then.before.cast(then.channel)}
        for id_ in step.before.characters.keys() - step.after.characters.keys():
            gone = step.before.characters[id_]
            belongs = gone.scene == scene.id if scene else id_ in cast
            could_be_picked = step.forms and step.before.scene_of(gone) in (None, scene)
            is_meant = (belongs or could_be_picked) and gone.extra and not gone.hidden
            is_meant = is_meant or (step.forms and gone.retired and not gone.player)  # The dead can be removed too.
            assert is_meant, f"{gone.name} is no visible extra of that scene, and was cleared away"


def is_swept_along(step, targets, old, new):
    """Tell whether the rules change someone who was not named, and only in the way that they say."""
    command = step.move.command
    if command == "campaign rules" and not step.after.rules.has_track:
        return replace(old, questions=new.questions, words=new.words) == new
    if old.offstage and command in ("gm npc", "character create", "character edit", "character import"):
        return plain(old.name) == plain(step.move.options.get("name", old.name))  # It comes back, or makes way.
    if command == "turn start":
        stored = (step.before.characters[each.id] for each in targets)
        fellow = old.extra and any(each.extra and group_of(each) == group_of(old) for each in stored)
        return fellow or (old.turn_in == step.channel and not new.turn_in)
    if command == "turn end":
        ended = {each.turn_in for each in targets} | (set() if "character" in step.move.options else {step.channel})
        return old.turn_in in ended and not new.turn_in
    if command == "gm scene start":
        return step.before.scene_in(step.channel) and old in step.before.cast(step.channel)
    foe = step.move.options.get("target")
    return foe and new.scene != old.scene and old in meant(foe, known_to(step.user, step.before), command)


def check_clocks(step):
    typed = step.move.options["name"]
    lists = [(step.before.clocks.values(), step.after.clocks.values())]
    lists += [(each.clocks, step.after.characters[id_].clocks) for id_, each in step.before.characters.items()]
    touched = [(each, old) for old, new in lists for each in old if each not in new]
    assert len(touched) <= 1, "several clocks changed"
    for clock, there in touched:
        beside = [each for each in there if knowing.knows(step.before, step.user, each)]
        exact = [each for each in beside if plain(each.name) == plain(typed)]
        fitting = exact or [each for each in beside if starts(typed, each.name)]
        is_meant = clock in fitting and {each.name for each in fitting} == {clock.name}
        assert is_meant, f"{typed!r} was taken for {clock.name}"


def group_of(character):
    return plain(re.sub(r"\s*\d+$", "", character.name)), character.hidden


def plain(name):
    return re.sub(r"[\s-]", "", name.lower())


def starts(typed, name):
    """Tell whether a word of the name starts this way, without cutting a number in two."""
    words = re.split(r"[\s-]", name.lower())
    whole_number = r"(?!\d)" if plain(typed)[-1:].isdigit() else ""
    start = " ?".join(map(re.escape, plain(typed))) + whole_number
    return any(re.match(start, " ".join(filter(None, words[at:]))) for at in range(len(words)))


def known_to(user, state):
    return [each for each in state.characters.values() if knowing.knows(state, user, each)]


def named(step):
    state, command = step.before, step.move.command
    if "character" in step.move.options:
        return listed(step.move, step.user, state, step.channel)
    if command == "gm notes":
        return []
    if command == "gm downtime":
        return list(state.characters.values())
    if command in FOR_THE_CAST:
        unplaced = [each for each in state.cast(None) if each.player]
        return unplaced if command == "gm scene start" else state.cast(step.channel)
    return [each for each in state.characters.values() if each is state.active.get(step.user)]


def listed(move, user, state, channel):
    """Give all whom a command's character option stands for."""
    stored, here = known_to(user, state), state.cast(None if move.command == "gm scene join" else channel)
    known = [replace(each, hidden=not knowing.shows_in(state, channel, each)) for each in stored]
    items = [item.strip() for item in move.options["character"].split(",")]
    if move.command == "gm reveal" and not any(grouped(item, known, here) for item in items):
        here = state.cast(None)  # They may have been made before the scene here started.
    return [
        each
        for item in items
        for each in grouped(item, known, here) or meant(item, known, move.command) or meant(item, stored, move.command)
    ]


def grouped(typed, known, here):
    here = {each.id for each in here}
    active = [each for each in known if not (each.retired or each.away or each.down)]
    if typed in ("party", "everyone"):
        return [each for each in active if each.player and (typed == "everyone" or each.id in here)]
    npcs, (word, _, name) = [each for each in active if each.id in here and not each.player], typed.partition(" ")
    if typed == "npcs":
        return [each for each in npcs if not each.hidden]
    wanted = (plain(name).removesuffix("s"), word == "hidden")
    return [each for each in npcs if word in ("all", "hidden") and group_of(each) == wanted]


def meant(typed, known, command):
    name, _, tag = typed.partition(" · ")
    takes_retired = command in ("character use", "character edit", "gm condition edit")
    found = [each for each in known if plain(each.name) == plain(name)] or [
        each for each in known if starts(name, each.name) and (takes_retired or not each.retired)
    ]
    found = [each for each in found if not tag or each.hidden == (tag == "hidden")]
    return found if len(found) == 1 else []


def check_conditions(move, targets, old, new, rules):
    verb, typed = move.command.split()[-1], move.options["name"].replace(" [secret]", "")
    catalogue = {plain(entry.name): entry.name for entry in rules.conditions}
    for name in {each.name for each in new.conditions} - {each.name for each in old.conditions}:
        assert plain(name) not in NOT_CONDITIONS - set(catalogue), f"{name} was made up anew"
        assert catalogue.get(plain(name), name) == name, f"{name} was made up anew"
    if verb in ("add", "condition"):
        known = plain(typed) in {*catalogue, *NOT_CONDITIONS, *COME_WITH_A_BOX}
        items = {plain(item) for item in typed.split(",")}
        for each in set(new.conditions) - set(old.conditions):
            completed = verb == "condition" and not known and starts(typed, each.name)
            assert completed or plain(each.name) in items, f"{typed!r} was taken for {each.name}"
        return
    held = [each for target in targets for each in target.conditions]
    exact = {*catalogue, *NOT_CONDITIONS, *COME_WITH_A_BOX, *(plain(each.name) for each in held)}
    touched = set(old.conditions) - set(new.conditions)
    if verb not in ("remove", "edit", "tick"):  # What it turns into may be held already, and changes too.
        touched = {each for each in touched if each.name not in {kept.name for kept in new.conditions}}
    for each in touched:
        assert any(
            plain(item) == plain(each.name) if plain(item) in exact else starts(item, f"{each.name} {each.note}")
            for item in typed.split(",")
        ), f"{typed!r} was taken for {old.name}'s {each.label()}"
