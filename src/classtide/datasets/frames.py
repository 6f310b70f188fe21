"""The frames that stand for an item."""

from collections.abc import Iterator
from pathlib import Path

from classtide.core.errors import InputError
from classtide.core.frame import Frame
from classtide.media.inputs import is_photo
from classtide.media.photo import read_photo
from classtide.media.video import Video

MAX_CLIP_S = 1800


def clip_duration_s(path: Path) -> float:
    """Read through a clip without decoding it, and refuse one that is cut short."""
    with Video(path, 1) as video:
        video.skim()
        if video.damage:
            raise InputError(f"{path}: is truncated or damaged")
        if not 0 < video.end_s <= MAX_CLIP_S:
            raise InputError(f"{path}: is not a clip of up to {MAX_CLIP_S // 60} minutes")
        return video.end_s


def item_frames(path: Path, count: int, duration_s: float) -> Iterator[Frame]:
    """Yield `count` frames spread evenly over a clip, or the middle one, or a photo."""
    if is_photo(path):
        yield Frame(read_photo(path))
    elif count == 1:
        yield list(item_frames(path, 2, duration_s))[1]
    else:
        rate_fps, given, last = count / duration_s, 0, None
        with Video(path, rate_fps, threads=1) as video:  # several clips are read at once
            for frame in video.frames():
                # A clip with too few frames shows each until the next is due.
                for _ in range(given, min(count, int((frame.time_s + 1e-4) * rate_fps))):
                    given += 1
                    yield last or frame
                last = frame
            if video.damage or not last:
                raise InputError(f"{path}: is truncated or damaged")
        yield from [last] * (count - given)
