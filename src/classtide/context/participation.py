"""Measures how the talk and the chat were shared, as far as the files' speakers and times allow."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from classtide.context.options import ParticipationOptions
from classtide.context.roles import Roles, person
from classtide.core.discourse import Caption, Precision, Role
from classtide.core.participation import Burst, Participation, Question, Stretch

TOUCHING_S = 0.05
LANE_RESPITE_S = 3
_ENDS_IN_QUESTION = re.compile(r"[?？؟][\"'”’»)]{0,2}$")
# A mark inside an address asks nothing, and neither does a tag like "…, right?"
_QUESTION = re.compile(r"\?(?![\w=&])|[？؟]")
_TAG = re.compile(
    r"(?:^|[,.;!] )(?:(?:all )?right|alright|ok(?:ay)?|yeah|yes|no|see|you know|huh|eh)\?", re.I
)


def measure(
    lines: Sequence[Caption],
    roles: Roles,
    precision: Precision,
    has_chat: bool,
    options: ParticipationOptions = ParticipationOptions(),
) -> Participation | None:
    """`lines` have their speakers' names, and `precision` is the transcript's."""
    cast = {name: roles.of(name) for name in {line.speaker for line in lines}}
    spoken = [line for line in lines if not line.in_chat]
    has_speakers = _amount(
        [line for line in spoken if line.speaker], precision
    ) > options.min_named * _amount(spoken, precision)
    if not has_speakers and not has_chat:
        return None
    learners = [line for line in lines if line.speaker and cast[line.speaker] is not Role.TEACHER]
    spoke, wrote = (
        {person(name) for name in {line.speaker for line in learners if line.in_chat == in_chat} if name}
        for in_chat in (False, True)
    )
    messages_s = [int(line.start_s) for line in lines if line.in_chat]
    has_senders = any(line.speaker for line in lines if line.in_chat)
    counts = Participation(
        roles.basis,
        learners_spoke=len(spoke) if has_speakers else None,
        learners_wrote=len(wrote) if has_senders else None,
        learners_active=len(spoke | wrote) if has_speakers and has_senders else None,
        messages_s=messages_s if has_chat else None,
        bursts=list(_bursts(messages_s, max((line.end_s for line in lines), default=0), options)),
    )
    if not has_speakers or not roles.teachers:
        return counts
    return _with_talk(
        counts, [replace(line, speaker=cast[line.speaker]) for line in lines], precision, options
    )


def _with_talk(
    counts: Participation, lines: Sequence[Caption], precision: Precision, options: ParticipationOptions
) -> Participation:
    """Here the speakers are roles."""
    spoken = [line for line in lines if not line.in_chat]
    teacher, learners = (
        [line for line in spoken if line.speaker == role] for role in (Role.TEACHER, Role.LEARNER)
    )
    counts = replace(
        counts, teacher_share=_amount(teacher, precision) / _amount(teacher + learners, precision)
    )
    if any(re.search("[.?。？؟]( |$)", line.text) for line in spoken):  # live captions have no punctuation
        asked = sum(line.speaker == Role.LEARNER and _asks(line.text) for line in lines)
        written_s = [line.start_s for line in lines if line.in_chat and line.speaker == Role.LEARNER]
        questions = list(_questions(spoken, written_s, precision, options))
        counts = replace(counts, questions=questions, learner_questions=asked)
    if precision is Precision.BLOCK:
        return counts
    monologues = [
        one
        for one in _monologues(spoken, options.pause_s)
        if one.end_s - one.start_s >= options.min_monologue_s
    ]
    return replace(
        counts,
        monologues=sorted(monologues, key=lambda one: one.start_s - one.end_s),
        teacher_talk=_stretches(teacher, LANE_RESPITE_S),
        learner_talk=_stretches(learners, LANE_RESPITE_S),
    )


def _amount(lines: Iterable[Caption], precision: Precision) -> float:
    """Of talk: its time where lines have true ends, and otherwise its letters."""
    return sum(
        max(line.end_s - line.start_s, 0.1) if precision is Precision.CUE else len(line.text)
        for line in lines
    )


def _asks(text: str) -> bool:
    return bool(_QUESTION.search(_TAG.sub("", text)))


def _questions(
    spoken: Sequence[Caption], written_s: Sequence[float], precision: Precision, options: ParticipationOptions
) -> Iterator[Question]:
    touching = sum(abs(after.start_s - line.end_s) < TOUCHING_S for line, after in pairwise(spoken))
    shows_pauses = precision is Precision.CUE and touching <= options.max_touching * (len(spoken) - 1)
    for line, after in zip(spoken, [*spoken[1:], None], strict=True):
        if line.speaker != Role.TEACHER or not _asks(line.text):
            continue
        if precision is Precision.BLOCK:
            yield Question(int(line.start_s), None, None)
            continue
        is_last = bool(_ENDS_IN_QUESTION.search(line.text))
        gap_s = round(max(0, after.start_s - line.end_s), 1) if after and is_last else None
        is_answered = (
            gap_s is not None and gap_s <= options.pause_s and after and after.speaker == Role.LEARNER
        )
        is_written_to = bisect_right(written_s, line.end_s + options.pause_s) > bisect_right(
            written_s, line.start_s
        )
        yield Question(int(line.start_s), gap_s if shows_pauses else None, bool(is_answered or is_written_to))


def _monologues(spoken: Sequence[Caption], pause_s: int) -> Iterator[Stretch]:
    """Zoom leaves the name off a cue that goes on from the one before, so those do not interrupt."""
    run: list[Caption] = []
    for line in spoken:
        if line.speaker == Role.LEARNER:
            yield from _stretches(run, pause_s)
            run = []
        elif line.speaker or (run and line.start_s - run[-1].end_s <= LANE_RESPITE_S):
            run.append(line)
    yield from _stretches(run, pause_s)


def _stretches(lines: Iterable[Caption], respite_s: int) -> list[Stretch]:
    stretches: list[Stretch] = []
    for line in lines:
        start_s, end_s = int(line.start_s), max(math.ceil(line.end_s), int(line.start_s) + 1)
        if stretches and start_s - stretches[-1].end_s <= respite_s:
            before = stretches.pop()
            start_s, end_s = before.start_s, max(before.end_s, end_s)
        stretches.append(Stretch(start_s, end_s))
    return stretches


def _bursts(times_s: Sequence[int], duration_s: float, options: ParticipationOptions) -> Iterator[Burst]:
    """Windows that are crowded with messages, joined where they share one."""
    # In a short lesson one burst is most of the mean rate, and must not hide itself.
    usual = len(times_s) * options.burst_s / max(duration_s, 10 * options.burst_s)
    least = max(options.min_burst, options.burst_ratio * usual)
    crowds: list[list[int]] = []
    for first, time_s in enumerate(times_s):
        end = bisect_left(times_s, time_s + options.burst_s)
        if end - first >= least:
            if crowds and first < crowds[-1][1]:
                crowds[-1][1] = end
            else:
                crowds.append([first, end])
    return (Burst(times_s[first], times_s[end - 1] + 1, end - first) for first, end in crowds)
