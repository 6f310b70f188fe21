"""Transcripts with a time on a line of its own, and below it all that was said until the next: Meet's."""

import re
from collections.abc import Sequence

from classtide.context.forms.labels import split_labels
from classtide.context.forms.markup import tidy
from classtide.context.forms.privacy import is_marked_private
from classtide.context.forms.stamps import ELAPSED, LONG, seconds_in
from classtide.context.forms.turns import estimated_end_s
from classtide.context.transcript import Transcript
from classtide.core.discourse import Caption, Precision

_STAMP = re.compile(rf"[(\[]?({ELAPSED})[)\]]?")
_CLOSING = re.compile(rf"(?:meeting|transcription|session) ended after ({LONG})\W{{0,4}}", re.IGNORECASE)
_CLOSING_IN_ANY_LANGUAGE = re.compile(rf"[^:]{{1,60}} ({LONG})[^:.?]{{0,20}}")
FOOTER_LINES = 3


def starts_block(line: str) -> bool:
    return bool(_STAMP.fullmatch(line.strip()) or _CLOSING.fullmatch(line.strip()))


def read_blocks(lines: Sequence[str]) -> Transcript:
    rows, closed_s = _without_footer(list(filter(None, map(tidy, lines))))
    starts_s, texts = [0], [list[str]()]
    for row in rows:
        if stamp := _STAMP.fullmatch(row):
            starts_s.append(seconds_in(stamp[1]))
            texts.append([])
        elif not is_marked_private(row):
            texts[-1].append(row)
    # The first block has no time in Meet's older form, where it follows the title and the attendees.
    titles = [number for number, row in enumerate(texts[0]) if row.lower().endswith("transcript")]
    texts[0] = [] if starts_s[1:2] == [0] else texts[0][max(titles, default=-1) + 1 :]

    labelled = iter(split_labels([row for block in texts for row in block]))
    captions, precision = [], Precision.START
    for number, (start_s, next_s) in enumerate(zip(starts_s, [*starts_s[1:], closed_s], strict=True)):
        turns = _turns([next(labelled) for _ in texts[number]])
        end_s = estimated_end_s(start_s, " ".join(texts[number]), next_s)
        if any(speaker for speaker, _ in turns):
            end_s, precision = max(start_s + 1, next_s or end_s), Precision.BLOCK
        captions += [Caption(start_s, end_s, text, who) for who, text in turns if text and (number or who)]
    return Transcript(captions, precision=precision)


def _without_footer(rows: list[str]) -> tuple[list[str], int | None]:
    """Also return when the transcript ended, if it says."""
    for number, row in enumerate(rows):
        closing = _CLOSING_IN_ANY_LANGUAGE if number >= len(rows) - FOOTER_LINES else _CLOSING
        if ended := closing.fullmatch(row):
            return rows[:number], seconds_in(ended[1])
    return rows, None


def _turns(rows: Sequence[tuple[str | None, str]]) -> list[tuple[str | None, str]]:
    """A row without a speaker continues the one before."""
    turns: list[tuple[str | None, list[str]]] = []
    for speaker, words in rows:
        if speaker or not turns:
            turns.append((speaker, []))
        turns[-1][1].append(words)
    return [(speaker, " ".join(filter(None, words))) for speaker, words in turns]
