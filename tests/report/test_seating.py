import re
from dataclasses import replace

import classtide
from classtide import State
from classtide.core.learner import Run
from classtide.report.seating import diagrams
from tests.support.timelines import made_up


def test_every_number_is_in_a_diagram_however_often_the_tiles_change_hands(tmp_path):
    first = made_up(size=3)
    learners = [
        replace(one, id=3 * turn + one.id, runs=[Run(60 * turn, 60 * turn + 60, State.ENGAGED)])
        for turn in range(10)
        for one in first.learners
    ]
    timeline = replace(first, learners=learners, layout_changes_s=list(range(60, 600, 60)))
    assert [(one.span.start_s, one.badges[0].number) for one in diagrams(timeline)] == [
        (60 * turn, 3 * turn + 1) for turn in range(10)
    ]
    page = classtide.save(timeline, tmp_path).read_text()
    assert sorted(map(int, re.findall(r">(\d+)</text>", page))) == list(range(1, 31))
    assert "4 shorter layouts" in page
