"""Results belong to their recording, and another never replaces them unasked."""

import json
import shutil

import pytest
from PIL import Image

import classtide
from classtide import ClasstideError
from classtide.batch.folder import ResultFolder
from classtide.batch.ledger import LEDGER
from tests.support.scenes import gallery, run, write_video
from tests.support.terms import start


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    """Two different recordings."""
    folder = tmp_path_factory.mktemp("short")
    return [write_video(folder / f"{n}.mp4", lambda t, n=n: gallery([n], t), 2 + n, fps=2) for n in (0, 1)]


def placed(video, *paths):
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(video, path)
    return paths[0]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sources(out):
    timelines = {path.parent.name: json.loads(path.read_text()) for path in out.rglob("timeline.json")}
    return {folder: (one["source"]["name"], one["duration_s"]) for folder, one in timelines.items()}


def test_another_course_is_refused_and_a_moved_one_goes_on(short, tmp_path):
    for course, video in zip(("maths", "physics"), short, strict=True):
        placed(video, tmp_path / course / "week1.mp4", tmp_path / course / "week2.mp4")
    run("analyze", "maths", "--out", "out", cwd=tmp_path)
    before = contents(tmp_path / "out")
    result = run("analyze", "physics", "--out", "out", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n"), "--replace" in result.stderr) == (1, 1, True)
    assert contents(tmp_path / "out") == before

    (tmp_path / "maths").rename(tmp_path / "algebra")
    assert run("analyze", "algebra", "--out", "out", cwd=tmp_path).returncode == 0
    assert sources(tmp_path / "out") == {"week1": ("week1.mp4", 2), "week2": ("week2.mp4", 2)}


def test_one_recording_gives_way_only_when_asked_and_takes_its_faces_along(short, tmp_path):
    maths, physics = (placed(video, tmp_path / str(n) / "week1.mp4") for n, video in enumerate(short))
    out = tmp_path / "out"
    run("analyze", maths, "--out", out, "--annotate")
    before = contents(out)
    assert (run("analyze", physics, "--out", out).returncode, contents(out)) == (1, before)
    classtide.save(classtide.analyze(maths), out)
    assert (out / "annotated.mp4").exists()
    assert run("analyze", physics, "--out", out, "--replace").returncode == 0
    assert (sources(out), (out / "annotated.mp4").exists()) == ({"out": ("week1.mp4", 3)}, False)


def test_a_recording_that_took_the_path_of_another_is_not_left_beside_its_faces(short, tmp_path):
    video, out = placed(short[0], tmp_path / "lecture.mp4"), tmp_path / "out"
    run("analyze", video, "--out", out, "--annotate")
    classtide.save(classtide.analyze(placed(short[1], video)), out, video)
    assert (sources(out), (out / "annotated.mp4").exists()) == ({"out": ("lecture.mp4", 3)}, False)


def test_a_namesake_that_is_added_gets_a_folder_of_its_own(short, tmp_path):
    course, out = tmp_path / "course", tmp_path / "out"
    placed(short[0], course / "talk.mp4", course / "gone.mp4")
    run("analyze", course, "--out", out)
    placed(short[1], course / "talk.mkv", course / "gone.mkv")
    (course / "gone.mp4").unlink()
    assert "Skipped 1 file" in run("analyze", course, "--out", out).stdout
    assert sources(out) == {
        "talk": ("talk.mp4", 2),
        "talk-mkv": ("talk.mkv", 3),
        "gone": ("gone.mp4", 2),
        "gone-mkv": ("gone.mkv", 3),
    }


def test_the_library_and_photos_keep_to_it_too(short, tmp_path):
    maths, physics = (placed(video, tmp_path / str(n) / "week1.mp4") for n, video in enumerate(short))
    out = tmp_path / "out"
    classtide.save(classtide.analyze(maths), out)
    with pytest.raises(ClasstideError, match="another recording"):
        classtide.save(other := classtide.analyze(physics), out)
    classtide.save(other, out, replace=True)
    Image.new("RGB", (50, 50)).save(tmp_path / "wall.png")
    assert (run("analyze", tmp_path / "wall.png", "--out", out).returncode, len(sources(out))) == (1, 1)


def test_a_ledger_without_owners_still_knows_its_recording(short, tmp_path):
    classtide.save(timeline := classtide.analyze(short[0]), tmp_path, short[0])
    ledger = json.loads((tmp_path / LEDGER).read_text())
    del ledger["owners"]
    (tmp_path / LEDGER).write_text(json.dumps(ledger))
    with pytest.raises(ClasstideError, match="another recording"):
        classtide.save(classtide.analyze(short[1]), tmp_path, short[1])
    assert classtide.save(timeline, tmp_path, short[0]).exists()


def test_a_second_run_waits_for_the_first(short, tmp_path):
    with ResultFolder(tmp_path, short[:1]).claimed():
        second = start(short[0], "--out", tmp_path)
        assert second.stdout.readline().startswith("Another run is writing")
        assert sources(tmp_path) == {}
    assert (second.communicate()[1], second.returncode, len(sources(tmp_path))) == ("", 0, 1)
