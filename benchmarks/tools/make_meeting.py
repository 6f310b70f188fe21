"""Render a lesson as meeting software records it, with known answers.

Unlike make_lesson.py's bare grid, it has what real recordings have: window chrome, a centred last
row, phones held upright, tiles with only a name or a profile photo, a presenter with a speaking
border, shared slides beside a strip of thumbnails, and no B-frames. The seed picks the look.

    python -m benchmarks.tools.make_meeting m.mp4 --plan gallery:50,share:60,gallery+1:50 --event away:20:40

A part of the plan is gallery, share or speaker, with its seconds; +1 lets one more learner in.
An event makes most learners look away, put their heads down or switch their cameras off.
Writes VIDEO and <name>.truth.json, which score_meeting.py reads. The people are posed photos.
"""

import argparse
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.data import DATA
from benchmarks.tools.make_lesson import AWAY, FACING, Pose, draw_tile, find_sittings, load_photo

FPS = 25
STRIP_TILES = 5
DOWN = [(-60, -15), (-60, 0), (-60, 15)]
EVENT_STATES = {"away": "looking_away", "heads_down": "looking_down", "cameras_off": "not_seen"}
POSES = {"engaged": FACING, "looking_away": AWAY, "looking_down": DOWN, "not_seen": FACING}
WORDS = "tide moon orbit mass force shore basin wave phase spring neap range bulge drag".split()  # noqa: SIM905

Rectangle = tuple[int, int, int, int]


@dataclass
class Look:
    background: int
    blank_tile: int
    gap: int
    margin: int
    chrome: bool
    strip_on_top: bool
    dark_slides: bool


@dataclass
class Person:
    photos: dict[Pose, Path]
    steps: list[tuple[str, Pose]]
    tint: np.ndarray
    upright_phone: bool
    profile_photo: bool


def pick_look(rng: np.random.Generator) -> Look:
    background = int(rng.choice([0, 20, 26, 32, 240]))
    blank_tile = 222 if background > 128 else background + int(rng.choice([8, 14, 28]))
    gap, margin = (int(rng.choice(sizes)) for sizes in ([0, 2, 4, 8], [0, 16, 60]))
    return Look(background, blank_tile, gap, margin, *(bool(flip) for flip in rng.random(3) < 0.5))


def cast(rng: np.random.Generator, args: argparse.Namespace, count: int, seconds: int) -> list[Person]:
    """The first is the presenter. One learner in five never turns the camera on."""
    sittings = find_sittings(args.photos)
    rng.shuffle(sittings)
    people = []
    for number in range(count):
        states = ["not_seen" if number % 5 == 2 else "engaged"] * seconds
        if number and number % 5 != 2:
            lapse = int(rng.integers(seconds))
            states[lapse : lapse + 9] = ["looking_away"] * len(states[lapse : lapse + 9])
            for kind, start, end in args.event if number % 8 != 7 else []:
                states[start:end] = [EVENT_STATES[kind]] * len(states[start:end])
        picks = np.repeat(rng.integers(60, size=seconds), 5)[number % 5 :]
        steps = [
            (state, POSES[state][pick % len(POSES[state])])
            for state, pick in zip(states, picks, strict=False)
        ]
        tint = rng.uniform(0.65, 1.15) * rng.uniform(0.9, 1.1, 3)
        people.append(Person(sittings[number % len(sittings)], steps, tint, *(rng.random(2) < (0.2, 0.4))))
    return people


def grid(count: int, area: Rectangle, gap: int, across: int | None = None) -> list[Rectangle]:
    """The largest 16:9 tiles that fit, centred, with the last row centred too."""
    x, y, w, h = area

    def width(columns: int) -> int:
        rows = math.ceil(count / columns)
        return min((w + gap) // columns - gap, ((h + gap) // rows - gap) * 16 // 9)

    across = across or max(range(1, count + 1), key=width)
    tile_w, down = width(across), math.ceil(count / across)
    step_x, step_y = tile_w + gap, tile_w * 9 // 16 + gap
    tiles = []
    for row, column in (divmod(index, across) for index in range(count)):
        left = x + (w + gap - min(across, count - row * across) * step_x) // 2
        top = y + (h + gap - down * step_y) // 2
        tiles.append((left + column * step_x, top + row * step_y, tile_w, step_y - gap))
    return tiles


def lay_out(
    view: str, count: int, look: Look, width: int, height: int
) -> tuple[list[Rectangle], Rectangle | None]:
    """Return each shown person's tile, and the shared screen."""
    top, bottom = (30, 56) if look.chrome else (0, 0)
    x, y, w, h = look.margin, top, width - 2 * look.margin, height - top - bottom
    if view == "gallery":
        return grid(count, (x, y, w, h), look.gap), None
    shown, edge = min(count, STRIP_TILES) - (view == "speaker"), height // 6
    if look.strip_on_top:
        strip, rest = grid(shown, (x, y, w, edge), look.gap, shown), (x, y + edge + 4, w, h - edge - 4)
    else:
        edge = edge * 16 // 9
        strip, rest = grid(shown, (x + w - edge, y, edge, h), look.gap, 1), (x, y, w - edge - 4, h)
    [stage] = grid(1, rest, 0)
    return (strip, stage) if view == "share" else ([stage, *strip], None)


def draw_person(person: Person, number: int, look: Look, w: int, h: int, time_s: float) -> np.ndarray:
    state, pose = person.steps[int(time_s)]
    tile, ink = np.full((h, w, 3), look.blank_tile, np.uint8), (0 if look.blank_tile > 128 else 255,) * 3
    if state != "not_seen":
        inner = h * 3 // 4 if person.upright_phone else w
        photo = draw_tile(load_photo(person.photos[pose], w, h), time_s, phase=number)
        middle = np.s_[:, (w - inner) // 2 : (w + inner) // 2]
        tile[middle] = cv2.multiply(photo[middle], (*person.tint, 1))
    elif person.profile_photo:
        side = h // 2
        photo = load_photo(person.photos[0, 0], side * 4 // 3, side)[:, side // 6 : side // 6 + side]
        tile[h // 4 : h // 4 + side, (w - side) // 2 : (w - side) // 2 + side] = photo
    else:
        cv2.putText(tile, f"Learner {number}", (w // 4, h // 2 + h // 24), 2, w / 330, ink, 1, cv2.LINE_AA)
    if state != "not_seen" or person.profile_photo:
        tile[h - 16 :, :74] //= 3
        cv2.putText(tile, f"Learner {number}", (3, h - 4), 0, 0.38, (255, 255, 255), 1, cv2.LINE_AA)
    if number == 0:
        cv2.rectangle(tile, (1, 1), (w - 2, h - 2), (90, 220, 170), 2)
    return tile


def draw_slide(number: int, bullets: int, portrait: Path, look: Look, w: int, h: int) -> np.ndarray:
    """Bullets appear one by one, which is not a new slide. Every third slide shows a face."""
    rng = np.random.default_rng(number)
    slide, ink = (
        np.full((h, w, 3), 12 if look.dark_slides else 250, np.uint8),
        (240 if look.dark_slides else 30,) * 3,
    )
    cv2.putText(
        slide, " ".join(rng.choice(WORDS, 3)).title(), (w // 14, h // 6), 2, w / 620, ink, 2, cv2.LINE_AA
    )
    for line in range(bullets):
        text = "- " + " ".join(rng.choice(WORDS, 4))
        cv2.putText(slide, text, (w // 12, h // 3 + line * h // 8), 0, w / 1100, ink, 2, cv2.LINE_AA)
    if number % 3 == 1:
        slide[h // 3 : h // 3 + h // 3, w * 2 // 3 : w * 2 // 3 + w // 4] = load_photo(
            portrait, w // 4, h // 3
        )
    return slide


def draw_window(look: Look, width: int, height: int) -> np.ndarray:
    window = np.full((height, width, 3), look.background, np.uint8)
    if look.chrome:
        window[:26], window[-52:] = 235, 36
        cv2.putText(window, "Meeting", (10, 18), 0, 0.45, (30, 30, 30), 1, cv2.LINE_AA)
        for index, label in enumerate(("Mute", "Video", "People", "Chat", "Share", "Leave")):
            left = width // 4 + index * width // 11
            cv2.circle(window, (left + 16, height - 34), 9, (200, 200, 200), 2, cv2.LINE_AA)
            cv2.putText(window, label, (left, height - 8), 0, 0.38, (200, 200, 200), 1, cv2.LINE_AA)
    return window


def parse_event(text: str) -> tuple[str, int, int]:
    kind, start, end = text.split(":")
    if kind not in EVENT_STATES:
        raise ValueError(kind)
    return kind, int(start), int(end)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--photos", type=Path, default=DATA / "pointing04")
    parser.add_argument("--people", type=int, default=18, help="with the presenter")
    parser.add_argument("--plan", default="gallery:50,share:60,gallery+1:50")
    parser.add_argument(
        "--event", type=parse_event, action="append", default=[], help=f"{'|'.join(EVENT_STATES)}:START:END"
    )
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def plan_parts(args: argparse.Namespace, look: Look, width: int, rng: np.random.Generator) -> list[dict]:
    parts, start_s, count = [], 0, args.people
    for part in args.plan.split(","):
        name, seconds = part.split(":")
        view, _, joining = name.partition("+")
        count, end_s = count + int(joining or 0), start_s + int(seconds)
        tiles, screen = lay_out(view, count, look, width, args.height)
        starts = start_s + np.cumsum([0, *rng.integers(9, 22, int(seconds) // 9)])
        slides_s = [int(start) for start in starts if screen and start < end_s - 4]
        parts.append(
            {
                "view": view,
                "start_s": start_s,
                "end_s": end_s,
                "people": count,
                "tiles": tiles,
                "screen": screen,
                "slides_s": slides_s,
            }
        )
        start_s = end_s
    return parts


def main() -> None:
    args = parse_arguments()
    rng = np.random.default_rng(args.seed)
    look, width = pick_look(rng), args.height * 16 // 9 // 2 * 2
    parts = plan_parts(args, look, width, rng)
    people = cast(rng, args, parts[-1]["people"], parts[-1]["end_s"])
    window, slides_s = draw_window(look, width, args.height), [s for part in parts for s in part["slides_s"]]

    with av.open(str(args.video), "w") as container:
        options = {"crf": "25", "preset": "veryfast", "bf": "0", "g": str(30 * FPS)}
        stream = container.add_stream("libx264", FPS, options=options)
        stream.codec_context.width, stream.codec_context.height, stream.codec_context.pix_fmt = (
            width,
            args.height,
            "yuv420p",
        )
        for part in parts:
            for index in range(part["start_s"] * FPS, part["end_s"] * FPS):
                frame, time_s = window.copy(), index / FPS
                for number, (x, y, w, h) in enumerate(part["tiles"]):
                    frame[y : y + h, x : x + w] = draw_person(people[number], number, look, w, h, time_s)
                if part["screen"]:
                    x, y, w, h = part["screen"]
                    slide = sum(start <= time_s for start in slides_s) - 1
                    bullets = min(4, 2 + int(time_s - slides_s[slide]) // 4)
                    frame[y : y + h, x : x + w] = draw_slide(
                        slide, bullets, people[-1].photos[0, 0], look, w, h
                    )
                    cursor = x + w // 2 + round(w / 5 * math.sin(time_s)), y + h * 7 // 8
                    cv2.circle(frame, cursor, 4, (0, 0, 230), -1)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="bgr24")))
        container.mux(stream.encode())

    states = [[state for state, _ in person.steps] for person in people]
    truth = {"look": asdict(look), "parts": parts, "events": args.event, "states": states}
    args.video.with_suffix(".truth.json").write_text(json.dumps(truth))


if __name__ == "__main__":
    main()
