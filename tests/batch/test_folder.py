"""Results never cost the user a file."""

import shutil

import pytest

import classtide
from classtide import ClasstideError
from classtide.batch.folder import ResultFolder
from tests.support.scenes import run


@pytest.mark.parametrize("edited", [False, True])
def test_a_file_that_it_did_not_write_or_that_was_edited_is_left_alone(
    class_timeline, clip, tmp_path, edited
):
    if edited:
        classtide.save(class_timeline, tmp_path, clip)
    (tmp_path / "timeline.csv").write_text("my own work")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run("analyze", clip, "--out", tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "timeline.csv" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_two_recordings_of_one_name_do_not_share_the_default_folder(clip, tmp_path):
    for course in ("maths", "physics", "maths"):
        (tmp_path / course).mkdir(exist_ok=True)
        run("analyze", shutil.copy(clip, tmp_path / course / "week1.mp4"), cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.glob("week*")) == ["week1", "week1-report"]


def test_a_failed_write_leaves_the_earlier_results_whole(class_timeline, tmp_path):
    classtide.save(class_timeline, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    writers = {
        "report.html": lambda path: path.write_text("new"),
        "timeline.csv": lambda path: (path / "x").touch(),
    }
    with pytest.raises(ClasstideError, match="cannot be written"):
        ResultFolder(tmp_path, replace=True).write(writers)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_out_naming_a_file_is_refused(clip):
    result = run("analyze", clip, "--out", clip / "results")
    assert (result.returncode, "is a file" in result.stderr) == (1, True)
