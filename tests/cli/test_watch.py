"""The watch command, with a file for a camera."""

import classtide
from tests.support.scenes import run, strips


def test_watch_follows_a_camera_and_can_write_a_report(clip, tmp_path):
    result = run("watch", "--camera", clip, "--seconds", "7", "--out", tmp_path)
    assert result.stdout.startswith("0:00  engaged\n0:04  drowsy\n0:06  engaged\n")
    assert strips(classtide.load_timeline(tmp_path / "timeline.json")) == ["...ZZZ."]
    second = run("watch", "--camera", clip, "--out", tmp_path)
    assert (second.returncode, second.stdout, "--replace" in second.stderr) == (1, "", True)


def test_watch_without_a_camera():
    result = run("watch", "--camera", "99")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "camera 99: cannot be opened" in result.stderr
