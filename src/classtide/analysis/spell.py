"""A run of samples for which something has held without a break."""


class Spell:
    def __init__(self) -> None:
        self.samples = self.revised = 0  # of the latest run, and those of them that have been given its state
        self._start_s = self._end_s = 0.0

    def update(self, time_s: float, holds: bool) -> None:
        if not self.samples:
            self._start_s, self.revised = time_s, 0
        self.samples = self.samples + 1 if holds else 0
        self._end_s = time_s

    def lasted(self, duration_s: float, samples: int) -> bool:
        return self.samples >= samples and self._end_s - self._start_s >= duration_s
