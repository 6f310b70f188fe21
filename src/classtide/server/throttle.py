"""Limits how often something may happen."""

import time
from collections import OrderedDict

MAX_KEYS = 20_000


class Throttle:
    """A token bucket for each key."""

    def __init__(self, a_second: float, burst: float) -> None:
        self._a_second, self._burst = a_second, burst
        self._buckets: OrderedDict[object, tuple[float, float]] = OrderedDict()

    def allows(self, key: object = None) -> bool:
        now_s = time.monotonic()
        tokens, then_s = self._buckets.pop(key, (self._burst, now_s))
        tokens = min(self._burst, tokens + (now_s - then_s) * self._a_second)
        self._buckets[key] = (tokens - (tokens >= 1), now_s)
        if len(self._buckets) > MAX_KEYS:
            self._buckets.popitem(last=False)
        return tokens >= 1

    def refund(self, key: object) -> None:
        if bucket := self._buckets.get(key):
            self._buckets[key] = (bucket[0] + 1, bucket[1])
