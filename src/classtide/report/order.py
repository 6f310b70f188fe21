"""Puts a course's lessons in the order in which they were taught, as far as their names tell it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from enum import StrEnum

from classtide.context.starts import start_in
from classtide.media.inputs import natural_order

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?(?![a-z])"
_YEAR, _DAY, _GAP = r"(?P<year>20[0-9]{2})", r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"[-_., ]{0,2}"
_PLAIN_FORMS = (
    rf"{_YEAR}[-_. /](?P<month>[0-9]{{1,2}})[-_. /]{_DAY}",
    rf"{_YEAR}(?P<month>[0-9]{{2}})(?P<day>[0-9]{{2}})",
    rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
    rf"{_MONTH}{_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}",
)
_DAY_FIRST = rf"{_DAY}[-_.](?P<month>[0-9]{{1,2}})[-_.]{_YEAR}"
_MONTH_FIRST = rf"(?P<month>[0-9]{{1,2}})[-_.]{_DAY}[-_.]{_YEAR}"
_LIKE_A_DATE = re.compile(rf"[0-9][-_./][0-9]|{_MONTH}")
_LESSON_FOLDER = re.compile(r"(?:week|wk|lecture|lesson|session|day)[-_ ]?[0-9]+(?![0-9]).*", re.IGNORECASE)


class Order(StrEnum):
    DATE = "dates"
    NUMBER = "numbers"
    NAME = "names"  # which says nothing of time


def in_order(names: Sequence[str]) -> tuple[list[str], Order]:
    """By date if every name gives one, and else by name throughout, with files and folders mixed."""
    by_name = sorted(names, key=lambda name: ([_letters(part) for part in natural_order(name)], name))
    by_date = []
    for form in (_DAY_FIRST, _MONTH_FIRST):
        days = {name: day for name in by_name if (day := _date_in(name, form))}
        if len(days) == len(by_name):
            by_date.append(sorted(by_name, key=lambda name, days=days: (days[name], _time_in(name))))  # type: ignore[misc]
    if by_date and by_date[0] == by_date[-1]:  # 03-04-2026 can be read in two ways
        return by_date[0], Order.DATE
    return by_name, Order.NUMBER if _are_numbered(by_name) else Order.NAME


def names_one_lesson(folder: str) -> bool:
    """Whether a folder is that of a day or a week, and so no course."""
    return bool(
        _date_in(folder, _DAY_FIRST) or _date_in(folder, _MONTH_FIRST) or _LESSON_FOLDER.fullmatch(folder)
    )


def _date_in(name: str, numeric_form: str) -> date | None:
    """The last in a path, since a folder above may bear the date on which the term began."""
    for text in (*reversed(name.casefold().split("/")), name):
        for form in (*_PLAIN_FORMS, numeric_form):
            for found in re.finditer(rf"(?<![0-9]){form}(?![0-9])", text):
                month = (
                    int(found["month"]) if found["month"].isdecimal() else _MONTHS.index(found["month"]) + 1
                )
                with suppress(ValueError):
                    return date(int(found["year"]), month, int(found["day"]))
    return None


def _letters(text: str) -> str:
    """Week_2 and week 3 are numbered alike."""
    return re.sub(r"[\W_]", "", text)


def _time_in(name: str) -> time:
    return start.at.time() if (start := start_in(name)) else time()


def _are_numbered(names: Sequence[str]) -> bool:
    """Whether they differ first in a number, as week 1 and Week_2 do, that is no part of a date."""
    split = [re.split("([0-9]+)", name.casefold()) for name in names]
    for at in range(1, min(map(len, split), default=0), 2):
        if len({_letters(parts[at - 1]) for parts in split}) > 1:
            return False
        if len({int(parts[at][:20]) for parts in split}) > 1:
            around = ("".join(parts[at - 1 : at + 3]) for parts in split)
            return not any(map(_LIKE_A_DATE.search, around)) and all(len(parts[at]) <= 3 for parts in split)
    return False
