"""Leads from a report to its recording, without telling whoever is sent it of the user's folders.

A path that names folders is kept out of the page, in a file beside it. Since whole folders are sent on too,
it is sealed there with the folder's own location, which a browser knows only where the report was made.
"""

import hashlib
import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

# A style sheet is the one kind of file that a page on a disk may read and that cannot run as code.
SIDECAR = ".classtide-video.css"
ROUNDS = 1000  # recording.js has the same


class Link(NamedTuple):
    url: str  # for the page: the recording's, or the sidecar's
    sealed: str = ""  # for the sidecar


def as_url(relative_path: str) -> str:
    return quote(relative_path, errors="surrogateescape")


def link_to(videos: Sequence[Path], folder: Path) -> Link:
    """A recording's parts are set apart by |, which no quoted address has."""
    folder, *videos = (Path(os.path.realpath(path)) for path in (folder, *videos))
    url = "|".join(
        as_url(Path(os.path.relpath(video, folder)).as_posix())
        if video.anchor == folder.anchor
        else video.as_uri()
        for video in videos
    )
    if all(folder.is_relative_to(video.parent) for video in videos):  # the way there is only upward
        return Link(url)
    location = unicodedata.normalize("NFC", unquote(urlsplit(folder.as_uri()).path)).rstrip("/") + "/"
    salt = hashlib.sha256(f"{location}\0{url}".encode()).digest()[:16]
    pad = hashlib.pbkdf2_hmac("sha256", location.encode(), salt, ROUNDS, len(url))
    return Link(SIDECAR, (salt + bytes(a ^ b for a, b in zip(url.encode(), pad, strict=True))).hex())


def write_sidecar(link: Link, path: Path) -> None:
    path.write_text(f":root {{ --recording: x{link.sealed} }}\n", "ascii")
