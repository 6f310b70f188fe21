"""Shares the processor between streams."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from classtide.core.cores import usable_cores
from classtide.core.settings import DEFAULT_RATE_FPS
from classtide.server import metrics

T = TypeVar("T")
USUAL_INTERVAL_S, LONGEST_INTERVAL_S = 1 / DEFAULT_RATE_FPS, 5.0
BUSY_WAIT_S, EASY_WAIT_S = 0.3, 0.05


class Pool:
    """First come, first served. A stream has one place in the queue at most, so all slow down alike."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2 * usable_cores() + 1, thread_name_prefix="classtide-frames")
        self._waits_s: list[float] = []
        self.interval_s = USUAL_INTERVAL_S

    async def run(self, work: Callable[[], T]) -> T:
        queued_s = time.monotonic()

        def timed() -> T:
            self._waits_s.append(time.monotonic() - queued_s)
            return work()

        return await asyncio.get_running_loop().run_in_executor(self._threads, timed)

    def adapt(self) -> None:
        """Ask for fewer frames while they queue, and for more again once they do not."""
        waits_s, self._waits_s = self._waits_s, []
        if min(waits_s, default=0) > BUSY_WAIT_S:
            self.interval_s = min(self.interval_s * 1.15, LONGEST_INTERVAL_S)
        elif max(waits_s, default=0) < EASY_WAIT_S:
            self.interval_s = max(self.interval_s / 1.03, USUAL_INTERVAL_S)
        metrics.INTERVAL.set(self.interval_s)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
