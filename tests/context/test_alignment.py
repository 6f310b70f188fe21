import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classtide.context.alignment import Aligner
from classtide.context.forms.recognition import parse
from classtide.context.gathering import Texts
from tests.support.texts import lesson, stamp, vtt, write_frame, zoom_chat

CLOUD = "GMT20260302-090000_Recording_1280x720.mp4"
DAYS = ("2026-02-23 09:02:00", "2026-03-02 09:01:15")


@pytest.fixture(autouse=True, scope="module")
def in_utc():
    if not hasattr(time, "tzset"):
        pytest.skip("needs a time zone that can be set")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


def aligned(folder, name, times, metadata={}, duration_s=1800, **settings):  # noqa: B006
    """When the first message is taken to have come, and all that the user is told about it."""
    (chat := folder / "chat.txt").write_text(zoom_chat(*((one, "Ben", "Ebb") for one in times)))
    timeline = lesson(write_frame(folder / name, **metadata), Texts(chat=chat), duration_s, **settings)
    told = " ".join([note.text for note in timeline.notes] + [file.remark for file in timeline.texts])
    return timeline.texts[0].start_s if timeline.texts else None, told


@pytest.mark.parametrize(
    ("name", "times", "settings", "told"),
    [
        (
            "2026-03-02 09.00.00 Tides 8123456789/video1.mp4",
            ["09:01:15"],
            {},
            "folder's name, the recording began at 9:00:00.",
        ),
        ("Tides-20260302_090000-Meeting Recording.mp4", DAYS, {}, "name, the recording began at 9:00:00."),
        ("Tides - 2026_03_02 09_00 CET - Recording.mp4", ["09:01:15"], {}, "began at about 9:00."),
        ("2026-03-02 23-59-00.mkv", ["23:58:00", "00:00:15"], {}, "began at 23:59:00"),
        (CLOUD, ["09:01:15", "10:00:20"], {}, "9:00:00, if the file's clock was on UTC."),
        (CLOUD, ["10:01:15"], {}, "10:00:00, if the file's clock was on UTC+1."),
        (CLOUD, ["2026-03-02 01:01:15"], {}, "1:00:00, if the file's clock was on UTC-8."),
        (CLOUD, ["14:31:15", "14:59:00"], {}, "UTC+5:30"),
        (CLOUD, ["09:03:15"], {"started_at_s": 32520}, "began at 9:02:00, as you said"),
        (CLOUD, DAYS, {"started_at_s": 32400}, "as you said"),
        (CLOUD, ["09:01:45"], {"chat_offset_s": -30}, "moved 0:30 earlier, as you asked"),
        ("talk.mp4", ["09:01:15"], {"chat_offset_s": -32400}, "moved 9:00:00 earlier"),
        (
            "talk.mp4",
            ["09:01:15"],
            {"metadata": {"creation_time": "2026-03-02T09:00:00Z"}},
            "stored in the video",
        ),
        (
            "talk.mp4",
            ["00:01:15"],
            {},
            "counts from the meeting's start, which is taken to be the recording's",
        ),
        ("talk.mp4", ["00:00:30", "00:03:15"], {"chat_offset_s": -120}, "moved 2:00 earlier"),
    ],
)
def test_a_chat_is_aligned_and_the_user_is_told_how(tmp_path, name, times, settings, told):
    start_s, words = aligned(tmp_path, name, times, **settings)
    assert start_s == 75
    assert told in words


@pytest.mark.parametrize(
    ("name", "times", "settings", "told"),
    [
        ("talk.mp4", ["09:01:15"], {}, "not known when the recording began"),
        ("talk.mp4", ["09:01:15"], {"started_at_s": 50400}, "none of it falls within"),
        ("talk.mp4", DAYS, {"started_at_s": 32400}, "Several of its days"),
        (
            "talk.mp4",
            ["09:01:15"],
            {"metadata": {"creation_time": "2026-03-02T10:00:00Z"}},
            "does not place it",
        ),
        ("2026-03-09 09.00.00/video1.mp4", DAYS, {}, "does not place it"),
        (CLOUD, ["11:01:15"], {"duration_s": 7200}, "does not place it"),  # in UTC+1 or UTC+2
        ("talk.mp4", ["00:45:00"], {}, "none falls within the recording. --chat-offset"),
    ],
)
def test_a_chat_that_cannot_be_aligned_is_left_out(tmp_path, name, times, settings, told):
    start_s, words = aligned(tmp_path, name, times, **settings)
    assert start_s is None
    assert "chat.txt, was not used" in words
    assert told in words


def test_a_cloud_chat_counts_from_the_meetings_start_however_late_its_first_message(tmp_path):
    (chat := tmp_path / "GMT20260302-085500_RecordingnewChat.txt").write_text("01:05:00\tBen:\tEbb")
    timeline = lesson(write_frame(tmp_path / CLOUD), Texts(chat=chat), 7200)
    assert timeline.texts[0].start_s == 3600
    assert "5:00 before the recording's" in timeline.notes[0].text


def test_a_transcript_takes_its_own_offset(tmp_path):
    (tmp_path / "talk.vtt").write_text(
        vtt((5, 8, None, "Before"), (9, 12, None, "Astride"), (85, 88, None, "Ebb"))
    )
    timeline = lesson(write_frame(tmp_path / "talk.mp4"), captions_offset_s=-10, chat_offset_s=99)
    assert [(line.start_s, line.end_s, line.text) for line in timeline.dips[0].said] == [(75, 78, "Ebb")]
    assert (timeline.texts[0].start_s, timeline.texts[0].lines, timeline.notes) == (0, 2, [])


@given(st.integers(0, 86399), st.lists(st.integers(0, 3 * 3600 - 1), min_size=1, max_size=5))
def test_any_start_gives_the_times_back(start_s, times_s):
    times_s = sorted(times_s)
    chat = parse(zoom_chat(*((stamp((start_s + at_s) % 86400)[:8], "Ben", "Ebb") for at_s in times_s)))
    shift = Aligner(3 * 3600, started_at_s=start_s).shift(chat, "chat.txt", None)
    assert [line.start_s + shift.offset_s for line in chat.lines] == times_s
