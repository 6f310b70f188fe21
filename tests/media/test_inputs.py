"""Nothing in a folder is passed over without a word."""

import os
import shutil
import subprocess
import sys

import pytest

from classtide import ClasstideError
from classtide.batch.plan import plan
from classtide.media.inputs import media_in
from tests.support.needs import need


def made(folder, *names, content=b"G\0"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def found(folder):
    planned = plan([folder])
    return [name.as_posix() for name in planned.videos.values()], [one.for_pages for one in planned.problems]


def test_a_transport_stream_is_a_recording_and_typescript_is_not(tmp_path):
    made(tmp_path, "week.ts", "tape.VOB")
    made(tmp_path, "app.ts", "module.mts", content=b"export const answer = 42;\n")
    assert found(tmp_path) == (["tape.VOB", "week.ts"], [])


def test_links_are_followed_once_and_never_upward(tmp_path):
    made(tmp_path, "disk/a.mp4", "course/week/b.mp4", "private.mp4")
    course = tmp_path / "course"
    for link, target in {"archive": "../disk", "twin": "../disk", "up": "..", "week/back": ".."}.items():
        (course / link).symlink_to(target)
    (tmp_path / "disk/round").symlink_to(course)
    assert found(course) == (["archive/a.mp4", "week/b.mp4"], [])


def test_what_cannot_be_read_is_named(tmp_path):
    made(tmp_path, "raw/double_click_to_convert_01.zoom", "done/talk.arf", "done/talk.mp4")
    for link, target in {"loop": "loop", "week 3": "/no/such/disk", "notes.pdf": "gone.pdf"}.items():
        (tmp_path / link).symlink_to(target)
    assert found(tmp_path) == (
        ["done/talk.mp4"],
        [
            "loop: is a link that leads back to itself",
            "week 3: is a link to something that is not there",
            "raw/double_click_to_convert_01.zoom: must first be converted to MP4, "
            "by the program that recorded it",
        ],
    )
    with pytest.raises(ClasstideError, match="leads back"):  # a data set must not lose a part silently
        list(media_in(tmp_path))


def test_locked_folders_and_looping_links_stop_nothing_else(clip, tmp_path):
    course = tmp_path / "course"
    made(course, "locked/a.mp4", "listed/b.mp4")
    shutil.copy(clip, course / "good.mp4")
    (course / "loop.mp4").symlink_to("loop.mp4")
    (course / "locked").chmod(0)
    (course / "listed").chmod(0o444)
    as_user = []
    if os.geteuid() == 0:
        setpriv = need(shutil.which("setpriv"), "setpriv, without which root reads any folder")
        as_user = [setpriv, "--bounding-set=-dac_override,-dac_read_search"]
    command = [
        *as_user,
        sys.executable,
        "-m",
        "classtide",
        "analyze",
        "course",
        "course/loop.mp4",
        "--out",
        "out",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    for name in ("locked", "listed"):
        (course / name).chmod(0o755)
    assert (result.returncode, sorted(set(result.stderr.splitlines()))) == (
        1,
        [
            "classtide: course/listed/b.mp4: permission denied",
            "classtide: course/locked: permission denied",
            "classtide: course/loop.mp4: is a link that leads back to itself",
        ],
    )
    assert (tmp_path / "out/course/good/report.html").exists()
