import shutil

import pytest

import classtide
from classtide import ClasstideError
from classtide.core.verdict import Caption
from classtide.media.captions import find_captions, read_captions

VTT = """WEBVTT

00:00:01.500 --> 00:00:04.000
Tides & <b>moons</b>

01:00:05.000 --> 01:00:06.250
Ébb
twice
"""
SRT = (
    "1\n00:00:01,500 --> 00:00:04,000\nTides & <i>moons</i>\n\n2\n01:00:05,000 --> 01:00:06,250\nÉbb\ntwice\n"
)
SAID = [Caption(1.5, 4, "Tides & moons"), Caption(3605, 3606.25, "Ébb twice")]


@pytest.mark.parametrize(
    "text",
    [
        VTT,
        SRT,
        "\ufeff" + SRT.replace("\n", "\r\n"),
        "\n\n" + SRT + "\n\n",
        SRT.replace(",", "."),
        SRT.replace("\n", "  \n"),
        VTT.replace("&", "&amp;").replace("Tides", "<v Dr Ray>Tides").replace("00:00:01.500", "00:01.500"),
        VTT.replace("WEBVTT\n", "WEBVTT Teams\nKind: captions\n\nNOTE made by hand\n").replace(
            "04.000", "04.000 align:start"
        ),
        VTT.replace(".500", ",500").replace(".000", ",000").replace(".250", ",250"),
    ],
)
def test_transcripts_as_they_are_saved(tmp_path, text):
    (tmp_path / "talk.srt").write_bytes(text.encode())
    assert read_captions(tmp_path / "talk.srt") == SAID


def test_rolling_captions_are_not_repeated(tmp_path):
    cues = ["one", "one\ntwo", "two", "two\nthree"]
    text = "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    (tmp_path / "auto.vtt").write_text("WEBVTT\n" + text)
    assert [caption.text for caption in read_captions(tmp_path / "auto.vtt")] == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Welcome, everyone.", "not a WebVTT or SRT"),
        (b"WEBVTT\n", "no timed text"),
        (SRT.encode() + "сонный".encode("cp1251"), "not UTF-8"),
        (SRT.replace("01:00:05,000 -->", "an hour in -->").encode(), "line 6"),
    ],
)
def test_transcripts_that_cannot_be_used(tmp_path, content, cause):
    (tmp_path / "talk.srt").write_bytes(content)
    with pytest.raises(ClasstideError, match=cause):
        read_captions(tmp_path / "talk.srt")


@pytest.mark.parametrize(
    ("video", "transcript", "found"),
    [
        ("talk [1].mp4", "talk [1].vtt", True),
        ("talk.mp4", "Talk.en-GB.SRT", True),
        ("GMT1_Recording_gallery_1280x720.mp4", "GMT1_Recording.transcript.vtt", True),
        ("week1.mp4", "week10.vtt", False),
        ("week1.mp4", "week1.2.vtt", False),
    ],
)
def test_the_transcript_beside_a_video(tmp_path, video, transcript, found):
    (tmp_path / transcript).touch()
    assert find_captions(tmp_path / video) == (tmp_path / transcript if found else None)


def test_a_bad_transcript_stops_the_analysis_only_if_it_was_asked_for(clip, tmp_path):
    video = shutil.copy(clip, tmp_path)
    (tmp_path / "clip.vtt").write_text("nonsense")
    assert classtide.analyze(video).notes[0].code == "captions_unread"
    with pytest.raises(ClasstideError, match=r"clip\.vtt"):
        classtide.analyze(video, captions=tmp_path / "clip.vtt")
