"""Law 2: what someone types acts only on what it names."""

import re

from tests.laws.evening import GMS, Typed

NOT_CONDITIONS = {
    *("fatigue", "fog", "stress", "wounded", "maimed", "panicked", "unstable"),
    *("controlled", "bound", "pinned", "fight", "flight", "freeze"),
}
COME_WITH_A_BOX = {"wound", "scar", "instability", "permanentmark"}
FOR_EVERYONE = {"gm scene end", "gm scene breather", "gm downtime", "turn end"}


class NoGuess:
    async def check(self, step):
        move = step.move
        if not isinstance(move, Typed) or move.command == "undo":
            return
        changed = {id_: pair for id_, pair in step.changed.items() if id_ in step.before.characters}
        targets = named(step)
        for id_, (old, new) in changed.items():
            turn_ended = move.command == "turn start" and old.turn_in and not new.turn_in
            assert turn_ended or id_ in {each.id for each in targets}, f"{old.name} was not named, and changed"
            if "condition" in move.command:
                check_conditions(move, targets, old, new, step.before.rules)


def plain(name):
    return re.sub(r"[\s-]", "", name.lower())


def starts(typed, name):
    """Tell whether a word of the name starts this way, without cutting a number in two."""
    words = re.split(r"[\s-]", name.lower())
    whole_number = r"(?!\d)" if plain(typed)[-1:].isdigit() else ""
    return any(re.match(re.escape(plain(typed)) + whole_number, "".join(words[at:])) for at in range(len(words)))


def named(step):
    known = [each for each in step.before.characters.values() if step.move.who in GMS or not each.hidden]
    typed = step.move.options.get("character")
    if typed is None:
        own = [each for each in known if each is step.before.active.get(step.user)]
        return known if step.move.command in FOR_EVERYONE else own
    return [each for item in typed.split(",") for each in meant(item.strip(), known, step.move.command)]


def meant(typed, known, command):
    name, _, tag = typed.partition(" · ")
    if name == "party":
        return [each for each in known if each.player and not each.retired]
    takes_retired = command in ("character use", "character edit")
    found = [each for each in known if plain(each.name) == plain(name)] or [
        each for each in known if starts(name, each.name) and (takes_retired or not each.retired)
    ]
    found = [each for each in found if not tag or each.hidden == (tag == "hidden")]
    return found if len(found) == 1 else []


def check_conditions(move, targets, old, new, rules):
    verb, typed = move.command.split()[-1], move.options["name"]
    catalogue = {plain(entry.name): entry.name for entry in rules.conditions}
    for name in {each.name for each in new.conditions} - {each.name for each in old.conditions}:
        assert plain(name) not in NOT_CONDITIONS - set(catalogue), f"{name} was made up anew"
        assert catalogue.get(plain(name), name) == name, f"{name} was made up anew"
    if verb in ("add", "condition"):
        known = plain(typed) in {*catalogue, *NOT_CONDITIONS, *COME_WITH_A_BOX}
        for each in set(new.conditions) - set(old.conditions):
            completed = verb == "condition" and not known and starts(typed, each.name)
            assert completed or plain(each.name) == plain(typed), f"{typed!r} was taken for {each.name}"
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
