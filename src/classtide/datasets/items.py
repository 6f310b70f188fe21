"""A labelled data set, whatever its layout on disk."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from classtide.media.inputs import is_photo

Part = Literal["train", "validation", "test"]
PARTS: tuple[Part, ...] = ("train", "validation", "test")
PART_NAMES: dict[str, Part] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


class Item(NamedTuple):
    path: Path
    label: str
    subject: str | None = None
    part: Part | None = None


class Problem(NamedTuple):
    """An item that is left out, and why."""

    kind: Literal["missing", "corrupt", "unlabelled", "repeated"]
    message: str


@dataclass(frozen=True)
class Dataset:
    name: str
    layout: Literal["daisee", "folders", "table"]
    items: list[Item]
    labels: list[str]
    ordered: bool = False
    engaged: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    target: str | None = None  # which of DAiSEE's states

    @property
    def is_clips(self) -> bool:
        return not is_photo(self.items[0].path)

    @property
    def has_subjects(self) -> bool:
        return self.items[0].subject is not None

    @property
    def has_parts(self) -> bool:
        return self.items[0].part is not None

    @property
    def left_out(self) -> dict[str, int]:
        return dict(Counter(problem.kind for problem in self.problems))
