"""A copy of a photo with each face's number and state drawn on it. It shows the faces."""

from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from classtide.core.reading import Reading
from classtide.core.timeline import Row
from classtide.media.photo import read_photo
from classtide.report.overlay import draw_states

FACE_PX = 110  # a face this wide has room for its label
SHORTEST_PX, LONGEST_PX = 640, 3200  # of the longer side


def write_annotated_photo(reading: Reading, photo: Path, path: Path) -> None:
    """It is scaled so that the labels can be read, and keeps none of the photo's metadata."""
    boxes = [(face, face.cues.box) for face in reading.learners if face.cues]
    side = max(reading.size)
    wanted = FACE_PX / median(box.w for _, box in boxes) if boxes else 1
    scale = min(max(wanted, SHORTEST_PX / side), LONGEST_PX / side)
    width, height = (max(1, round(edge * scale)) for edge in reading.size)
    pixels = np.array(Image.fromarray(read_photo(photo)).resize((width, height)))
    rows = (
        Row(0, face.learner, face.state, *box.scaled(scale))._replace(prediction=face.prediction)
        for face, box in boxes
    )
    draw_states(pixels, rows)
    Image.fromarray(pixels).save(path, "JPEG", quality=88)
