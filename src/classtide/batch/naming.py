"""Gives each of many recordings its own folder of results, and never another's."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count
from pathlib import Path

from classtide.batch.filenames import ANNOTATED_PHOTOS, INDEX, PHOTO_FILES
from classtide.batch.folder import ResultFolder
from classtide.batch.ledger import Ledger, Marks


def folder_names(
    videos: Mapping[Path, Path], marks: Mapping[Path, Marks], top: ResultFolder
) -> dict[Path, str]:
    """A recording keeps the folder that it has. The others get the first name that is free."""
    taken, chosen = {INDEX, ANNOTATED_PHOTOS, *PHOTO_FILES}, dict[Path, str]()

    @cache
    def owners(folder: str) -> Marks:
        ledger = Ledger.read(top.path / folder)
        return Marks().union(
            *(own for file, own in ledger.owners.items() if (top.path / folder / file).exists())
        )

    def take(video: Path, folder: str) -> None:
        chosen[video] = folder
        taken.add(folder.casefold())  # some disks ignore case

    for video, name in videos.items():
        for tried, folder in enumerate(_candidates(name)):
            if owners(folder) & marks[video] and folder.casefold() not in taken:
                take(video, folder)
            if video in chosen or (tried > 1 and not owners(folder)):
                break
    for video, name in videos.items():
        if video not in chosen:
            free = (one for one in _candidates(name) if one.casefold() not in taken)
            take(video, next(one for one in free if top.replace or not owners(one)))
    return {video: chosen[video] for video in videos}


def _candidates(name: Path) -> Iterator[str]:
    stem = name.with_suffix("").as_posix().rstrip(". ") or "video"
    yield from (stem, f"{stem}-{name.suffix[1:]}")
    yield from (f"{stem}-{number}" for number in count(2))
