import pytest

from classtide.report.order import Order, in_order


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (["week 1/video", "Week_2/video", "week 3", "week 10"], Order.NUMBER),
        (["cs101 lecture 2 waves", "cs101 lecture 10 tides"], Order.NUMBER),
        (["Waves 2026-03-02/zoom_0", "GMT20260309-090000_Recording", "Tides 16 March 2026"], Order.DATE),
        (["b 2026-03-02 09.00.00", "a 2026-03-02 14.00.00"], Order.DATE),
        (["23.02.2026", "02.03.2026"], Order.DATE),
        (["12-15-2025", "01-05-2026"], Order.DATE),
        (["Dec 15, 2025", "January 5th 2026"], Order.DATE),
        (["02-03-2026", "03-02-2026"], Order.NAME),
        (["2 March", "9 Feb"], Order.NAME),
        (["2.3", "9.2"], Order.NAME),
        (["2026-03-02", "intro"], Order.NAME),
        (["final", "intro", "tides"], Order.NAME),
    ],
)
def test_lessons_come_in_the_order_that_their_names_give(names, order):
    assert in_order(names[::-1]) == in_order(names) == (names, order)
