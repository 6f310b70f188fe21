"""What is learned as usual for a learner: where their screen is, and how open their eyes are."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.cues import cues, judged

SIDES = st.sampled_from([-1, 1])


def test_a_camera_beside_the_screen():
    letters = judged((40, cues(yaw=30)), (10, cues(yaw=45)), (5, cues(yaw=-20)), (5, cues(yaw=85)))
    assert letters == "." * 50 + "A" * 10


def test_with_the_camera_to_one_side_the_whole_screen_and_the_camera_are_engaged():
    spells = [(40, cues(yaw=28)), (10, cues(yaw=16)), (10, cues(yaw=58)), (4, cues(yaw=-10))]
    assert judged(*spells, (10, cues(yaw=-30))) == "." * 64 + "A" * 10


@given(st.integers(70, 600), st.floats(38, 57), SIDES)
def test_a_screen_far_to_one_side_is_found(samples, yaw, side):
    letters = judged((samples, cues(yaw=side * yaw)), (6, cues(yaw=-side * 25)), (4, cues(yaw=side * yaw)))
    assert letters == "." * samples + "A" * 6 + "...."


@given(st.integers(70, 600), st.floats(59, 90), SIDES)
def test_a_learner_in_profile_all_lesson_is_not_judged(samples, yaw, side):
    assert judged((samples, cues(yaw=side * yaw))) == "_" * samples


@given(st.integers(32, 60), st.integers(20, 1200), st.floats(43, 90), SIDES)
def test_a_learner_who_turns_away_for_good_has_no_screen_there(facing, away, yaw, side):
    assert judged((facing, cues()), (away, cues(yaw=side * yaw))) == "." * facing + "A" * away


def test_a_far_screen_allows_for_looks_toward_the_camera():
    assert set(judged(*[(45, cues(yaw=50)), (15, cues())] * 3)) == {"."}


def test_two_long_lapses_in_a_short_lesson_are_no_screen():
    assert judged((10, cues()), (70, cues(yaw=50)), (40, cues())) == "." * 10 + "A" * 70 + "." * 40


def test_a_learner_who_moves_to_a_second_screen_and_looks_back_now_and_then_is_not_accused():
    assert set(judged((60, cues()), *[(110, cues(yaw=50)), (6, cues())] * 6)) == {"."}


@given(st.floats(0.13, 0.2), st.floats(0.08, 0.12))
def test_narrow_eyes_are_open_eyes_and_can_still_shut(openness, arch):
    awake, asleep = cues(eye=openness, arch=arch), cues(eye=0.07, arch=0.01)
    assert judged((40, awake), (4, asleep)) == "." * 40 + "ZZZZ"


@given(st.floats(0.15, 0.19), st.integers(4, 600))
def test_shut_eyes_behind_glasses_are_found_although_they_read_as_high_as_narrow_ones(openness, samples):
    awake, asleep = cues(eye=0.33, arch=0.17), cues(eye=openness, arch=0.04)
    assert judged((10, awake), (samples, asleep)) == "." * 10 + "Z" * samples


def test_lowered_lids_that_were_never_seen_open_accuse_nobody():
    assert judged((40, cues(pitch=-8, eye=0.16, arch=0.03))) == "." * 40
