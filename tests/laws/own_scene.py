"""Law 9: a scene's business stays in its scene. Only a GM who names someone, or is asked and agrees, reaches across."""

from collections import defaultdict
from dataclasses import replace

from bot.store.history import Kind
from bot.ui import controls as ids
from tests.laws import controls
from tests.laws.evening import GMS, Press, Typed
from tests.laws.no_guess import listed

AGREEING = (ids.UndoThrough, ids.ReachAcross, ids.ApplyRules, ids.JoinScene, ids.SwitchScene, ids.EditStory)
FOR_EVERY_SCENE = ("gm downtime", "campaign rules")
ENDING = ("gm scene end", "gm scene start")
NO_SCENES_BUSINESS = ("character edit", "character use")


class OwnScene:
    def __init__(self):
        self.reached = defaultdict(set)  # By channel, the scenes that a GM has reached from it.

    async def check(self, step):
        check_screen(step)
        if any(row.kind is Kind.SETUP for row in step.logged) or step.before.house != step.after.house:
            return
        touched, reached = scenes_touched(step), self.reached[step.channel]
        if has_leave(step) or is_an_edit(step) or is_attendance(step):
            reached |= touched | scenes_aimed_at(step)
        elif isinstance(step.move, Press) or step.move.command in ("undo", "pending"):
            touched -= reached  # What a GM posted here can be answered here, and taken back.
            assert not touched, f"a press, a list or an undo reached {touched}"
        else:
            assert not touched, f"a command reached {touched}"


def is_an_edit(step):
    return step.move.command in NO_SCENES_BUSINESS or any(form["title"].startswith("Edit: ") for form in step.forms)


def pressed(move):
    return ids.parse(controls.labels(move.copy.components)[move.label][0]["custom_id"])


def is_attendance(step):
    """Tell whether a step only said who is away, which is about a player and no scene's business."""
    return step.logged and all(row.headline.endswith((" is away", " is back")) for row in step.logged)


def has_leave(step):
    move = step.move
    if move.who not in GMS:
        return False
    if isinstance(move, Typed):
        return move.command in FOR_EVERY_SCENE or bool({"character", "target"} & move.options.keys())
    control = pressed(move)
    return isinstance(control, AGREEING) or (isinstance(control, ids.Screen) and control.task in ("scene", "privacy"))


def other_scenes(step):
    scenes = (each for state in (step.before, step.after) for each in state.scenes.values())
    return {each.id: each for each in scenes if each.is_open and each.channel != step.channel}


def scenes_touched(step):
    """Find the other scenes that a step changed, or posted a question of."""
    before, after, others = step.before, step.after, other_scenes(step)
    posted = {after.copies.get(each.message.id) for each in step.posted}
    asked = {
        id_ for id_, each in after.characters.items() if any(str(after.keys[q.id]) in posted for q in each.questions)
    }
    changed = {*step.changed, *(row.subject_id for row in step.logged), *(() if step.logged else asked)}
    characters = [
        each for state in (before, after) for id_, each in state.characters.items() if id_ in changed - visitors(step)
    ]
    chases = [each for state in (before, after) for id_, each in state.chases.items() if id_ in step.changed]
    chases = [each for each in chases if not each.ended]
    # A scene's end, or leaving play, ends a place in any Chase, wherever a GM had them run.
    staying = {id_ for id_, each in after.characters.items() if not (each.down or each.retired)}
    ours = {each.id for each in before.cast(step.channel)} - (set() if step.move.command in ENDING else staying)
    lost = {each.id for each in chases if ours & {*each.runners}}
    chases = [each for each in chases if each.id not in lost]
    places = {each.scene for each in characters if not each.retired} | step.changed.keys()
    return {
        (id_, scene.name)
        for id_, scene in others.items()
        if id_ in places or any(each.channel == scene.channel for each in chases)
    }


def scenes_aimed_at(step):
    """Find the other scene of a Clash's target, whom the roll itself may leave unchanged."""
    if not (isinstance(step.move, Typed) and "target" in step.move.options and step.logged):
        return set()
    aimed = replace(step.move, options={"character": step.move.options["target"]})
    places = {each.scene for each in listed(aimed, step.user, step.before, step.channel)}
    return {(id_, scene.name) for id_, scene in other_scenes(step).items() if id_ in places}


def visitors(step):
    """Find those whom a GM had given a turn here, or a place in the Chase here."""
    chases = (each for each in step.before.chases.values() if each.channel == step.channel and not each.ended)
    taking_turn = {id_ for id_, each in step.before.characters.items() if each.turn_in == step.channel}
    return taking_turn.union(*(each.runners for each in chases))


def check_screen(step):
    if step.move.command != "gm screen" or step.move.who not in GMS or "Next" in step.reply.labels:
        return
    others, screen = other_scenes(step), step.reply[0].text
    here = {each.name for each in step.after.characters.values() if each.scene not in others}
    shown = {line[2:].partition(" · ")[0] for line in screen.splitlines() if line.startswith("- ")}
    elsewhere = {each.name for each in step.after.characters.values()} - here
    assert not shown & elsewhere, f"the screen shows {shown & elsewhere}, of another scene"
    for scene in others.values():
        assert f"<#{scene.channel}>" in screen, f"the screen has no link to {scene.name}"
