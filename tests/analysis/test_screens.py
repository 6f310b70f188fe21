"""Who is granted a screen far to one side, when the layout changes."""

import pytest

from classtide.analysis.screens import with_far_screens

SEATS = {seat: [(0, 60)] if seat < 10 else [(60, 120)] for seat in (*range(8), *range(10, 18))}


@pytest.mark.parametrize(
    ("turned", "granted"),
    [
        ({0, 10}, {0, 10}),
        ({10}, {10}),
        (set(SEATS), set(SEATS)),
        (set(range(10, 16)), set()),
        ({0, *range(10, 16)}, {0}),
    ],
    ids=[
        "one learner under two numbers",
        "one who joins late",
        "everyone from the start",
        "a class that was lost before the change",
        "the same, with one far screen",
    ],
)
def test_a_lost_class_has_no_far_screens(turned, granted):
    assert with_far_screens(SEATS, turned, set(), []) == granted


@pytest.mark.parametrize(
    ("began_facing", "granted"), [({0, 1, 2, 3, 4, 5}, set()), ({0}, {0, 1, 2, 3, 4, 5})]
)
def test_nor_has_a_class_that_is_lost_in_its_first_seconds(began_facing, granted):
    assert with_far_screens(SEATS, set(range(6)), began_facing, []) == granted
