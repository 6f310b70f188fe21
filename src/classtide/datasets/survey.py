"""Opens every item once, to find those that are corrupt and to take a checksum and a thumbnail."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from classtide.core.errors import InputError
from classtide.core.files import sha256_of
from classtide.core.frame import Floats, Pixels
from classtide.core.parallel import OnProgress, attempt_each, no_progress
from classtide.datasets.frames import clip_duration_s, item_frames
from classtide.datasets.items import Dataset, Item, Problem
from classtide.datasets.likeness import THUMBNAIL_PX, near_duplicate_groups
from classtide.media.inputs import is_photo


class Entry(NamedTuple):
    item: Item
    sha256: str
    duration_s: float  # zero for a photo
    thumbnail: Pixels  # held in memory only

    @property
    def id(self) -> str:
        """Names the content with its label, wherever the file is."""
        return f"{self.sha256[:20]}:{self.item.label}"


@dataclass(frozen=True)
class Survey:
    dataset: Dataset  # its items are those of `entries`, and the rest are among its problems
    entries: list[Entry]

    @cached_property
    def targets(self) -> Floats:
        """The number of each entry's label."""
        numbers = {label: number for number, label in enumerate(self.dataset.labels)}
        return np.array([numbers[entry.item.label] for entry in self.entries])

    @cached_property
    def thumbnails(self) -> Pixels:
        return np.stack([entry.thumbnail for entry in self.entries])

    @cached_property
    def near_duplicates(self) -> Floats:
        """A group number for each entry."""
        return near_duplicate_groups(self.thumbnails)

    @cached_property
    def groups(self) -> Floats:
        """The units that are independent of each other: subjects if known, or else near-duplicates."""
        if not self.dataset.has_subjects:
            return self.near_duplicates
        return np.unique([str(entry.item.subject) for entry in self.entries], return_inverse=True)[1]

    def without(self, errors: dict[int, InputError]) -> "Survey":
        return _gather(self.dataset, [errors.get(index, entry) for index, entry in enumerate(self.entries)])


def survey(dataset: Dataset, on_progress: OnProgress = no_progress) -> Survey:
    results = []
    for result in attempt_each(_look_at, dataset.items):
        results.append(result)
        on_progress("Checking the data", len(results), len(dataset.items))
    return _gather(dataset, results)


def _gather(dataset: Dataset, results: Sequence[Entry | InputError]) -> Survey:
    entries = [result for result in results if isinstance(result, Entry)]
    corrupt = [Problem("corrupt", str(result)) for result in results if isinstance(result, InputError)]
    if not entries:
        raise InputError(f"{dataset.name}: none of its items can be read ({corrupt[0].message})")
    return Survey(
        replace(dataset, items=[one.item for one in entries], problems=dataset.problems + corrupt), entries
    )


def _look_at(item: Item) -> Entry:
    duration_s = 0.0 if is_photo(item.path) else clip_duration_s(item.path)
    pixels = next(item_frames(item.path, 50, duration_s)).pixels
    thumbnail = cv2.resize(pixels, (THUMBNAIL_PX, THUMBNAIL_PX), interpolation=cv2.INTER_AREA)
    return Entry(item, sha256_of(item.path), duration_s, thumbnail)
