"""Characters and dice for tests."""

import random
from collections import deque

from bot.engine import conditions, track
from bot.engine.sheet import Character
from bot.engine.terms import Approach, Box, Side
from bot.store.rulebook import standard_rules

RULES = standard_rules()


class LoadedDice:
    """Gives the faces that it was loaded with, then seeded random ones."""

    def __init__(self, *faces):
        self.faces = deque(faces)
        self.thrown = 0
        self._random = random.Random(7)

    def load(self, *faces):
        self.faces = deque(faces)

    def __call__(self, sides):
        self.thrown += 1
        return self.faces.popleft() if self.faces else self._random.randint(1, sides)


def mira(marks="", *held, **ratings):
    """Make a character from a track written as in the rules, such as "F4 G1 Exhausted", and some conditions."""
    given = {"force": 2, "finesse": 3} | ratings
    character = Character(1, "Mira", {approach: given.get(approach, 1) for approach in Approach}, player=10)
    for box, count in parse_marks(marks).items():
        character = track.set_by_hand(character, box, count, RULES).character
    for name in held:
        character = give(character, name)
    return character


def give(character, name, **terms):
    return conditions.give(character, name, conditions.Terms(**terms), RULES).character


def parse_marks(marks):
    counted = {"F": Box.FATIGUE, "G": Box.FOG}
    return dict(
        (counted[word[0]], int(word[1])) if word[1].isdigit() else (Box(word.lower()), 1) for word in marks.split()
    )


def threats(character):
    return tuple(sum(track.threat(character, side, RULES).values()) for side in Side)


def held(character, name):
    return next(condition for condition in character.conditions if condition.name == name)


def names(character):
    return [condition.name for condition in character.conditions]


def asks(character):
    return [question.ask for question in character.questions]
