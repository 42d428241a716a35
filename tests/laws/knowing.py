"""Who may know what, written apart from the viewer that keeps to it."""

from dataclasses import replace

from bot.engine import words
from bot.engine.terms import Ask, Secret, Tier


def is_private(state, scene):
    return state.every_scene[scene].private if scene in state.every_scene else scene < 0 or scene in state.undone_scenes


def is_secret(state, thing):
    """Tell whether an NPC or a clock is hidden, or was made in a private scene."""
    return thing.hidden or is_private(state, thing.made_in)


def knows_scene(state, user, scene):
    return (
        user in state.gms or not is_private(state, scene) or (scene, user) in state.witnesses or scene == -(user or 0)
    )


def knows(state, user, thing):
    return user in state.gms or (not thing.hidden and knows_scene(state, user, thing.made_in))


def shows_in(state, channel, thing):
    """Tell whether a channel's public replies show an NPC or a clock."""
    scene = state.every_scene.get(thing.made_in)
    is_here = scene and scene.channel == channel and (scene.is_open or scene.secluded)
    return not thing.hidden and (not is_private(state, thing.made_in) or bool(is_here))


def is_open(character, question):
    """Tell whether a question is asked in front of its scene."""
    if character.veiled and question.ask not in (Ask.CALL, Ask.RESIST, Ask.REMINDER):
        return False
    return not question.condition or _knows_condition(None, character, character.condition(question.condition))


def sheet_for(state, user, character):
    """Take from a sheet what someone may not know. A veiled NPC's numbers are left blank."""
    if user in state.gms:
        return character
    if user != character.player:
        character = words.without(character, [text for text, at in character.words if not knows_scene(state, user, at)])
    held = tuple(each for each in character.conditions if _knows_condition(user, character, each))
    asked = (q for q in character.questions if is_open(character, q) or q.condition in {each.id for each in held})
    blank = {"ratings": {}, "marks": {}, "extra": None} if character.veiled else {}
    return replace(
        character,
        conditions=held,
        ignored=tuple(each for each in character.ignored if _knows_condition(user, character, each)),
        questions=tuple(each for each in asked if knows_scene(state, user, each.scene)),
        clocks=tuple(each for each in character.clocks if knows(state, user, each)),
        notes="",
        player_notes=character.player_notes if user == character.player else "",
        **blank,
    )


def _knows_condition(user, character, held):
    if held.secret is Secret.NO:
        return not (character.veiled and (held.box or held.tier is Tier.PERMANENT))
    return held.secret is Secret.PLAYER and user is not None and user == character.player
