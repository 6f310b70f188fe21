"""A track's states, and where faces are looked for. Made-up readers stand in for the networks."""

import cv2
import numpy as np

from classtide import Box
from classtide.faces.crops import Pyramid, Square
from classtide.faces.detection.detector import Detection
from classtide.faces.options import DetectionOptions, LandmarkOptions
from classtide.faces.reader import FaceReader
from classtide.faces.tracking.track import TrackState
from classtide.faces.tracking.tracker import Tracker

LEFT, RIGHT = Box(0, 0, 320, 180), Box(320, 0, 320, 180)
TEXTURES = [
    cv2.resize(one, (60, 60), interpolation=cv2.INTER_CUBIC)
    for one in np.random.default_rng(0).integers(0, 255, (2, 6, 6, 3), np.uint8)
]


class Stage:
    """Draws squares of texture, and is a detector that finds exactly those."""

    options = DetectionOptions()

    def __init__(self):
        self.centres, self.windows = [], []

    def draw(self, *faces):
        pixels = np.full((180, 640, 3), 90, np.uint8)
        for x, texture in faces:
            pixels[60:120, x - 30 : x + 30] = TEXTURES[texture]
        self.centres, self.windows = [complex(x, 90) for x, _ in faces], []
        return Pyramid(pixels)

    def detect(self, picture, windows):
        self.windows += windows
        return [
            [
                Detection(Square(at, 60 + 0j), 0.9, np.full(6, at))
                for at in self.centres
                if window.box.holds(at)
            ]
            for window in windows
        ]

    def detect_closely(self, picture, window):
        return self.detect(picture, [window])[0]


class NoLandmarks:
    options = LandmarkOptions()

    def fit(self, picture, faces):
        return [None] * len(faces)

    def read(self, picture, meshes, before):
        return [None] * len(meshes)


def staged():
    stage = Stage()
    return stage, Tracker(FaceReader(stage, NoLandmarks(), NoLandmarks()))


def test_a_track_is_new_then_tracked_then_jumped_then_lost():
    stage, tracker = staged()
    [track] = tracker.update(stage.draw((160, 0)), 0, [LEFT])
    states = [track.state]
    for time_s, faces in enumerate([[(162, 0)], [(162, 1)], []], start=1):
        assert tracker.update(stage.draw(*faces), time_s, [LEFT]) == [track] * len(faces)
        states.append(track.state)
    assert states == [TrackState.NEW, TrackState.TRACKED, TrackState.JUMPED, TrackState.LOST]
    [again] = tracker.update(stage.draw((170, 0)), 4, [LEFT])
    assert (again.state, again.cues.x) == (TrackState.NEW, 140)
    assert (tracker.update(stage.draw((170, 0)), 5, [LEFT]), track.state) == ([again], TrackState.REMOVED)


def test_a_face_that_only_moves_needs_no_network():
    stage, tracker = staged()
    tracker.update(stage.draw((160, 0)), 0, [LEFT])
    [track] = tracker.update(stage.draw((164, 0)), 0.5, [LEFT])
    assert (round(track.cues.x), track.moved, stage.windows) == (134, True, [])
    assert not tracker.update(stage.draw((164, 0)), 1, [LEFT])[0].moved


def test_only_a_tile_that_lacks_a_face_is_searched_and_ever_more_rarely():
    stage, tracker = staged()
    tracker.update(stage.draw((160, 0)), 0, [LEFT, RIGHT])
    searches = []
    for frame in range(1, 120):
        tracker.update(stage.draw((160, 0)), frame / 2, [LEFT, RIGHT])
        assert all(RIGHT.holds(window.centre) for window in stage.windows if window.size > 250)
        searches += [frame] * bool(stage.windows)
    assert 2 <= len(searches) <= 6
    assert len(tracker.update(stage.draw((160, 0), (480, 1)), 60, [LEFT, RIGHT])) == 2


def test_a_face_outside_the_tiles_is_not_followed():
    stage, tracker = staged()
    assert len(tracker.update(stage.draw((160, 0), (480, 1)), 0)) == 2
    assert [track.cues.x for track in tracker.update(stage.draw((160, 0), (480, 1)), 1, [RIGHT])] == [450]


def test_a_second_person_who_sits_down_in_a_tile_is_found():
    stage, tracker = staged()
    counts = [
        len(tracker.update(stage.draw((70, 0), *[(240, 1)] * (time_s >= 6)), time_s, [LEFT]))
        for time_s in range(12)
    ]
    assert (counts[5], counts[-1]) == (1, 2)
