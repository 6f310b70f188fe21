"""Reads a WebVTT or SRT transcript."""

import html
import re
from pathlib import Path

from classtide.core.errors import InputError
from classtide.core.timeline import Caption
from classtide.media.inputs import require_file

MAX_BYTES = 20 * 2**20
# Zoom names a recording X_Recording_gallery_1280x720.mp4 and its transcript X_Recording.transcript.vtt.
_ZOOM_VIEW = re.compile(r"(_gallery|_gvo|_avo|_as)?_\d+x\d+$")


def find_captions(video: Path) -> Path | None:
    """Return the transcript beside `video` that has its name, as talk.vtt and talk.en.srt have for talk.mp4."""
    stem = re.escape(_ZOOM_VIEW.sub("", video.stem))
    name = re.compile(rf"({re.escape(video.stem)}|{stem})(\.[a-z][\w-]*)*\.(vtt|srt)", re.IGNORECASE)
    found = [path for path in video.parent.iterdir() if name.fullmatch(path.name)]
    return min(found, key=lambda path: (len(path.name), path.name), default=None)


def read_captions(path: Path) -> list[Caption]:
    import webvtt  # most recordings have no transcript

    require_file(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: is above the limit of {MAX_BYTES // 2**20} MB for a transcript")
    try:
        text = path.read_text("utf-8-sig").strip()
        cues = webvtt.from_buffer(text.splitlines(), format="vtt" if text.startswith("WEBVTT") else "srt")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it again with that encoding") from error
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(f"{path}: is not a WebVTT or SRT transcript") from error

    captions = []
    shown: list[str] = []
    for cue in sorted(cues, key=lambda cue: cue.start_time.to_tuple()):
        lines = [" ".join(html.unescape(line).split()) for line in cue.text.splitlines() if line.strip()]
        # Automatic captions roll: each cue starts by repeating the last line of the one before.
        fresh = lines[1:] if shown and lines[:1] == shown[-1:] else lines
        shown = lines
        if fresh:
            start_s, end_s = (stamp.in_milliseconds() / 1000 for stamp in (cue.start_time, cue.end_time))
            captions.append(Caption(start_s, end_s, " ".join(fresh)))
    if not captions:
        raise InputError(
            f"{path}: holds no timed text; a cue needs a line like 00:01:05.000 --> 00:01:09.000"
        )
    return captions
