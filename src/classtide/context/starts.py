"""When a recording began, as far as its name, its folder's or the file itself says."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from enum import Enum
from typing import NamedTuple

_DAY = r"(20[0-9]{2})[-_.]?([01][0-9])[-_.]?([0-3][0-9])"
_TIME = r"([0-2][0-9])[-_.:]?([0-5][0-9])(?:[-_.:]?([0-5][0-9]))?"
_STAMP = re.compile(rf"(?P<gmt>GMT)?(?<![0-9]){_DAY}(?:[-_ T]| at ){_TIME}(?![0-9])(?P<after>.{{0,4}})")
_WEBEX = re.compile(r"-20[0-9]{6} [0-9]{4}-[0-9]")


class Witness(Enum):
    NAME = "the recording's name"
    FOLDER = "its folder's name"
    FILE = "the date stored in the video"


class Start(NamedTuple):
    at: datetime  # with a zone if it is in UTC, and without one if it is local time
    witness: Witness
    has_seconds: bool = True


def starts_of(name: str, folder: str, created_at: datetime | None) -> Iterator[Start]:
    """The most trustworthy first. A video's own date is often that of a later conversion."""
    for text, witness in ((name, Witness.NAME), (folder, Witness.FOLDER)):
        if start := start_in(text, witness):
            yield start
    if created_at and 2000 <= created_at.year < 2100:
        yield Start(created_at.replace(tzinfo=created_at.tzinfo or UTC, microsecond=0), Witness.FILE)


def without_start(name: str) -> str:
    return _STAMP.sub(r"\g<after>", name, count=1)


def start_in(name: str, witness: Witness = Witness.NAME) -> Start | None:
    """Zoom's GMT20260302-090000 and Webex's 20260302 0900-1 are in UTC; 2026-03-02 09.00.00 is local."""
    if stamp := _STAMP.search(name):
        year, month, day, hour, minute, second = (int(part or 0) for part in stamp.groups()[1:7])
        is_utc = stamp["gmt"] or stamp["after"].startswith(("UTC", "Z")) or _WEBEX.search(name)
        with suppress(ValueError):
            at = datetime(year, month, day, hour, minute, second, tzinfo=UTC if is_utc else None)
            return Start(at, witness, stamp[7] is not None)
    return None
