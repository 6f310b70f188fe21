"""Finds the recordings and photos among files and folders."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from classtide.core.errors import InputError

PHOTO_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".webp",
    ".heic",
    ".heif",
    ".avif",
    ".bmp",
    ".tif",
    ".tiff",
}
VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".mkv", ".avi", ".webm", ".gif"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".wmv", ".flv", ".ogv", ".3gp"),
}


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def media_in(folder: Path) -> Iterator[Path]:
    """Yield the recordings and photos at any depth, with week2 before week10. Hidden ones are passed over."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=natural_order)
        for name in sorted(files, key=natural_order):
            if not name.startswith(".") and Path(name).suffix.lower() in PHOTO_SUFFIXES | VIDEO_SUFFIXES:
                yield Path(parent, name)


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: {'is not a file' if path.exists() else 'no such file or folder'}")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: permission denied")
    if not path.stat().st_size:
        raise InputError(f"{path}: is empty")
