"""Reads what a video's file holds beside its pictures and sound: subtitle tracks, and when it was made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import av
from av.stream import Disposition

from classtide.core.errors import InputError
from classtide.media.video import open_container

TEXT_CODECS = {"mov_text", "subrip", "srt", "webvtt", "ass", "ssa", "text"}


class Track(NamedTuple):
    number: int  # among the subtitle tracks, from 1
    language: str
    is_text: bool  # a DVD's subtitles are pictures


class Subtitle(NamedTuple):
    start_s: float
    end_s: float
    text: str
    speaker: str | None


class Extras(NamedTuple):
    tracks: list[Track]  # the likeliest to hold all that was said comes first
    created_at: datetime | None


def extras_of(video: Path) -> Extras:
    with open_container(video) as container:
        streams = sorted(
            enumerate(container.streams.subtitles, 1),
            # A forced track has only the lines that are in a foreign language.
            key=lambda one: (
                Disposition.forced in one[1].disposition,
                Disposition.default not in one[1].disposition,
            ),
        )
        tracks = [
            Track(
                number,
                (one.language or "").replace("und", ""),
                bool(one.codec_context) and one.name in TEXT_CODECS,
            )
            for number, one in streams
        ]
        with suppress(KeyError, ValueError):
            return Extras(tracks, datetime.fromisoformat(container.metadata["creation_time"]))
        return Extras(tracks, None)


def read_track(video: Path, track: Track, max_mb: int) -> Iterator[Subtitle]:
    """The packets are read as they are, since FFmpeg's decoders take `<String>` for a tag and drop it."""
    with open_container(video) as container, suppress(av.FFmpegError):  # a truncated file gives what it has
        stream, size = container.streams.subtitles[track.number - 1], 0
        origin_s = (container.start_time or 0) / av.time_base
        for packet in container.demux(stream):
            if (size := size + packet.size) > max_mb * 2**20:
                raise InputError(f"{video}: has subtitles above the limit of {max_mb} MB")
            if packet.pts is not None and packet.time_base:
                start_s = float(packet.pts * packet.time_base) - origin_s
                end_s = start_s + float((packet.duration or 0) * packet.time_base)
                yield Subtitle(round(start_s, 3), round(end_s, 3), *_unpacked(bytes(packet), stream.name))


def _unpacked(payload: bytes, codec: str) -> tuple[str, str | None]:
    if codec == "mov_text":  # the text's length, the text, and then its styles
        payload = payload[2 : 2 + int.from_bytes(payload[:2])]
    text = payload.decode("utf-16" if payload.startswith(b"\xfe\xff") else "utf-8", "replace")
    if codec in ("ass", "ssa") and len(fields := text.split(",", 8)) == 9:
        return re.sub(r"\\[Nn]", "\n", fields[8]).replace(r"\h", " "), fields[3] or None
    return text, None
