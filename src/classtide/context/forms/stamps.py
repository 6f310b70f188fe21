"""Times as transcripts and chats write them. Every pattern is bounded, so no line is slow to match."""

import math
import re
from collections.abc import Iterable, Iterator

from classtide.context.transcript import Clock
from classtide.core.settings import DAY_S

HOUR_S = 3600
SHORT = "[0-9]{1,3}:[0-5]?[0-9]"
LONG = f"{SHORT}:[0-5]?[0-9]"
ELAPSED = f"(?:{LONG}|[0-9]{{1,3}}:[0-5][0-9])"
MERIDIEM = r"(?:\s{0,3}[AaPp]\.?[Mm]\.?(?!\w))"
TIME_OF_DAY = f"[0-2]?[0-9]:[0-5][0-9]:[0-5][0-9]{MERIDIEM}?"


def seconds_in(stamp: str) -> int:
    """Of 1:05, 0:01:05 or 9:01 PM."""
    parts = [int(part) for part in re.findall("[0-9]+", stamp)]
    if meridiem := re.search("[ap]", stamp.lower()):
        parts = [parts[0] % 12 + 12 * (meridiem[0] == "p"), *parts[1:], 0][:3]
    return sum(part * 60**place for place, part in enumerate(reversed(parts)))


def unrolled(times_s: Iterable[int]) -> Iterator[int]:
    """Times of day that count on past midnight, and past noon on a 12-hour clock."""
    half_day_s, last_s = DAY_S // 2, 0
    for time_s in times_s:
        last_s = time_s + half_day_s * max(0, math.ceil((last_s - time_s) / half_day_s - 0.5))
        yield last_s


def clock_from(first_s: float) -> Clock:
    """For the forms that Zoom writes with either clock. Few classes start in the hour after midnight."""
    return Clock.MIDNIGHT if first_s >= HOUR_S else Clock.MEETING
