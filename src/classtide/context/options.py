"""Thresholds for what is concluded from a transcript or chat."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TeacherOptions:
    min_share: float = 0.4
    """Of all the words, for whoever says most to be taken for the teacher."""
    min_lead: float = 1.5
    """And that many times the words of the next speaker."""


@dataclass(frozen=True)
class ParticipationOptions:
    min_named: float = 0.5
    """The share of the talk that must have a speaker, for any figure about who talked."""
    pause_s: int = 30
    """A longer silence ends a monologue, and what comes after one is no response to a question."""
    min_monologue_s: int = 120
    max_touching: float = 0.9
    """If a larger share of cues run right up to the next, the file does not show pauses."""
    burst_s: int = 60
    min_burst: int = 5
    """Messages within `burst_s`."""
    burst_ratio: float = 3.0
    """How many times the lesson's mean rate of messages a burst has."""
