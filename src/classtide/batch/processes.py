"""A crew of processes on this machine. Unlike a pool's, one that dies costs only its own task."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, cast

from classtide.batch.crew import Crash, R, T, Work, attempt
from classtide.core.cores import keep_to_cores
from classtide.core.errors import ClasstideError

CLEAN_UP_S = 3
_SPAWN = multiprocessing.get_context("spawn")  # OpenVINO's threads do not survive a fork


class Processes:
    def __init__(self, cores: int) -> None:
        self._cores = cores

    def __call__(
        self, work: Work[T, R], tasks: Sequence[T], on_share: Callable[[int, float], None]
    ) -> Iterator[tuple[int, R | ClasstideError]]:
        waiting, size = deque(enumerate(tasks)), min(self._cores, len(tasks))
        busy: dict[Connection, int] = {}
        children = []

        def start_worker() -> Connection:
            ours, theirs = _SPAWN.Pipe()
            arguments = (theirs, pickle.dumps(work), self._cores // size)
            (child := _SPAWN.Process(target=_serve, args=arguments, daemon=True)).start()
            children.append(child)
            theirs.close()
            return ours

        def hand_out(idle: Connection | None = None) -> None:
            if not waiting:
                return
            pipe = idle or start_worker()
            busy[pipe], task = waiting.popleft()
            with suppress(OSError):  # its death shows when it is read
                pipe.send_bytes(pickle.dumps(task))

        try:
            for _ in range(size):
                hand_out()
            while busy:
                for pipe in cast(list[Connection], wait(busy)):
                    try:
                        is_over, value = pipe.recv()
                    except (EOFError, OSError):
                        yield busy.pop(pipe), Crash("its process died; it may be damaged, or memory ran out")
                        hand_out()
                        continue
                    if is_over:
                        number = busy.pop(pipe)
                        hand_out(pipe)
                        yield number, value
                    else:
                        on_share(busy[pipe], value)
        finally:
            for child in children:
                child.terminate()
            for child in children:
                child.join(CLEAN_UP_S)
                child.kill()


def _serve(pipe: Connection, pickled_work: bytes, cores: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that its drafts are removed
    threading.Thread(target=_die_with_parent, daemon=True).start()
    keep_to_cores(cores)
    work: Work[Any, Any] = pickle.loads(pickled_work)
    with suppress(EOFError, OSError):
        while True:
            task = pickle.loads(pipe.recv_bytes())
            pipe.send((True, attempt(work, task, lambda share: pipe.send((False, share)))))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
