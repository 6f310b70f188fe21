"""What was found in photos, in plain words."""

from collections import Counter
from collections.abc import Collection, Mapping

from classtide.core.reading import Reading
from classtide.core.states import STATES, State
from classtide.core.words import counted
from classtide.faces.options import LandmarkOptions


def summarise_photos(photos: Mapping[str, Reading]) -> list[str]:
    counts = sum((reading.counts for reading in photos.values()), Counter[State]())
    found = f"{counted(counts.total(), 'face')} in {counted(len(photos), 'photo')}"
    states = ", ".join(f"{counts[state]:,} {state.words}" for state in STATES if counts[state])
    sentences = [f"{found}: {states}." if states else f"{found}."]
    faces = (face for reading in photos.values() for face in reading.learners)
    if labels := Counter(face.prediction.label for face in faces if face.prediction):
        sentences.append(
            f"The model says: {', '.join(f'{n:,} {label}' for label, n in labels.most_common())}."
        )
    if layouts := [reading.layout for reading in photos.values() if reading.layout]:
        tiles = counted(sum(len(layout.tiles) for layout in layouts), "tile")
        which = (
            "It is a screenshot"
            if len(photos) == 1
            else f"{len(layouts):,} of them {'is a screenshot' if len(layouts) == 1 else 'are screenshots'}"
        )
        sentences.append(f"{which} of a meeting, with {tiles}{' in all' * (len(layouts) > 1)}.")
    if states and (empty := sum(not reading.learners for reading in photos.values())):
        sentences.append(f"No face was found in {counted(empty, 'photo')}.")
    return [*sentences, *_on_small_faces(photos.values())]


def _on_small_faces(photos: Collection[Reading]) -> list[str]:
    layouts = (one.layout for one in photos if one.layout and len(one.learners) < len(one.layout.tiles))
    widths = (face.cues.w for reading in photos for face in reading.learners if face.cues)
    faults = []
    if tile := next(filter(None, (layout.too_small_tile for layout in layouts)), None):
        faults.append(f"In tiles of {tile.w:.0f}×{tile.h:.0f} pixels faces are often too small to find.")
    if count := sum(width < LandmarkOptions.min_eye_face_px for width in widths):
        faults.append(f"The eyes of {counted(count, 'face')} are too small to judge.")
    return [*faults, "Use a larger picture, such as one at the screen's full size."] if faults else []
