"""The states of the default model."""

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
