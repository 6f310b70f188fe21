"""Nodding off, and what only looks like it."""

import pytest

from tests.support.cues import NAN, cues, judged

AWAKE, SHUT = cues(arch=0.16), cues(eye=0.08, arch=0.01)
SINKING, SUNK = cues(pitch=-11, eye=0.08, arch=0.01), cues(pitch=-30, eye=0.09, arch=0.01)
WRITING = cues(pitch=-28, eye=0.13, arch=0.03)


@pytest.mark.parametrize(
    ("lapse", "expected"),
    [
        ([(2, SHUT), (1, SINKING), (40, SUNK)], "Z" * 43),
        ([(2, SHUT), (1, SINKING), (20, None)], "Z" * 23),
        ([(2, SHUT), (1, SINKING), (200, None)], "Z" * 63),
        ([(4, SHUT), (20, None)], "ZZZZ"),
        ([(3, SHUT), (10, SUNK), (6, WRITING._replace(yaw_deg=20))], "Z" * 13 + "d" * 6),
        ([(3, SHUT), (10, SUNK), (6, cues(pitch=-30, arch=0.16))], "Z" * 13 + "d" * 6),
        ([(40, WRITING)], "d" * 40),
        ([(1, SINKING), (40, WRITING)], "d" * 41),
        ([(1, SHUT), (40, SINKING)], "." + "d" * 40),
        ([(2, SHUT), (40, SINKING)], "Z" * 42),
        ([(1, SHUT), (6, WRITING), (20, None)], "." + "d" * 6),
        ([(8, cues(eye=0.07, arch=0.01, mouth=0.25, width=0.68))], "." * 8),
        ([(8, cues(eye=NAN))], "." * 8),
    ],
    ids=[
        "the eyes shut and then the head sinks",
        "it sinks until the face is hidden",
        "a hidden sleeper may have left",
        "a level head that vanishes has left",
        "a sunken head that turns is awake",
        "so is one whose eyes open",
        "writing",
        "the eyes and the head go down together",
        "lids that look shut over a keyboard",
        "the eyes shut and then the head droops a little",
        "a blink before writing",
        "laughing with shut eyes",
        "eyes too small to read",
    ],
)
def test_what_counts_as_sleep(lapse, expected):
    assert judged((30, AWAKE), *lapse, (2, AWAKE))[30:-2] == expected
