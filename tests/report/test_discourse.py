import html
import re

import pytest

import classtide
from tests.support.texts import lesson, sample, vtt, write_frame, zoom_chat

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def video(tmp_path):
    cues = [(at_s, at_s + 2, "Ada Ray", f"Line {at_s}.") for at_s in range(0, 900, 2)]
    (tmp_path / "talk.vtt").write_text(vtt(*cues, (1200, 1203, "Ben &lt;i&gt;Lee", "Why?")))
    private = "09:14:06 From Cy Young to Ada Ray(Direct Message):\n\tmy marks"
    (tmp_path / "chat.txt").write_text(zoom_chat(("09:14:05", "Cy Young", HOSTILE)) + private)
    return write_frame(tmp_path / "talk.mp4")


def saved(video, **settings):
    """The page's words, and all that was written."""
    timeline = lesson(
        video, dips=[(840, 870), (1000, 1030), (1190, 1210), (1500, 1530)], started_at_s=32400, **settings
    )
    page = classtide.save(timeline, out := video.parent / "out").read_text("utf-8")
    assert HOSTILE not in page
    assert classtide.load_timeline(out / "timeline.json") == timeline
    shown = re.sub(r"(?s)<(details|style|script).*?</\1>|<[^>]*>", "", page)
    return " ".join(html.unescape(shown).split()), "".join(path.read_text("utf-8") for path in out.iterdir())


def test_the_report_gives_words_files_and_facts_but_no_names(video):
    words, everything = saved(video)
    assert not re.search("my marks|Ada Ray|Ben |Cy Young", everything)
    for sentence in [
        "It began 14 min into a monologue. The chat had 1 message.",
        "13:56 Teacher: Line 836. 13:58 Teacher: Line 838. 14:00 Teacher: Line 840.",
        f"14:05 A learner, in the chat: {HOSTILE}",
        "The transcript is silent here: it has no words for this time.",
        "A learner spoke during it.",
        "The transcript is silent here: it ends at 20:03.",
        "Transcript: talk.vtt, with 451 lines",
        "Chat: chat.txt, with 1 public message from 14:05 to 14:06.",
        "The recording began at 9:00:00, as you said.",
        "Longest monologues15 min from 0:00.",
        "The teacher is taken to be whoever said the most",
    ]:
        assert sentence in words


def test_names_are_shown_when_asked_for(video):
    words, everything = saved(video, show_names=True, teachers=("Nobody",))
    assert "Ben <i>Lee: Why?" in words
    assert "--teacher fits no speaker" in words
    assert "my marks" not in everything


def test_a_transcript_in_blocks_says_that_its_times_are_rough(tmp_path):
    (tmp_path / "talk.txt").write_bytes(sample("meet-transcript-txt").read_bytes())
    words, _ = saved(write_frame(tmp_path / "talk.mp4"))
    assert "one time for each block of turns" in words
    assert "monologue" not in words
