"""Turns items into frozen features, once: they are cached by content, encoder and preprocessing."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from classtide.core.cues import Cues
from classtide.core.files import cache_folder, replacing
from classtide.core.frame import Floats, Pixels
from classtide.datasets.augment import augmented
from classtide.datasets.frames import item_frames
from classtide.datasets.survey import Entry
from classtide.faces.crops import Pyramid
from classtide.faces.networks import default_reader
from classtide.faces.still import read_faces
from classtide.faces.tracking.tracker import Tracker
from classtide.models import views
from classtide.models.card import Stream
from classtide.models.trained import Runner, encode
from classtide.models.views import Sample


class Features:
    def __init__(
        self, streams: Sequence[Stream], frames: int, encoders: Callable[[], Sequence[Runner | None]]
    ) -> None:
        """`encoders` is called only if something is not cached."""
        self._streams, self._frames, self._encoders = streams, frames, encoders
        self._cache = cache_folder().absolute()  # a cluster's workers fill this one, not their own

    def of(self, entry: Entry, variant: int = 0) -> list[Floats]:
        """Return each stream's features, with a row a frame. Variants above zero are augmented."""
        paths = [self.path(stream, entry, variant) for stream in self._streams]
        found = {index: stored for index, path in enumerate(paths) if (stored := _load(path)) is not None}
        if missing := [index for index in range(len(paths)) if index not in found]:
            seen = item_views([self._streams[index] for index in missing], entry, self._frames, variant)
            for index, pictures in zip(missing, seen, strict=True):
                stream = self._streams[index]
                found[index] = encode(stream, self._encoders()[index] if stream.encoder else None, pictures)
                if path := paths[index]:
                    with replacing(path) as draft, draft.open("wb") as file:
                        np.save(file, found[index], allow_pickle=False)
        return [found[index] for index in range(len(paths))]

    def prepare(self, entry: Entry, variants: Sequence[int]) -> None:
        for variant in variants:
            self.of(entry, variant)

    def uncached(self, entry: Entry, variants: int) -> list[int]:
        paths = ((n, self.path(stream, entry, n)) for n in range(variants) for stream in self._streams)
        return sorted({variant for variant, path in paths if path and not path.exists()})

    def path(self, stream: Stream, entry: Entry, variant: int) -> Path | None:
        if stream.view != "cues" and not stream.encoder:
            return None  # these are pictures of faces, which are never stored
        recipe = (
            views.VERSION,
            stream.view,
            stream.size,
            stream.encoder and stream.encoder.key,
            self._frames,
        )
        folder = hashlib.sha256(repr(recipe).encode()).hexdigest()[:24]
        return self._cache / "features" / folder / f"{entry.sha256[:32]}-{variant}.npy"


def item_views(streams: Sequence[Stream], entry: Entry, frames: int, variant: int = 0) -> list[list[Pixels]]:
    """Return each stream's view of each frame."""
    needs_faces = any(stream.view != "frame" for stream in streams)
    rows = [
        [views.view(stream, sample) for stream in streams]
        for sample in _samples(entry, frames, variant, needs_faces)
    ]
    return [list(column) for column in zip(*rows, strict=True)]


def largest_face(faces: Sequence[Cues]) -> Cues | None:
    """An item is about one person: the one nearest the camera."""
    return max(faces, key=lambda cues: cues.h, default=None)


def _samples(entry: Entry, frames: int, variant: int, needs_faces: bool) -> Iterator[Sample]:
    tracker, latest = Tracker(default_reader()) if needs_faces else None, None
    for frame in item_frames(entry.item.path, frames, entry.duration_s):
        pixels = augmented(frame.pixels, int(entry.sha256[:12], 16) + variant) if variant else frame.pixels
        cues = None
        if needs_faces and frames == 1:
            cues = largest_face(read_faces(pixels))
        elif tracker:
            cues = largest_face([track.cues for track in tracker.update(Pyramid(pixels), frame.time_s)])
        latest = cues or latest
        yield Sample(Pyramid(pixels), pixels, latest, cues is not None)


def _load(path: Path | None) -> Floats | None:
    with suppress(OSError, ValueError, EOFError):  # absent or damaged: it is computed again
        return np.load(path, allow_pickle=False) if path else None
    return None
