import io
import re

import pytest
from pypdf import PdfReader

import classtide
from tests.support.texts import lesson, vtt, write_frame


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_pdf_has_every_dip_and_every_line(browser, tmp_path, has_scripts):
    cues = [(at_s, at_s + 2, "Ada Ray", f"Line {at_s}.") for at_s in range(0, 1800, 2)]
    (tmp_path / "talk.vtt").write_text(vtt(*cues))
    dips = [(100, 300), *((at_s, at_s + 30) for at_s in range(400, 1100, 100))]  # one is longer than a page
    timeline = lesson(write_frame(tmp_path / "talk.mp4"), dips=dips)
    with browser.new_context(java_script_enabled=has_scripts) as context:
        page = context.new_page()
        page.goto(classtide.save(timeline, tmp_path / "out").as_uri())
        text = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
        assert page.locator("details[open]").count() == 0
    assert len(re.findall(r"Fell\s+to", text)) == 8
    assert re.findall(r"Line \d+\.", text) == [line.text for dip in timeline.dips for line in dip.said]
