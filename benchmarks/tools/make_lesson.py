"""Render a gallery-view lesson with known answers from the Pointing'04 photos.

Each tile shows one real person. A seeded script decides, second by second, whether they face
the screen, look away or have their camera off, and makes most of the class look away during
one dip. Tiles drift and carry sensor noise, so no two frames are alike.

Writes VIDEO and, beside it, <name>.truth.csv with one row per tile and second:
time_s, tile, state, dip, and the tile's rectangle x, y, w, h.
"""

import argparse
import csv
import math
import re
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.data import DATA

PHOTO_NAME = re.compile(r"person(\d{3})\d{2}([+-]\d+)([+-]\d+)\.jpg")
FACING = [(0, 0), (0, 0), (0, 15), (0, -15), (-15, 0), (15, 0)]  # (tilt, pan) in degrees
AWAY = [(tilt, pan) for tilt in (-15, 0, 15) for pan in (-75, -60, 60, 75)]
DIP_SECONDS = 20

Pose = tuple[int, int]
Step = tuple[str, Pose]


def find_sittings(folder: Path) -> list[dict[Pose, Path]]:
    """Return each sitting's photos by pose."""
    sittings: dict[str, dict[Pose, Path]] = {}
    for path in folder.rglob("*.jpg"):
        if match := PHOTO_NAME.fullmatch(path.name):
            sittings.setdefault(match[1], {})[int(match[2]), int(match[3])] = path
    if not sittings:
        raise SystemExit(f"no Pointing'04 photos under {folder}")
    return [sittings[key] for key in sorted(sittings)]


def write_script(rng: np.random.Generator, seconds: int, dip: range | None) -> list[Step]:
    """Return one learner's state and pose for every second."""
    steps: list[Step] = []
    skipped = int(rng.integers(60))  # so that not everyone starts out facing the screen
    while len(steps) < skipped + seconds:
        for _ in range(rng.integers(4, 12)):
            steps += [("engaged", FACING[rng.integers(len(FACING))])] * int(rng.integers(3, 8))
        state = "looking_away" if rng.random() < 0.6 else "not_seen"
        steps += [(state, AWAY[rng.integers(len(AWAY))])] * int(rng.integers(8, 16))
    steps = steps[skipped:]
    if dip:
        steps[dip.start : dip.stop] = [("looking_away", AWAY[rng.integers(len(AWAY))])] * len(dip)
    return steps[:seconds]


@cache
def load_photo(path: Path, width: int, height: int) -> np.ndarray:
    """Return the photo scaled to the tile's height and padded to its width."""
    photo = cv2.imread(str(path))[:, 6:-6]
    scaled_width = min(width, round(photo.shape[1] * height / photo.shape[0]))
    photo = cv2.resize(photo, (scaled_width, height), interpolation=cv2.INTER_AREA)
    left = (width - scaled_width) // 2
    return cv2.copyMakeBorder(photo, 0, 0, left, width - scaled_width - left, cv2.BORDER_REPLICATE)


def draw_tile(photo: np.ndarray, time_s: float, phase: float) -> np.ndarray:
    """Return the photo swayed and shifted as a seated person moves."""
    height, width = photo.shape[:2]
    sway = cv2.getRotationMatrix2D((width / 2, height), 3 * math.sin(0.7 * time_s + phase), 1.0)
    sway[:, 2] += 0.04 * height * np.sin(np.array([0.45, 0.31]) * time_s + phase * 2)
    return cv2.warpAffine(photo, sway, (width, height), borderMode=cv2.BORDER_REPLICATE)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("video", type=Path)
    parser.add_argument("--photos", type=Path, default=DATA / "pointing04")
    parser.add_argument("--learners", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--fps", type=int, default=25)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.seconds < 3 * DIP_SECONDS:
        parser.error(f"--seconds must be at least {3 * DIP_SECONDS}")
    return args


def main() -> None:
    args = parse_arguments()
    rng = np.random.default_rng(args.seed)
    sittings = find_sittings(args.photos)
    rng.shuffle(sittings)
    height, width = args.height, args.height * 16 // 9 // 2 * 2
    side = math.ceil(math.sqrt(args.learners))
    w, h = width // side - 4, height // side - 4
    corners = [(i % side * (w + 4) + 2, i // side * (h + 4) + 2) for i in range(args.learners)]
    dip_start = int(rng.integers(DIP_SECONDS, args.seconds - 2 * DIP_SECONDS + 1))
    dip = range(dip_start, dip_start + DIP_SECONDS)
    scripts = [write_script(rng, args.seconds, dip if i % 4 != 3 else None) for i in range(args.learners)]
    noise = rng.integers(0, 5, (7, height, width, 3), dtype=np.uint8)

    with av.open(str(args.video), "w") as container:
        stream = container.add_stream("libx264", args.fps, options={"crf": "23", "preset": "veryfast"})
        stream.codec_context.width, stream.codec_context.height, stream.codec_context.pix_fmt = (
            width,
            height,
            "yuv420p",
        )
        for index in range(args.seconds * args.fps):
            time_s = index / args.fps
            frame = np.full((height, width, 3), 24, np.uint8)
            for tile, (x, y) in enumerate(corners):
                state, pose = scripts[tile][int(time_s)]
                if state != "not_seen":
                    photo = load_photo(sittings[tile % len(sittings)][pose], w, h)
                    frame[y : y + h, x : x + w] = draw_tile(photo, time_s, phase=tile)
                cv2.putText(frame, f"Tile {tile}", (x + 4, y + h - 6), 0, 0.4, (255, 255, 255))
            frame = cv2.add(frame, noise[index % len(noise)])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="bgr24")))
        container.mux(stream.encode())

    with args.video.with_suffix(".truth.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["time_s", "tile", "state", "dip", "x", "y", "w", "h"])
        for second in range(args.seconds):
            for tile, (x, y) in enumerate(corners):
                rows.writerow([second, tile, scripts[tile][second][0], int(second in dip), x, y, w, h])


if __name__ == "__main__":
    main()
