"""The accuracy targets, on the test data beside the checkout."""

from collections import Counter

import cv2
import numpy as np
import pytest

import classtide
from benchmarks import driver, lessons, meetings, photos, rooms
from benchmarks.data import lesson
from benchmarks.rooms.render import swayed
from classtide import State
from classtide.report.verdict import summarise
from tests.support.london import portrait
from tests.support.meetings import room
from tests.support.scenes import note_codes, play, strips

pytestmark = pytest.mark.usefixtures("data")


@pytest.mark.parametrize("measure", [photos.mosaics, photos.london, photos.pointing, driver.run])
@pytest.mark.slow
def test_targets_are_met(measure):
    figures = measure()
    assert figures["targets_met"], figures


@pytest.mark.slow
@pytest.mark.parametrize("learners", [16, 49])
def test_a_scripted_lesson_is_read_right(learners, tmp_path):
    scores = lessons.score_lesson(lesson(learners, seed=11, seconds=60, fps=6, folder=tmp_path))
    assert lessons.meets_targets(scores), scores


@pytest.mark.slow
@pytest.mark.parametrize(
    "meeting",
    [
        meetings.Meeting(31, 9, 720, "gallery:75,share:10,speaker:8", "heads_down:12:26"),
        meetings.Meeting(32, 23, 720, "share:8,gallery:36,gallery+1:8", "cameras_off:20:34"),
    ],
    ids=lambda meeting: meeting.event,
)
def test_a_scripted_meeting_is_read_right(meeting, tmp_path):
    scores = meetings.score_meeting(meetings.render(meeting, tmp_path))
    assert meetings.meets_targets(scores), scores


def test_the_mosaics_have_forty_tiles(data):
    assert [
        len(classtide.analyze_photo(path).layout.tiles) for path in (data / "webcam-mosaics").glob("*.jpg")
    ] == [40, 40]


@pytest.mark.slow
def test_a_room_that_faces_its_teacher_is_not_called_disengaged(data):
    """Three of four pupils are in profile, toward someone beside the camera's view."""
    views = ("left_profile", "right_profile", "left_profile", "front")
    photos = [portrait(data, n, view) for n, view in enumerate(views)]

    def draw(time_s):
        pixels, mask = (
            room(0, people=0, size=(1000, 400)),
            cv2.GaussianBlur(np.pad(np.ones((180, 170), np.float32), 20), (0, 0), 7)[..., None],
        )
        for n, photo in enumerate(photos):
            part = pixels[60 + 25 * (n % 2) + round(3 * np.sin(time_s + 2 * n)) :, 20 + 245 * n :][:220, :210]
            part[:] = mask * cv2.resize(photo, (210, 220), interpolation=cv2.INTER_AREA) + (1 - mask) * part
        return pixels

    timeline = play(draw, 36)
    assert (len(timeline.learners), timeline.describes_class, timeline.engagement) == (4, False, None)
    assert summarise(timeline)[0].startswith(
        "This recording shows a room in which most people do not face the camera"
    )


def test_a_learner_in_profile_all_lesson_is_not_judged_and_the_report_says_so(data):
    views = ("front", "front", "front", "left_profile")
    photos = [portrait(data, n, view) for n, view in enumerate(views)]

    def draw(time_s):
        pixels = np.zeros((360, 640, 3), np.uint8)
        for n, photo in enumerate(photos):
            tile = cv2.copyMakeBorder(cv2.resize(photo, (172, 172)), 0, 0, 70, 70, cv2.BORDER_REPLICATE)
            pixels[4 + n // 2 * 180 :, 4 + n % 2 * 320 :][:172, :312] = swayed(tile, time_s, n)
        return pixels

    timeline = play(draw, 34)
    assert [set(strip) for strip in strips(timeline)] == [{"."}, {"."}, {"."}, {"_"}]
    assert "side_screen" in note_codes(timeline)


def test_a_face_that_fills_the_frame_keeps_its_number_while_it_turns_and_leaves(data):
    [strip] = strips(classtide.analyze(data / "videos/driver/video1.mp4", classtide.Settings(rate_fps=5)))
    assert strip.startswith("...")
    assert {"d", "A"} <= set(strip)


@pytest.mark.parametrize("name", ["book.mkv", "learn.mkv", "school.mkv", "head-pose-face-detection-male.gif"])
def test_signing_mouthing_and_smiling_are_not_drowsiness(data, name):
    timeline = classtide.analyze(data / "videos/intel" / name, classtide.Settings(rate_fps=10))
    assert [set(learner.counts) for learner in timeline.learners] == [{State.ENGAGED}]


def test_people_who_walk_keep_their_numbers(data):
    timeline = classtide.analyze(data / "videos/intel/face-demographics-walking-and-pause.gif")
    assert strips(timeline) == ["...."] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "people", "count"), [("dim", "london", 25), ("compressed", "pointing", 49)]
)
def test_a_degraded_lesson_accuses_nobody_and_few_go_unseen(condition, people, count, training_cache):
    rows, _ = rooms.outcomes(condition, people, count, seed=0)
    for group in {row["group"] for row in rows}:
        figures = rooms.figures([row for row in rows if row["group"] == group])
        assert figures["false_alarms"] < 0.02 and figures["seen"] >= 0.95, (group, figures)
    # A camera that comes back on looks just as it did before, and must still be noticed.
    unseen = Counter(row["person"] for row in rows if (row["state"], row["said"]) == ("engaged", "not_seen"))
    assert max(unseen.values(), default=0) < 15
