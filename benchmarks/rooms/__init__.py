"""Lessons with known answers, degraded as real calls are, by condition and by group."""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from benchmarks.process import show
from benchmarks.rooms.conditions import CONDITIONS
from benchmarks.rooms.real import real_pictures
from benchmarks.rooms.render import degraded_lesson
from classtide import Box, State, analyze
from classtide.core.cores import keep_to_cores
from classtide.core.states import DISENGAGED

GALLERIES = (("pointing", 16), ("pointing", 49), ("london", 25), ("london", 49))
SEED = 1  # the thresholds were chosen on seed 0
SEEN_FROM_PX, MARGIN_S = 30, 2
LEAST_SEEN = {"dim": 0.95, "backlit": 0.95}
EVERYONE = "everyone"


def outcomes(name: str, people: str, count: int, seed: int) -> tuple[list[dict], int]:
    """Return the answers away from any change, each with what was `said`, and the rows outside every tile."""
    video, answers = degraded_lesson(name, people, count, seed)
    seen = defaultdict(list)
    for row in analyze(video).rows():
        if row.state is not State.NOT_SEEN:
            seen[row.time_s].append(row)
    truth = {(one["time_s"], one["person"]): (one["state"], one["tile"]) for one in answers}
    steady = []
    for one in answers:
        rows = seen[one["time_s"]]
        if own := next((row for row in rows if Box(*one["tile"]).holds_centre_of(Box(*row[3:7]))), None):
            rows.remove(own)
        around = (truth.get((one["time_s"] + step, one["person"])) for step in range(-MARGIN_S, MARGIN_S + 1))
        if all(other == (one["state"], one["tile"]) for other in around):
            steady.append(
                {**one, "said": own.state if own else State.NOT_SEEN, "learner": own and own.learner}
            )
    return steady, sum(map(len, seen.values()))


def galleries_for(name: str) -> list[tuple[str, int]]:
    """London has no view from 30°."""
    return [one for one in GALLERIES if one[0] == "pointing" or not CONDITIONS[name].camera_deg]


def figures(rows: list[dict]) -> dict[str, float | None]:
    def share(among: list[dict], states: tuple[State, ...]) -> float | None:
        return round(sum(one["said"] in states for one in among) / len(among), 4) if among else None

    by_truth = {state: [one for one in rows if one["state"] == state] for state in (*State, "frozen")}
    engaged, away = by_truth[State.ENGAGED], by_truth[State.LOOKING_AWAY]
    large = [one for one in engaged + away if one["face_px"] >= SEEN_FROM_PX]
    return {
        "false_alarms": share(engaged + by_truth["frozen"], DISENGAGED),
        "seen": share(large, tuple(set(State) - {State.NOT_SEEN})),
        "engaged": share(engaged, (State.ENGAGED,)),
        "looking_away": share(away, (State.LOOKING_AWAY,)),
        "not_seen": share(by_truth[State.NOT_SEEN] + by_truth["frozen"], (State.NOT_SEEN,)),
    }


def run(seed: int = SEED, names: tuple[str, ...] = tuple(CONDITIONS)) -> dict[str, Any]:
    results = {}
    with ProcessPoolExecutor(
        mp_context=get_context("spawn"), initializer=keep_to_cores, initargs=(1,)
    ) as pool:
        jobs = {
            name: [pool.submit(outcomes, name, *gallery, seed) for gallery in galleries_for(name)]
            for name in names
        }
        for name, futures in jobs.items():
            galleries = [future.result() for future in futures]
            rows = [row for steady, _ in galleries for row in steady]
            groups = {
                group: figures([r for r in rows if r["group"] == group])
                for group in sorted({r["group"] for r in rows})
            }
            pairs = {
                (n, r["learner"], r["person"])
                for n, (steady, _) in enumerate(galleries)
                for r in steady
                if r["learner"]
            }
            whole = {
                **figures(rows),
                "people_a_number": round(len(pairs) / len(Counter(pair[:2] for pair in pairs)), 2),
                "stray_rows": sum(strays for _, strays in galleries),
            }
            results[name] = {EVERYONE: whole, **groups}
            whole |= real_pictures(name, seed)
            show(name, whole)
            for figure in ("false_alarms", "seen"):
                show(f"  {figure}", {group: own[figure] for group, own in groups.items()})
    are_met = (
        one["false_alarms"] <= 0.02 and (one["seen"] or 1) >= LEAST_SEEN.get(name, 0.9)
        for name, groups in results.items()
        for one in groups.values()
    )
    return {**results, "targets_met": all(are_met)}
