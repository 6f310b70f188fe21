"""One row of the table."""

from typing import NamedTuple

from benchmarks.process import Cost

HEADER = (
    "| What | Usual input | Time | MB | Floor | Large input | Time | MB | Floor | The floor is |\n"
    + "|---" * 10
    + "|"
)


class Case(NamedTuple):
    given: str
    cost: Cost
    floor_s: float

    def cells(self) -> list[str]:
        return [self.given, _time(self.cost.wall_s), f"{self.cost.peak_mb:,.0f}", _time(self.floor_s)]


class Timing(NamedTuple):
    what: str
    floor: str
    usual: Case
    large: Case | None = None  # None where there is nothing to grow

    def as_markdown(self) -> str:
        cells = [
            self.what,
            *self.usual.cells(),
            *(self.large.cells() if self.large else [""] * 4),
            self.floor,
        ]
        return f"| {' | '.join(cells)} |"


def _time(seconds: float) -> str:
    amount, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{amount:.{0 if amount >= 10 else 1}f} {unit}"
