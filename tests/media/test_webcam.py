"""Cameras whose drivers wait in different places, on a clock that the test keeps."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from classtide.media import webcam


class Camera:
    """Makes 30 frames a second for 8 s. Each frame's pixels hold its number."""

    def __init__(self):
        self.now_s, self.taken, self.grabs = 0.0, -1, 0

    def sleep(self, seconds):
        self.now_s += seconds

    def wait_for_frame(self):
        self.taken += 1
        self.now_s = max(self.now_s, self.taken / 30)

    def grab(self):
        self.grabs += 1
        self.now_s += 1e-5
        return self.now_s < 8

    def retrieve(self):
        return True, np.full((2, 2, 3), self.taken, np.uint8)

    def release(self):
        pass


class Queueing(Camera):
    """As on Linux: `grab` takes the oldest frame in a queue, or waits for one."""

    def grab(self):
        self.wait_for_frame()
        return super().grab()


class DirectShow(Camera):
    """`grab` only says whether the camera is still connected, and `retrieve` waits."""

    def retrieve(self):
        self.taken = max(self.taken, math.floor(self.now_s * 30) - 1)
        self.wait_for_frame()
        return super().retrieve()


@pytest.mark.parametrize("driver", [Queueing, DirectShow])
def test_frames_are_fresh_and_on_time_and_the_wait_for_them_is_idle(driver, monkeypatch):
    camera = driver()
    monkeypatch.setattr(webcam.cv2, "VideoCapture", lambda _: camera)
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: camera.now_s, sleep=camera.sleep))
    times_s = []
    for frame in webcam.webcam_frames(0, 2):
        assert frame.pixels[0, 0, 0] / 30 == pytest.approx(frame.time_s, abs=0.04)
        times_s.append(frame.time_s)
        camera.sleep(0.2)  # the analysis, during which frames queue up
    assert times_s == pytest.approx(np.arange(0, 8, 0.5), abs=0.04)
    assert camera.grabs < 2000
