"""The report, in a real browser."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import classtide
from classtide.analysis.verdict import conclude
from classtide.core.box import Box
from classtide.core.learner import Learner, Run
from classtide.core.states import STATES
from tests.support.meetings import grid, meeting, share
from tests.support.scenes import play, run, write_video

HOSTILE = "<img src=x onerror=alert(1)> \"'#?%20"
TRANSCRIPT = """WEBVTT

00:08.000 --> 00:12.000
if a &lt;/script&gt; &lt;b&gt;b&lt;/b&gt;

00:25.000 --> 00:28.000
Much later
"""


@pytest.fixture(scope="module")
def report(class_video, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    video = folder / f"{HOSTILE}.mp4"
    shutil.copy(class_video, video)
    video.with_suffix(".vtt").write_text(TRANSCRIPT)
    return classtide.save(classtide.analyze(video), folder / "out", video)


def video_time(page):
    page.wait_for_function("() => document.querySelector('video').played.length")
    return page.evaluate("document.querySelector('video').played.start(0)")


def test_it_tells_the_story_and_keeps_text_as_text(page, report):
    page.goto(report.as_uri())
    expect(page.locator("h1")).to_have_text(f"{HOSTILE}.mp4")
    expect(page.locator(".lead")).to_contain_text("from 0:10 to 0:20, when it fell to 50% from 100%")
    expect(page.locator(".meaning")).to_contain_text("facing the screen with eyes open")
    expect(page.locator("blockquote")).to_have_text("0:08 if a </script> <b>b</b>")
    expect(page.get_by_role("img", name="Learner 1: engaged 20 s, drowsy 10 s")).to_be_attached()
    assert page.locator("img, image, canvas").count() == 0
    assert "base64" not in report.read_text()


def test_a_dip_plays_the_video_from_its_start(page, report):
    page.goto(report.as_uri())
    page.get_by_role("button", name="Play from 0:10").click()
    assert video_time(page) == pytest.approx(10, abs=0.2)


def test_a_click_on_the_curve_plays_from_there(page, report):
    page.goto(report.as_uri())
    page.locator("#chart").click(
        position={"x": page.locator("#chart").bounding_box()["width"] * 0.82, "y": 90}
    )
    assert video_time(page) == pytest.approx(24, abs=0.2)


def test_the_keyboard_reads_and_plays(page, report):
    page.goto(report.as_uri())
    for key in ("Tab", "PageUp", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "0:12 · 2 engaged, 2 drowsy")
    page.keyboard.press("Enter")
    assert video_time(page) == pytest.approx(12, abs=0.2)
    page.keyboard.press("Escape")
    expect(page.locator("#player")).to_be_hidden()


def test_a_report_that_was_moved_asks_for_the_video(page, report, class_video, tmp_path):
    page.goto(shutil.copy(report, tmp_path / "moved.html").as_uri())
    page.get_by_role("button", name="Play from 0:10").click()
    expect(page.locator("#chooser")).to_be_visible()
    page.locator("#chooser input").set_input_files(class_video)
    assert video_time(page) == pytest.approx(10, abs=0.2)


def test_results_name_none_of_the_users_folders_and_play_only_where_they_were_made(
    page, class_video, tmp_path
):
    private, out = tmp_path / "Ada Lovelace/appeals", tmp_path / "reports é#1"
    private.mkdir(parents=True)
    (private / "broken.mp4").write_text("no video")
    (private / "empty").mkdir()
    inputs = [
        shutil.copy(class_video, private),
        *(private / one for one in ("broken.mp4", "gone.mp4", "empty")),
    ]
    for folder in "abc":
        (private / folder / "x").mkdir(parents=True)
        page.screenshot(path=private / folder / "x/photo.png")
        inputs.append(private / folder / "x/photo.png")
    run("analyze", *inputs, "--out", out)
    assert (out / "index.html").read_text().count(".mp4: ") == 2
    files = [path for path in out.rglob("*") if path.is_file()]
    assert [path for path in files if re.search("Lovelace|appeals", path.read_text())] == []

    page.goto((out / "class/report.html").as_uri())
    page.get_by_role("button", name="Play from 0:10").click()
    assert video_time(page) == pytest.approx(10, abs=0.2)
    page.goto((out.rename(tmp_path / "sent on") / "class/report.html").as_uri())
    page.get_by_role("button", name="Play from 0:10").click()
    expect(page.locator("#chooser")).to_be_visible()


def test_the_index_leads_to_each_report_and_every_page_fits_a_phone(page, clip, tmp_path):
    for name in (f"{HOSTILE}.mp4", "second.mp4"):
        shutil.copy(clip, tmp_path / name)
    page.set_viewport_size({"width": 320, "height": 600})
    page.screenshot(path=tmp_path / f"{HOSTILE}.png")
    run("analyze", tmp_path, "--out", tmp_path / "out")
    for link, title in ((HOSTILE, f"{HOSTILE}.mp4"), ("The report on 1 photo", f"{HOSTILE}.png")):
        page.goto((tmp_path / "out/index.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator("h1")).to_have_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_an_event_plays_and_a_sample_is_drawn_as_one(page, tmp_path):
    def draw(time_s):
        if time_s >= 36:
            return share([0, 1, 2, "name"], time_s)
        return meeting(
            [0, *(["name"] * 6 if 12 <= time_s < 24 else range(1, 7))], grid(7, 3), time_s, speaker=0
        )

    video = write_video(tmp_path / "meeting.mp4", draw, 46, fps=2)
    video.with_suffix(".vtt").write_text(TRANSCRIPT)
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto(classtide.save(classtide.analyze(video), tmp_path / "out", video).as_uri())
    expect(page.locator(".lead")).to_contain_text("From 0:12 to 0:24, all 6 cameras that were on went off")
    expect(page.locator(".dip blockquote")).to_contain_text("if a </script>")
    expect(page.locator(".event-band")).to_have_attribute("x", "12")
    assert page.locator("path.sample").get_attribute("d").startswith("M36,")
    expect(page.locator(".left-out")).to_have_text("1")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("slider").press("End")
    expect(page.locator("#readout")).to_have_text("0:45 · 3 engaged, 1 not seen · only a sample of the class")
    page.get_by_role("button", name="Play from 0:12").click()
    assert video_time(page) == pytest.approx(12, abs=0.3)


def test_a_report_without_the_class_shows_no_figure_for_it(page, tmp_path):
    page.goto(classtide.save(play(lambda t: share([0, 1], t), 22), tmp_path).as_uri())
    expect(page.locator(".lead")).to_contain_text("a shared screen and 2 thumbnails")
    expect(page.locator(".figures dt")).to_have_text(["Coverage"])
    expect(page.locator(".engagement path.line")).to_have_attribute("d", "")


def three_hours(timeline):
    rng, duration_s, learners = np.random.default_rng(0), 3 * 3600, []
    for number in range(49):
        edges = np.unique([0, *rng.integers(duration_s, size=1200), duration_s]).tolist()
        codes = rng.choice(5, len(edges), p=[0.7, 0.1, 0.1, 0.03, 0.07])
        runs = [
            Run(start, end, STATES[code]) for start, end, code in zip(edges, edges[1:], codes, strict=False)
        ]
        learners.append(
            Learner(number + 1, Box((number % 7 + 0.3) / 7, (number // 7 + 0.3) / 7, 0.04, 0.06), runs)
        )
    layouts = [replace(timeline.layouts[0], end_s=duration_s)]
    return conclude(replace(timeline, duration_s=duration_s, learners=learners, layouts=layouts, measures={}))


def test_three_hours_of_49_learners_stay_light(page, class_timeline, tmp_path):
    report = classtide.save(three_hours(class_timeline), tmp_path)
    page.goto(report.as_uri())
    assert page.locator(".strip").count() == 49
    assert page.locator("*").count() < 2500
    assert report.stat().st_size < 1_000_000
