from pathlib import Path

import pytest

from classtide.batch.meetings import Grouping, meetings_among
from tests.support.texts import write_frame

ZOOM = "GMT20260302-{}_Recording{}.mp4".format
LOCAL = "2026-03-02 09.00.00 Tides/{}.mp4".format
VIEWS = ("_gvo_1280x720", "_gallery_1920x1080", "_1920x1080", "_avo_640x360", "_as_1920x1080")


def lessons(folder, names, grouping=Grouping.MEETINGS):
    meetings = meetings_among([write_frame(folder / name) for name in sorted(names)], grouping)
    return sorted(
        [[file.relative_to(folder).as_posix() for file in views] for views in one.parts] for one in meetings
    )


def test_views_are_one_part_with_the_gallery_first_and_a_restart_is_the_next(tmp_path):
    first, second, later = ([ZOOM(at, view) for view in VIEWS] for at in ("090000", "090200", "091000"))
    assert lessons(tmp_path, first + second + later) == [[first, second], [later]]
    assert len(lessons(tmp_path, first + second, Grouping.SEPARATE)) == 10


@pytest.mark.parametrize(
    ("names", "is_one"),
    [
        ([LOCAL("zoom_0"), LOCAL("zoom_1")], True),
        ([LOCAL("video1234567890"), LOCAL("video2234567890")], True),
        (
            ["Tides-20260302_090000-Meeting Recording.mp4", "Tides-20260302_090100-Meeting Recording.mp4"],
            True,
        ),
        (
            ["Tides-20260302_090000-Meeting Recording.mp4", "Waves-20260302_090100-Meeting Recording.mp4"],
            False,
        ),
        (["Tides 2026-03-02 09.00.mp4", "Tides 2026-03-09 09.00.mp4"], False),
        (["a/" + ZOOM("090000", VIEWS[0]), "b/" + ZOOM("090000", VIEWS[1])], False),
        ([LOCAL("video1"), LOCAL("video2")], False),
        (["zoom_0.mp4", "zoom_1.mp4"], False),
        (["talk_1280x720.mp4", "talk_640x360.mp4"], False),
    ],
)
def test_only_names_that_leave_no_doubt_are_joined(tmp_path, names, is_one):
    assert lessons(tmp_path, names) == (
        [[[name] for name in names]] if is_one else [[[name]] for name in names]
    )


def test_a_folder_is_joined_when_asked():
    files = [Path(name) for name in ("a/part 2.mp4", "a/part 10.mp4", "b/whole.mp4")]
    assert [one.files for one in meetings_among(files[::-1], Grouping.JOIN)] == [files[2:], files[:2]]
