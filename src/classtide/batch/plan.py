"""Sorts the inputs that a user names into recordings and photos, and names each."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from classtide.batch.folder import ResultFolder
from classtide.media.inputs import is_photo, media_in

ANNOTATED = "annotated.mp4"
RESERVED = {"index.html", "report.html", "photos.csv"}


@dataclass(frozen=True)
class Plan:
    videos: dict[str, Path]  # by the folder that each one's results go in
    photos: dict[str, Path]  # by the name shown
    problems: list[str]

    @property
    def is_one_video(self) -> bool:
        return len(self.videos) == 1 and not self.photos


def plan(inputs: Sequence[Path]) -> Plan:
    files: dict[Path, Path] = {}  # each file once, as it was first named
    problems = []
    for path in inputs:
        found = [file for file in media_in(path) if not _is_ours(file)] if path.is_dir() else [path]
        if not path.exists() or not found:
            problems.append(
                f"{path}: {'holds no video or photo' if path.exists() else 'no such file or folder'}"
            )
            continue
        for file in found:
            files.setdefault(Path(os.path.abspath(file)), file)  # noqa: PTH100 (a link keeps its own name)

    root = _common_folder([path for path in inputs if path.exists()])
    videos: dict[str, Path] = {}
    photos: dict[str, Path] = {}
    taken = set(RESERVED)
    for absolute, file in files.items():
        name = absolute.relative_to(root or absolute.anchor)
        if is_photo(file):
            photos[name.as_posix()] = file
            continue
        # talk.mp4 and talk.mkv must not share a folder, even where the disk ignores case.
        stem = name.with_suffix("").as_posix().rstrip(". ") or "video"
        choices = chain([stem, f"{stem}-{name.suffix[1:]}"], (f"{stem}-{number}" for number in count(2)))
        folder = next(choice for choice in choices if choice.casefold() not in taken)
        taken.add(folder.casefold())
        videos[folder] = file
    return Plan(videos, photos, problems)


def _is_ours(file: Path) -> bool:
    return file.name == ANNOTATED and ResultFolder(file.parent).wrote(ANNOTATED)


def _common_folder(inputs: Sequence[Path]) -> Path | None:
    try:
        return Path(os.path.commonpath([os.path.abspath(p if p.is_dir() else p.parent) for p in inputs]))  # noqa: PTH100
    except ValueError:  # there are none, or they are on different drives
        return None
