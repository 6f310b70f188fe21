"""What can be told from the names of labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from classtide.media.inputs import natural_order

SCALE = ("very low", "low", "medium", "high", "very high")
ENGAGED_WORDS = ("engaged", "highly engaged", "very engaged", "attentive", "focused")


def plain(label: str) -> str:
    return re.sub(r"(?<=\w)[_-]+(?=\w)|\s+", " ", normalize("NFKC", label).casefold()).strip().rstrip(".")


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to one spelling, so that "Looking away" and "looking_away" are one class."""
    distinct = sorted(
        set(labels), key=lambda label: (not label.endswith("."), label.isascii(), label), reverse=True
    )
    chosen: dict[str, str] = {}
    return {label: chosen.setdefault(plain(label), label) for label in distinct}


def in_order(labels: Iterable[str]) -> tuple[list[str], bool]:
    """Return the labels sorted, and whether they are levels of one scale."""
    distinct = set(labels)
    if all(re.fullmatch(r"-?\d{1,9}", label) for label in distinct):
        return sorted(distinct, key=int), len(distinct) > 2
    if all(plain(label) in SCALE for label in distinct):
        return sorted(distinct, key=lambda label: SCALE.index(plain(label))), len(distinct) > 2
    return sorted(distinct, key=natural_order), False


def engaged_among(labels: Sequence[str], parents: Mapping[str, str]) -> list[str]:
    """The labels that are called engaged, or lie in a folder that is."""
    engaged = [one for one in labels if {plain(one), plain(parents.get(one, ""))} & set(ENGAGED_WORDS)]
    return engaged if len(engaged) < len(labels) else []
