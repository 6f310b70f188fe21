"""Finds and reads every face in a single picture."""

from classtide.core.cues import Cues
from classtide.core.frame import Pixels
from classtide.core.parallel import spread
from classtide.faces.crops import Pyramid
from classtide.faces.reader import Fit, read_cues, search
from classtide.faces.windows import lay_windows


def find_faces(picture: Pyramid) -> list[Fit]:
    windows = [window.square for window in lay_windows(picture.width, picture.height)]
    return in_reading_order(search(picture, windows, taken=[]))


def read_faces(pixels: Pixels) -> list[Cues]:
    picture = Pyramid(pixels)
    return spread(lambda fit: read_cues(picture, fit)[0], find_faces(picture))


def in_reading_order(fits: list[Fit]) -> list[Fit]:
    """Order faces by row, then from left to right. Rows are told apart by the gaps between them."""
    rows: list[list[Fit]] = []
    for fit in sorted(fits, key=lambda fit: fit.face.centre.imag):
        if not rows or fit.face.centre.imag - rows[-1][0].face.centre.imag > 1.2 * fit.face.size:
            rows.append([])
        rows[-1].append(fit)
    return [fit for row in rows for fit in sorted(row, key=lambda fit: fit.face.centre.real)]
