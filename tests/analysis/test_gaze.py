"""Direction, by the head and the eyes together."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.cues import NAN, cues, judged

AHEAD = cues(gaze=0)


@pytest.mark.parametrize(
    ("lapse", "expected"),
    [
        ([(4, cues(gaze=28))], "AAAA"),
        ([(4, cues(gaze=-28))], "AAAA"),
        ([(2, cues(gaze=28))], ".."),
        ([(2, cues(gaze=28)), (2, cues(gaze=-28))], "...."),
        ([(4, cues(yaw=42, gaze=10))], "...."),
        ([(4, cues(yaw=42, gaze=50))], "AAAA"),
        ([(4, cues(yaw=42, gaze=NAN))], "AAAA"),
        ([(4, cues(yaw=24, gaze=30))], "...."),
    ],
    ids=[
        "eyes held right",
        "eyes held left",
        "a glance",
        "a glance each way",
        "a turned head with eyes on the screen",
        "a turned head and eyes",
        "a turned head with eyes too small to read",
        "a head toward the screen's edge",
    ],
)
def test_what_counts_as_looking_away(lapse, expected):
    assert judged((30, AHEAD), *lapse, (2, AHEAD))[30:-2] == expected


@given(st.floats(10, 27), st.floats(2, 12))
def test_reading_across_a_wide_screen_is_engaged(edge_deg, line_s):
    gazes = edge_deg * (2 * (np.arange(200) / 2 / line_s % 1) - 1)
    assert set(judged(*[(1, cues(yaw=gaze / 4, gaze=gaze)) for gaze in gazes])) == {"."}


@given(st.floats(-17, 17))
def test_eyes_that_always_read_to_one_side_are_on_the_screen(usual_deg):
    held = cues(gaze=usual_deg + np.copysign(28, usual_deg))
    assert judged((60, cues(gaze=usual_deg)), (6, held)) == "." * 60 + "A" * 6


def test_a_head_that_sweeps_a_wide_screen_widens_it_for_the_eyes():
    assert set(judged((50, AHEAD), (10, cues(yaw=18, gaze=14)), (8, cues(gaze=-28)))) == {"."}
