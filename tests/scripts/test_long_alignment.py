import pytest

from ecs_tiles.scripts import alignment
from ecs_tiles.scripts.alignment import place_in
from ecs_tiles.steps import Signal, Wait

SAME = (Wait(1),) * 5000
BEAT = (Wait(1), Signal("beat"), Wait(2)) * 2000
DISTINCT = tuple(Signal(str(number)) for number in range(5000))
OTHER = (Signal("other"),)


@pytest.fixture(autouse=True)
def no_long_diff(monkeypatch):
    def matcher(junk, old, new, real=alignment.SequenceMatcher, **options):
        assert max(len(old), len(new)) <= 200
        return real(junk, old, new, **options)

    monkeypatch.setattr(alignment, "SequenceMatcher", matcher)


@pytest.mark.parametrize("old", [SAME, BEAT, DISTINCT], ids=["same", "beat", "distinct"])
@pytest.mark.parametrize("index", [0, 30, 2501, 4990])
def test_a_long_script_goes_on_from_its_step(old, index):
    assert place_in(old + OTHER * 300, old, index) == (index, True)
    assert place_in(OTHER * 300 + old, old, index) == (index + 300, True)
    assert place_in(old[:index] + OTHER + old[index:], old, index) == (index + 1, True)


def test_edits_at_both_ends_are_bridged_by_a_step_that_is_unique():
    assert place_in(OTHER * 900 + DISTINCT[:-1], DISTINCT, 700) == (1600, True)
    old = (*SAME, Signal("half"), *SAME)
    assert place_in(OTHER * 900 + old + OTHER, old, 7000) == (7900, True)


def test_with_nothing_to_go_by_it_stays_about_as_far_on_and_keeps_the_beat():
    place, is_version = place_in(OTHER * 2 + BEAT + OTHER * 2, BEAT, 3001)
    assert is_version
    assert abs(place - 3003) <= 3
    assert BEAT[place - 2] == Signal("beat")


def test_steps_that_have_all_changed_are_matched_by_kind():
    assert place_in((Wait(2),) * 5000, SAME, 1234) == (1234, True)


def test_a_long_script_that_is_cut_short_ends():
    assert place_in(DISTINCT[:100], DISTINCT, 4000) == (100, False)
    assert place_in((), SAME, 4000) == (0, False)
