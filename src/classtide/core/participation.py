"""Who took part in a lesson, by role and in totals. It holds no name, and no figure for any one learner."""

from dataclasses import dataclass, field
from enum import StrEnum


class TeacherBasis(StrEnum):
    """How it is known who teaches."""

    GIVEN = "given"
    TITLE = "title"  # the file calls them "Teacher" or the like
    TALK = "talk"  # they said clearly the most


@dataclass(frozen=True, slots=True)
class Stretch:
    start_s: int
    end_s: int


@dataclass(frozen=True, slots=True)
class Question:
    """One that the teacher asked aloud."""

    time_s: int
    wait_s: float | None  # the silence after it, where the transcript shows that
    has_response: bool | None  # whether a learner was next to speak, or wrote soon after


@dataclass(frozen=True, slots=True)
class Burst:
    start_s: int
    end_s: int
    messages: int


@dataclass(frozen=True, slots=True)
class Participation:
    """What the files cannot tell is None. If the teacher is not known, everybody counts as a learner."""

    teacher_basis: TeacherBasis | None = None
    teacher_share: float | None = None
    learners_spoke: int | None = None
    learners_wrote: int | None = None
    learners_active: int | None = None  # who did either
    questions: list[Question] | None = None
    learner_questions: int | None = None  # spoken or written
    monologues: list[Stretch] | None = None  # the longest first
    teacher_talk: list[Stretch] = field(default_factory=list)
    learner_talk: list[Stretch] = field(default_factory=list)
    messages_s: list[int] | None = None
    bursts: list[Burst] = field(default_factory=list)
