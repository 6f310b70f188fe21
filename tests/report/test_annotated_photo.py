import csv

import numpy as np
from PIL import Image

import classtide
from classtide import State
from classtide.batch.plan import plan
from classtide.report.overlay import COLOURS
from tests.support.scenes import gallery, run
from tests.support.timelines import made_up


def test_a_group_has_the_same_numbers_on_the_page_in_the_table_and_in_the_picture(page, tmp_path):
    photo, out = tmp_path / "group.png", tmp_path / "out"
    Image.fromarray(gallery([0, 1, 2, 3], 0)).save(photo)
    assert run("analyze", photo, "--out", out, "--annotate", "--exclude-learner", 2).returncode == 0
    rows = csv.DictReader((out / "photos.csv").read_text().splitlines())
    assert [row["learner"] for row in rows] == ["1", "3", "4"]

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((out / "report.html").as_uri())
    assert page.locator(".badge text").all_text_contents() == ["1", "3", "4"]
    assert page.locator(".badge text").first.bounding_box()["height"] >= 12
    assert "3 engaged: no.\xa01, 3, 4" in page.locator(".photos").inner_text()

    pixels = np.array(Image.open(drawn := out / "annotated-photos/group.png.jpg"), int)
    is_marked = np.abs(pixels - COLOURS[State.ENGAGED]).max(axis=2) < 15
    quarters = [part for half in np.array_split(is_marked, 2) for part in np.array_split(half, 2, axis=1)]
    assert [part.sum() > 300 for part in quarters] == [True, False, True, True]
    assert list(plan([tmp_path]).photos) == ["group.png"]

    classtide.save(made_up(), out, replace=True)
    assert not drawn.exists()
