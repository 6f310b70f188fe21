"""Reads a transcript or chat from a text file, a Word document or a video."""

from dataclasses import replace
from pathlib import Path

from classtide.context.pairing import is_meets_chat
from classtide.context.transcript import FormError, Transcript
from classtide.core.discourse import Caption
from classtide.core.errors import InputError
from classtide.media.inputs import VIDEO_SUFFIXES, require_within
from classtide.media.subtitles import Track, extras_of, read_track
from classtide.media.text import read_text
from classtide.media.word import is_packed, read_word

MAX_MB = 20


def read_transcript(path: str | Path) -> list[Caption]:
    """The lines of a transcript, a chat or a video's subtitles, in order and without private messages.

    Times are the file's own: where it has the time of day, they count from midnight.
    """
    return read_file(Path(path)).lines


def read_file(path: Path, is_chat: bool = False) -> Transcript:
    """`is_chat` is for a chat whose form does not show that it is one."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        transcript = _first_subtitles(path)
    else:
        from classtide.context.forms.recognition import parse  # most recordings have no text beside them

        require_within(path, MAX_MB, kind := "a transcript or chat")
        try:
            transcript = parse(read_word(path) if is_packed(path) else read_text(path, kind, MAX_MB))
        except FormError as error:
            raise InputError(f"{path}: {error}") from error
    if (
        is_chat
        or transcript.is_chat
        or (path.suffix.lower() == ".sbv" and is_meets_chat(path.with_suffix("")))
    ):
        return replace(
            transcript, is_chat=True, lines=[replace(one, in_chat=True) for one in transcript.lines]
        )
    return transcript


def read_subtitles(video: Path, track: Track) -> Transcript:
    from classtide.context.forms.speech import Cue, spoken_lines  # its patterns are slow to compile

    if not track.is_text:
        raise InputError(f"{video}: has subtitles that are not stored as text")
    subtitles = read_track(video, track, MAX_MB)
    cues = [Cue(one.start_s, one.end_s, one.text.splitlines(), one.speaker) for one in subtitles]
    if not (lines := spoken_lines(cues)):
        raise InputError(f"{video}: has a subtitle track without words")
    return Transcript(lines)


def _first_subtitles(video: Path) -> Transcript:
    failure = InputError(f"{video}: has no subtitle track")
    for track in extras_of(video).tracks:
        try:
            return read_subtitles(video, track)
        except InputError as error:
            failure = error
    raise failure
