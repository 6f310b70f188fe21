"""The eye network on real faces, whose irises are moved by warping the photo."""

import cv2
import numpy as np
import pytest

from benchmarks.rooms.render import swayed
from classtide.faces.crops import Pyramid
from classtide.faces.networks import default_reader
from classtide.faces.still import find_faces, read_faces
from tests.support.london import portrait
from tests.support.scenes import play, strips


def with_eyes_turned(pixels, side):
    picture = Pyramid(pixels)
    [mesh] = find_faces(picture)
    ys, xs = np.indices(pixels.shape[:2], np.float32)
    shift = np.zeros_like(xs)
    for on_right in (False, True):
        points, iris = default_reader().eyes.landmarks(picture, mesh, on_right)
        width = abs(points[8] - points[0])
        across, down = (xs - iris.real) / width - 0.24 * side, (ys - iris.imag) / width
        shift += 0.24 * side * width * np.exp(-((across / 0.4) ** 4) - (down / 0.25) ** 4)
    return cv2.remap(pixels, xs - shift, ys, cv2.INTER_LINEAR)


@pytest.mark.parametrize(("number", "side"), [(0, 1), (0, -1), (1, 1), (3, -1)])
def test_eyes_that_turn_in_a_still_head_are_noticed(data, number, side):
    ahead = portrait(data, number)
    aside = with_eyes_turned(ahead, side)
    timeline = play(lambda t: swayed(aside if 4 <= t < 7 else ahead, t, 0), 9)
    assert strips(timeline) == ["....AAA.."]
    assert [row.gaze_deg * side > 19 for row in timeline.rows()] == [4 <= t < 7 for t in range(9)]


def test_the_gaze_is_not_read_in_the_dark(data):
    [lit], [dark] = (read_faces(portrait(data, 0) // times) for times in (1, 10))
    assert (abs(lit.gaze_deg) < 10, np.isnan(dark.gaze_deg)) == (True, True)
