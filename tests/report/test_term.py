from dataclasses import replace

from classtide.core.layout import View
from classtide.core.timeline import Note
from classtide.report.pages import write_index
from classtide.report.term import Lesson, courses
from tests.support.timelines import made_up


def lesson(engaged, **fields):
    return Lesson.of(made_up(engaged=engaged, duration_s=60, **fields))


def index(lessons, tmp_path):
    write_index(lessons, 0, [], path := tmp_path / "index.html")
    return " ".join(path.read_text().partition("<body>")[2].split())


def test_a_folder_for_each_meeting_is_still_one_course():
    names = [
        "intro",
        "physics/2026-01-05/a",
        "physics/2026-01-05/b",
        "physics/2026-01-12/a",
        "maths/a",
        "maths/b",
    ]
    found = {course.name: len(course.lessons) for course in courses(dict.fromkeys(names))}
    assert found == {"": 1, "physics": 3, "maths": 2}


def test_a_lesson_that_zoom_named_goes_by_its_folder():
    (course,) = courses(
        dict.fromkeys(["2026-03-09 Waves/zoom_0", "2026-03-02 Tides/GMT20260302-090000_Recording"])
    )
    assert list(course.titles.values()) == ["2026-03-02 Tides", "2026-03-09 Waves"]


def test_a_falling_term_falls_and_names_that_give_no_order_give_no_trend(tmp_path):
    weeks = {"week 3": lesson(6), "week 4": lesson(5), "week 1/video": lesson(9), "week 2/video": lesson(8)}
    assert "85% in the earlier lessons and 55% in the later" in index(weeks, tmp_path)
    topics = dict(zip(("tides", "waves", "intro", "moon"), weeks.values(), strict=True))
    assert "earlier" not in index(topics, tmp_path)


def test_lessons_with_caveats_are_not_ranked(tmp_path):
    cut = [Note("truncated", "It is cut short.")]
    page = index({f"week {n}": lesson(9 - n, notes=cut) for n in range(4)}, tmp_path)
    assert ("highest" in page, "earlier" in page, "not compared" in page) == (False, False, True)


def test_people_are_not_set_side_by_side(tmp_path):
    people = {name: lesson(n, size=1, view=View.SINGLE) for n, name in enumerate(("Ada", "Ben"))}
    page = index(people, tmp_path)
    assert ("%" in page, "--participants" in page) == (False, True)


def test_a_long_term_fits_a_phone_whole(page, tmp_path):
    one = lesson(8)
    index({f"week {n}": replace(one, engagement=1 - n / 100) for n in range(1, 46)}, tmp_path)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".term a").last.bounding_box()["x"] < 350
    assert page.locator(".lessons li").first.bounding_box()["height"] < 130
