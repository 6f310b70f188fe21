"""Small pictures: the faces that can be read are, and the rest get a remedy."""

import cv2
import numpy as np
import pytest

import classtide
from classtide import Frame, State
from classtide.analysis.photos import analyze_picture
from classtide.report.summary import summarise_photos
from classtide.report.verdict import summarise
from tests.support.scenes import gallery, play


def webcams(data, width):
    """25 real ones."""
    mosaic = cv2.imread(str(data / "webcam-mosaics/s1_single.jpg"), cv2.IMREAD_COLOR_RGB)
    return cv2.resize(mosaic[:540], (width, width * 9 // 16), interpolation=cv2.INTER_AREA)


def test_every_face_of_25_tiles_in_640_pixels_is_found(data):
    reading = analyze_picture(Frame(webcams(data, 640)))
    assert (len(reading.learners), reading.counts[State.DROWSY]) == (25, 0)


def test_a_photo_whose_tiles_are_too_small_says_so(data):
    words = " ".join(summarise_photos({"tiny": analyze_picture(Frame(webcams(data, 320)))}))
    assert "pixels faces are often too small to find" in words
    assert words.endswith("Use a larger picture, such as one at the screen's full size.")


def shrunk(pixels, width):
    return cv2.resize(pixels, (width, width * 9 // 16), interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize("width", [96, 160, 224])
def test_a_recording_whose_faces_are_too_small_says_so(width):
    [words] = summarise(play(lambda t: shrunk(gallery(range(49), t, size=(868, 490)), width), 2))
    assert "too small" in words
    assert words.endswith("record at 1280×720 or more.")


@pytest.mark.parametrize("seed", range(12))
def test_no_tiny_grid_breaks_the_reading_of_the_layout(seed):
    rng = np.random.default_rng(seed)
    cells = rng.integers(0, 255, (*rng.integers(2, 40, 2), 3), np.uint8)
    pixels = cv2.resize(cells, rng.integers(16, 200, 2).tolist(), interpolation=cv2.INTER_NEAREST)
    assert classtide.Analyzer().push(Frame(pixels)).engagement is None
