"""The states that the rules allow, written apart from the code that keeps to them."""

from bot.engine.names import fold
from bot.engine.terms import Lasts, Response, Tier


def check_campaign(characters, rules):
    takers = {(each.turn_in, each.turn if each.extra else each.id) for each in characters if each.turn_in}
    turns = [channel for channel, _ in takers]  # A group of extras takes one turn.
    assert len(set(turns)) == len(turns), "two turns are open in one channel"
    names = [(fold(character.name), character.hidden) for character in characters]
    assert len(set(names)) == len(names), "two characters have one name"
    for character in characters:
        check_character(character, rules)


def check_character(character, rules):
    assert max(character.ratings.values()) <= rules.number("max_rating"), character
    assert not (character.hidden and character.player), character
    assert not (character.retired and character.turn_in), character
    assert all(0 < marks <= rules.boxes[box].size for box, marks in character.marks.items()), character
    lasting = sorted(box for box in character.marks if rules.boxes[box].lasting)
    assert sorted(held.box for held in character.conditions if held.box) == lasting, character
    assert len({held.id for held in character.conditions}) == len(character.conditions), character
    assert [held.tier for held in character.conditions if held.level] in ([], [Tier.MAJOR]), character
    minors = [fold(held.name) for held in character.conditions if held.tier is Tier.MINOR]
    assert len(set(minors)) == len(minors), f"a Minor is held twice: {minors}"
    for held in character.conditions:
        assert 0 <= held.level <= 3, held
        assert not held.track or 0 <= held.track.ticks < held.track.length <= rules.number("longest_track"), held
        assert (held.lasts is Lasts.TURNS) == (0 < held.turns_left <= held.turns), held
    for question in character.questions:
        assert not question.box or character.marked(question.box), question
        assert not question.condition or character.condition(question.condition), question
    assert all([q.ask for q in character.questions].count(response) <= 1 for response in Response), character
    assert character.actions >= 0, character
