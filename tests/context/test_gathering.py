import shutil
import subprocess

import pytest

from classtide import ClasstideError
from classtide.context.gathering import Texts
from tests.support.texts import lesson, sample, vtt, write_frame

ZOOM = "GMT20260302-090000_Recording"
WORDS = vtt((75, 80, None, "Ebb"))


def outcome(video, texts=Texts()):
    timeline = lesson(video, texts)
    return [file.name for file in timeline.texts], [
        note.text for note in timeline.notes if note.code != "alignment"
    ]


def test_zooms_download(tmp_path):
    for name in ("zoom-cc-vtt", "zoom-transcript-vtt", "zoom-chat-tab-reactions"):
        shutil.copy(sample(name), tmp_path)
    video = write_frame(tmp_path / f"{ZOOM}_gallery_1280x720.mp4")
    passed = f"{ZOOM}.cc.vtt was passed over for {ZOOM}.transcript.vtt. --captions chooses another."
    assert outcome(video) == ([f"{ZOOM}.transcript.vtt", f"{ZOOM}newChat.txt"], [passed])
    assert outcome(video, Texts(tmp_path / f"{ZOOM}.cc.vtt")) == (
        [f"{ZOOM}.cc.vtt", f"{ZOOM}newChat.txt"],
        [],
    )


def test_a_bad_file_stops_the_analysis_only_if_it_was_asked_for(tmp_path):
    video = write_frame(tmp_path / "talk.mp4")
    (tmp_path / "talk.vtt").write_text("nonsense")
    (tmp_path / "talk.srt").write_text(WORDS)
    (tmp_path / "shopping.txt").write_text("nonsense")
    used, [note] = outcome(video)
    assert used == ["talk.srt"]
    assert "talk.vtt gave no words, as it is not a transcript" in note
    assert str(tmp_path) not in note
    with pytest.raises(ClasstideError, match=r"talk\.vtt"):
        lesson(video, Texts(chat=tmp_path / "talk.vtt"))


def test_a_transcript_of_another_name_is_taken_only_if_it_is_the_only_one(tmp_path):
    video = write_frame(tmp_path / "lecture.mp4")
    (tmp_path / "Tides.vtt").write_text(WORDS)
    assert "no other transcript" in lesson(video).texts[0].remark
    (tmp_path / "Moons.vtt").write_text(WORDS)
    passed = "Moons.vtt and Tides.vtt may be of other recordings, and were passed over."
    assert outcome(video) == ([], [f"{passed} --captions names the transcript to use."])


def test_a_chat_of_private_messages_alone_is_not_used(tmp_path):
    (tmp_path / "chat.txt").write_text("00:01:15 From Ben to Ada(Direct Message):\n\tsecret")
    note = "The chat, chat.txt, was not used. It has no public messages."
    assert outcome(write_frame(tmp_path / "talk.mp4")) == ([], [note])


def test_the_videos_own_track_serves_for_want_of_a_transcript(tmp_path, ffmpeg):
    inputs = ["-i", write_frame(tmp_path / "mute.mp4"), "-i", sample("fault-srt-an8")]
    options = ["-c:v", "copy", "-c:s", "mov_text", "-metadata:s:s", "language=eng"]
    subprocess.run([ffmpeg, "-v", "error", *inputs, *options, video := tmp_path / "talk.mp4"], check=True)
    assert outcome(video) == (["the video's subtitle track (eng)"], [])
    assert lesson(video).dips[0].said[0].text == "Why is high tide later each day?"
    (tmp_path / "talk.vtt").write_text(WORDS)
    used, [note] = outcome(video)
    assert (used, outcome(video, Texts(video))) == (["talk.vtt"], (["talk.mp4"], []))
    assert "own subtitles were passed over" in note
