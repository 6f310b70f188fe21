"""Folders for files that are still being written. A lock tells a live process's from a killed one's."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from classtide.server.store.database import new_id


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yield a file's name on the same disk as `path`. Unless it is moved away, it is deleted afterwards."""
    folder = path.with_name(f".{path.name}.{new_id()}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(_lock_of(folder)):
            folder.mkdir()
            yield folder / path.name
    finally:
        _delete(folder)


def delete_drafts(path: Path) -> None:
    """Those in progress too, for when what they belong to is deleted."""
    for draft in path.parent.glob(f".{path.name}.*.part"):
        _delete(draft)


def delete_if_abandoned(draft: Path) -> None:
    with suppress(Timeout, FileNotFoundError):
        with FileLock(_lock_of(draft), timeout=0):
            pass  # nobody comes back to a draft, so it need not stay locked
        _delete(draft)


def _lock_of(draft: Path) -> Path:
    return draft.with_suffix(".lock")


def _delete(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    for file in (draft, _lock_of(draft)):  # up to release 0.2, a draft was a plain file
        with suppress(OSError):  # Windows keeps an open file, which its writer then deletes
            file.unlink()
