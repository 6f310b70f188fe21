"""Which face gets which seat, from made-up detections."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classtide import Box
from classtide.core.layout import Layout, View
from classtide.layout.seating import Seating, Sighting
from classtide.layout.tracker import Stretch

SIZE = (1000, 500)
TILES = tuple(Box(x, y, 500, 250) for y in (0, 250) for x in (0, 500))
GALLERY, ROOM = Layout(View.GALLERY, TILES), Layout(View.NONE)
CAMERAS = list(np.random.default_rng(0).uniform(0, 255, (6, 9, 16, 3)))


def face(track, x, y, size=80, **flags):
    return Sighting(track, Box(x - size / 2, y - size / 2, size, size), **flags)


def opened(layout, glimpses=None):
    seating = Seating()
    glimpses = glimpses or CAMERAS[: len(layout.tiles) or 1]
    seating.open(Stretch(0, layout, SIZE), glimpses)
    seating.remember(glimpses, 0)
    return seating


def numbers(seating, time_s, *faces):
    seated = {sighting.track: seat.number for seat, sighting in seating.assign(faces, time_s).items()}
    return [seated.get(one.track) for one in faces]


def present(seating):
    return [seat.number for seats in seating.by_region for seat in seats if seat.is_present]


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 499), st.integers(20, 200)), max_size=30))
def test_a_lone_face_has_its_tiles_number_wherever_it_goes(faces):
    seating = opened(GALLERY)
    for track, (x, y, size) in enumerate(faces):
        assert numbers(seating, track, face(track, x, y, size)) == [1 + x // 500 + 2 * (y // 250)]
    assert present(seating) == [1, 2, 3, 4]


def test_two_people_in_a_tile_keep_their_own_seats():
    seating = opened(GALLERY)
    for time_s in range(10):
        assert numbers(seating, time_s, face(1, 150, 120, 90), face(2, 350, 120)) == [1, 5]
    assert numbers(seating, 10, face(3, 340, 125)) == [5]
    assert numbers(seating, 11, face(4, 160, 120), face(3, 340, 125)) == [1, 5]


def test_a_face_that_slides_from_the_stage_into_a_thumbnail_over_it_takes_that_seat():
    seating = opened(Layout(View.SPEAKER, (Box(0, 0, *SIZE), Box(800, 0, 200, 110))))
    assert [numbers(seating, time_s, face(1, x, 60)) for time_s, x in enumerate((700, 900))] == [[1], [2]]


def test_a_passer_by_and_an_ear_get_no_seat():
    seating = opened(GALLERY)
    assert numbers(seating, 0, face(1, 250, 120), face(2, 80, 60, 30), face(3, 400, 120, has_mesh=False)) == [
        1,
        None,
        None,
    ]


def test_a_face_on_the_shared_screen_gets_no_seat():
    seating = opened(Layout(View.SHARE, (Box(800, 0, 200, 112),), Box(0, 0, *SIZE)))
    assert numbers(seating, 0, face(1, 900, 50, 40), face(2, 400, 250)) == [1, None]
    assert seating.seats[0].is_presenter


def test_a_layout_that_returns_brings_back_the_seats_of_the_same_cameras():
    seating = opened(GALLERY, [*CAMERAS[:3], None])
    seating.open(Stretch(10, Layout(View.SHARE, (), Box(0, 0, *SIZE)), SIZE), [])
    assert present(seating) == []
    seating.open(Stretch(20, GALLERY, SIZE), [CAMERAS[0] * 1.1, CAMERAS[1], CAMERAS[5], None])
    assert present(seating) == [1, 2, 5, 4]
    assert seating.seats[0].spans == [(0, 10), (20, math.inf)]


def test_tiles_that_trade_places_are_handed_over_and_a_new_background_is_not():
    seating, jumped = opened(GALLERY), [face(1, 250, 120, is_break=True), face(2, 750, 120, is_break=True)]
    assert seating.handovers(jumped, [CAMERAS[1], CAMERAS[0], *CAMERAS[2:4]]) == {0, 1}
    assert seating.handovers(jumped[:1], [CAMERAS[3], *CAMERAS[1:3], None]) == {0, 3}
    assert seating.handovers(jumped[:1], [CAMERAS[5], *CAMERAS[1:4]]) == set()
    assert seating.handovers(jumped, CAMERAS[:4]) == set()


def test_a_better_reading_keeps_the_seats_and_drops_one_that_was_on_the_screen():
    seating, stretch = Seating(), Stretch(0, ROOM, SIZE)
    seating.open(stretch, CAMERAS[:1])
    assert numbers(seating, 0, face(1, 900, 50, 40), face(2, 400, 250)) == [1, 2]
    stretch.layout = Layout(View.SHARE, (Box(800, 0, 200, 112), Box(800, 112, 200, 112)), Box(0, 0, *SIZE))
    seating.revise()
    assert [seat.spans for seat in seating.seats] == [[(0, math.inf)], [], [(0, math.inf)]]


def test_seats_in_a_room_go_with_the_camera_and_come_back():
    seating = opened(ROOM)
    assert numbers(seating, 0, face(1, 200, 250), face(2, 700, 250)) == [1, 2]
    seating.pan(-0.5, 1)
    assert (numbers(seating, 1, face(3, 200, 250), face(4, 700, 250)), present(seating)) == ([2, 3], [2, 3])
    seating.pan(0.5, 2)
    assert (numbers(seating, 2, face(5, 210, 250), face(6, 690, 250)), present(seating)) == ([1, 2], [1, 2])
