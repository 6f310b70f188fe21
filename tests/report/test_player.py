"""The report's player, in a real browser."""

import subprocess
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import classtide
from classtide.core.timeline import Part
from classtide.media.inputs import fingerprint_of
from classtide.media.video import Video


@pytest.fixture
def converted(ffmpeg, class_video, tmp_path):
    def convert(name, *options):
        subprocess.run([ffmpeg, "-v", "error", "-i", class_video, *options, tmp_path / name], check=True)
        return tmp_path / name

    return convert


@pytest.fixture
def unlinked(class_timeline, tmp_path):
    return classtide.save(class_timeline, tmp_path / "out").as_uri()


def started_at(page):
    """Chromium lists the time before a late first timestamp as played too."""
    page.wait_for_function("() => !document.querySelector('video').paused")
    position = page.evaluate("document.querySelector('video').currentTime")
    page.wait_for_function("at => document.querySelector('video').currentTime > at", arg=position)
    return page.locator("video").evaluate("({ played }) => played.start(played.length - 1)")


def play_dip(page, url):
    page.goto(url)
    page.get_by_role("button", name="Play from 0:10").click()


@pytest.mark.parametrize(("name", "offset_s"), [("late.mp4", 15), ("late.mkv", 15), ("later.mp4", 24)])
def test_late_timestamps_play_from_the_dip(page, converted, class_timeline, tmp_path, name, offset_s):
    path = converted(name, "-c", "copy", "-output_ts_offset", str(offset_s))
    with Video(path, 1) as video:
        part = Part(name, fingerprint_of(path), 0, video.stated_duration_s, video.first_timestamp_s)
    timeline = replace(class_timeline, source=replace(class_timeline.source, parts=[part]))
    play_dip(page, classtide.save(timeline, tmp_path / "out", path).as_uri())
    assert started_at(page) == pytest.approx(offset_s + 10, abs=0.2)
    expect(page.locator("#readout")).to_contain_text("2 drowsy")


def test_the_keyboard_goes_to_the_player_and_back_and_is_never_covered(
    page, class_timeline, class_video, tmp_path
):
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto(classtide.save(class_timeline, tmp_path, class_video).as_uri())
    button = page.get_by_role("button", name="Play from 0:10")
    button.evaluate("button => button.scrollIntoView({ block: 'end' })")
    button.press("Enter")
    started_at(page)
    expect(page.get_by_role("dialog")).to_be_focused()
    own = button.bounding_box()
    assert 0 <= own["y"] <= page.locator("#player").bounding_box()["y"] - own["height"]
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button).to_be_focused()


def test_each_video_that_will_not_do_gets_a_message_and_another_try(
    page, unlinked, converted, class_video, clip
):
    sound = ("-f", "lavfi", "-i", "anullsrc", "-t", "1", "-s", "64x64")
    play_dip(page, unlinked)
    for file, message in [
        (clip, "This video is 0:08 long, and the one that was analysed is 0:30"),
        (converted("old.avi", "-t", "1"), "cannot play that file"),
        (converted("unseen.mp4", *sound, "-c:v", "mpeg4"), "only the sound"),  # as HEVC is, without a decoder
        (converted("copy.mkv", "-c", "copy"), "not the file that was analysed"),
    ]:
        page.locator("#chooser input").set_input_files(file)
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.locator("#chooser")).to_be_visible()
        assert page.evaluate("document.querySelector('video').paused")
    page.get_by_role("button", name="Play it anyway").click()
    assert started_at(page) == pytest.approx(10, abs=0.2)
    expect(page.get_by_role("alert")).to_have_text("")


def test_a_server_without_range_requests_is_named(browser, class_timeline, converted, tmp_path):
    video = converted("class.mp4", "-c", "copy", "-movflags", "faststart")
    classtide.save(class_timeline, tmp_path / "out", video)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_context() as context:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            play_dip(page := context.new_page(), f"http://127.0.0.1:{server.server_port}/out/report.html")
            expect(page.get_by_role("alert")).to_contain_text("range requests")
        finally:
            server.shutdown()


def test_a_tap_reads_the_curve_and_asks_for_no_file(browser, unlinked):
    with browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(unlinked)
        page.locator("#chart").tap(
            position={"x": page.locator("#chart").bounding_box()["width"] * 0.42, "y": 90}
        )
        expect(page.locator("#readout")).to_have_text("0:12 · 2 engaged, 2 drowsy")
        expect(page.locator("#player")).to_be_hidden()
        page.get_by_role("button", name="Play from 0:12").tap()
        expect(page.locator("#chooser")).to_be_visible()
