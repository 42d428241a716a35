import pytest

from bot.engine.audience import GMS, PUBLIC, Audience


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [
        (PUBLIC, PUBLIC, PUBLIC),
        (PUBLIC, GMS, GMS),
        (PUBLIC, Audience.of(1), Audience.of(1)),
        (GMS, Audience.of(1), GMS),
        (Audience.of(1), Audience.of(2), GMS),
        (Audience.of(1, 2), Audience.of(2, 3), Audience.of(2)),
    ],
)
def test_two_audiences_together_are_those_who_are_in_both(one, other, both):
    assert one & other == other & one == both


def test_only_everyone_is_public():
    assert [each.is_public for each in (PUBLIC, GMS, Audience.of(1))] == [True, False, False]


def test_only_a_secret_is_tagged():
    assert PUBLIC.tag() == []
    assert GMS.tag() == ["hidden"]
    assert Audience.of(1).tag("private") == ["private"]
