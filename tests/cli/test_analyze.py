"""The analyze command, run as its users run it."""

import csv
import json
import os
import pty
import shutil
import subprocess
import sys

import av
import pytest
from PIL import Image

import classtide
from tests.support.meetings import STRIP, share
from tests.support.scenes import gallery, run, write_video

HEADER = [
    "time_s",
    "learner",
    "state",
    "x",
    "y",
    "w",
    "h",
    "yaw_deg",
    "pitch_deg",
    "eye_openness",
    "gaze_deg",
]


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def visible_files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file())


def test_one_video(class_video, class_timeline, tmp_path):
    result = run("analyze", class_video, cwd=tmp_path)
    out = tmp_path / "class"
    assert (result.returncode, result.stderr) == (0, "")
    assert "from 0:10 to 0:20" in result.stdout
    assert result.stdout.endswith(f"Report: {out / 'report.html'}\n")
    assert visible_files(out) == ["report.html", "timeline.csv", "timeline.json"]

    rows = table(out / "timeline.csv")
    assert list(rows[0]) == HEADER
    assert [(int(r["time_s"]), int(r["learner"])) for r in rows] == [
        (s, n) for s in range(30) for n in (1, 2, 3, 4)
    ]
    assert (rows[60]["state"], float(rows[60]["eye_openness"]) < 0.18) == ("drowsy", True)
    document = json.loads((out / "timeline.json").read_text())
    assert (document["format_version"], document["settings"]["rate_fps"]) == (2, 2)
    assert (document["dips"][0]["start_s"], document["dips"][0]["end_s"]) == (10, 20)
    assert classtide.load_timeline(out / "timeline.json") == class_timeline


def test_a_learner_who_is_not_seen_has_empty_cells(tmp_path):
    video = write_video(tmp_path / "off.mp4", lambda t: gallery([0 if t < 4 else None], t), 6)
    assert run("analyze", video, "--out", tmp_path).returncode == 0
    assert list(table(tmp_path / "timeline.csv")[-1].values()) == ["5", "1", "not_seen"] + [""] * 8


def test_a_video_with_no_face_still_gets_a_report(tmp_path):
    video = write_video(tmp_path / "empty room.mp4", lambda t: gallery([None], t), 3)
    result = run("analyze", video, "--out", tmp_path)
    assert (result.returncode, table(tmp_path / "timeline.csv")) == (0, [])
    assert result.stdout.startswith("This recording shows no tiles and no face")
    assert "no tiles and no face" in (tmp_path / "report.html").read_text()


def test_one_bad_file_does_not_stop_a_folder(clip, tmp_path):
    course = tmp_path / "course"
    (course / "term 2").mkdir(parents=True)
    for name in ("week.mp4", "week.MOV", "term 2/неделя #1.mp4", "._week.mp4"):
        shutil.copy(clip, course / name)
    (course / "broken\n.mp4").write_text("no video")
    (course / "notes.pdf").write_text("not for us")
    Image.fromarray(gallery([1], 0)).save(course / "=photo().png")
    Image.new("RGB", (50, 50)).save(course / "wall.jpg")

    result = run("analyze", "course", cwd=tmp_path)
    out = tmp_path / "course-report"
    assert result.returncode == 1
    assert result.stderr == "classtide: course/broken\\n.mp4: is not a video or a photo\n"
    assert [name for name in visible_files(out) if name.endswith(".html")] == [
        "index.html",
        "report.html",
        "term 2/неделя #1/report.html",
        "week-mp4/report.html",
        "week/report.html",
    ]
    assert [(row["file"], row["state"]) for row in table(out / "photos.csv")] == [
        ("./=photo().png", "engaged"),
        ("wall.jpg", "not_seen"),
    ]


@pytest.mark.parametrize("name", ["missing.mp4", "empty.mp4", "text.mp4", "text.jpg", "folder"])
def test_a_bad_input_gets_one_line_and_leaves_nothing(tmp_path, name):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "folder").mkdir()
    for text in ("text.mp4", "text.jpg"):
        (tmp_path / text).write_text("Dear class")
    result = run("analyze", name, "--out", "out", cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith(f"classtide: {name}: ")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "options",
    [
        ["--rate", "0"],
        ["--rate", "nan"],
        ["--exclude-region", "1,2,3"],
        ["--exclude-region", "0,0,inf,5"],
        ["--class-size", "0"],
        ["--start", "soon"],
        ["--start", "1:75"],
        ["--start", "0:05", "--end", "3"],
        ["--break", "0:10"],
        ["--break", "20-10"],
        ["--stream", "0"],
        ["--fast"],
    ],
)
def test_wrong_usage_has_status_2(clip, tmp_path, options):
    result = run("analyze", clip, *options, cwd=tmp_path)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)


def test_exclusions(class_video, tmp_path):
    run(
        "analyze", class_video, "--out", tmp_path, "--exclude-region", "0,0,320,180", "--exclude-learner", "4"
    )
    assert {row["learner"] for row in table(tmp_path / "timeline.csv")} == {"2", "3"}


def test_excluding_a_number_that_does_not_exist_is_an_error(clip, tmp_path):
    result = run("analyze", clip, "--exclude-learner", "7", cwd=tmp_path)
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert result.stderr.endswith("has no learner 7 to exclude; its numbers run from 1 to 1\n")


def test_the_class_size_and_times_as_people_type_them(class_video, tmp_path):
    times = ["--start", "1", "--end", "0:00:29", "--break", "0:10-0:16"]
    result = run("analyze", class_video, "--out", tmp_path, "--class-size", "10", *times)
    assert result.stdout.startswith("4 of 10 learners were in the picture with their camera on")
    document = json.loads((tmp_path / "timeline.json").read_text())
    assert (document["describes_class"], document["coverage"], document["dips"]) == (True, 0.4, [])
    assert [(one["start_s"], one["end_s"], one["view"], one["screen"]) for one in document["layouts"]] == [
        (1, 10, "gallery", None),
        (16, 29, "gallery", None),
    ]
    assert document["layouts"][0]["tiles"][3] == pytest.approx(
        {"x": 322, "y": 182, "w": 316, "h": 176}, abs=4
    )


def test_a_screenshot_gets_a_row_for_each_tile_and_none_for_faces_on_slides_or_avatars(tmp_path):
    Image.fromarray(share([0, "photo", "name", 1], film=True)).save(tmp_path / "meeting.png")
    Image.fromarray(gallery([0], 0)).save(tmp_path / "portrait.png")
    for _ in range(2):  # the second run takes them from its journal
        assert (
            "1 of them is a screenshot of a meeting, with 4 tiles"
            in run("analyze", tmp_path, "--out", tmp_path / "out").stdout
        )
        tiles = table(tmp_path / "out/tiles.csv")
        assert [(row["file"], row["view"]) for row in tiles] == [("meeting.png", "share")] * 4
        assert [int(tiles[1][edge]) for edge in "xywh"] == pytest.approx(STRIP[1], abs=4)
        assert [row["file"] for row in table(tmp_path / "out/photos.csv")] == ["meeting.png"] * 2 + [
            "portrait.png"
        ]


def test_the_annotated_video_is_written_only_on_request_and_is_not_taken_for_a_lesson(clip, tmp_path):
    shutil.copy(clip, tmp_path)
    for _ in range(2):
        assert run("analyze", tmp_path, "--out", tmp_path / "out", "--annotate").returncode == 0
    assert visible_files(tmp_path / "out") == [
        "annotated.mp4",
        "report.html",
        "timeline.csv",
        "timeline.json",
    ]
    rows = table(tmp_path / "out/timeline.csv")
    with av.open(str(tmp_path / "out/annotated.mp4")) as container:
        frames = {int(frame.time): frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)}
    edge = {s: frames[s][int(rows[s]["y"]), int(rows[s]["x"]) + 40].astype(int) for s in (1, 4)}
    assert len(frames) == 8
    assert edge[1][0] < edge[1][1] < edge[1][2]  # blue
    assert edge[4][1] < min(edge[4][0], edge[4][2])  # violet


def test_a_terminal_shows_progress_with_the_time_left(class_video, tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "classtide", "analyze", class_video, "--out", tmp_path]
    subprocess.run(command, stderr=terminal, check=True, env={**os.environ, "TERM": "xterm"})
    shown = os.read(screen, 65536).decode(errors="replace")
    assert "class.mp4" in shown
    assert "%" in shown and "left" in shown
