"""The states of the default model."""

from collections.abc import Mapping
from enum import StrEnum


class State(StrEnum):
    ENGAGED = "engaged"
    LOOKING_AWAY = "looking_away"
    LOOKING_DOWN = "looking_down"
    DROWSY = "drowsy"
    NOT_SEEN = "not_seen"

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")


STATES = tuple(State)
CODES = {state: code for code, state in enumerate(STATES)}
DISENGAGED = (State.LOOKING_AWAY, State.DROWSY)
JUDGED = (State.ENGAGED, *DISENGAGED)


def engagement(counts: Mapping[State, int]) -> float | None:
    """The engaged share of those who count for or against, or None if nobody does."""
    judged = sum(counts[state] for state in JUDGED)
    return counts[State.ENGAGED] / judged if judged else None


def coverage(counts: Mapping[State, int]) -> float:
    """The share of learners who are seen."""
    total = sum(counts.values())
    return 1 - counts[State.NOT_SEEN] / total if total else 0.0
