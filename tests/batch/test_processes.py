import os
import signal

from classtide.batch.executor import Crash
from classtide.batch.processes import Processes
from classtide.core.parallel import no_progress


def square_or_die(number, on_share):
    if number == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return 36 // number


def test_a_process_that_dies_costs_only_its_own_task():
    outcomes = dict(Processes(2, 2)(square_or_die, [1, 2, 0, 3, 4], no_progress))
    assert [outcomes[number] for number in (0, 3, 4)] == [36, 12, 9]
    assert [type(outcomes[number]) for number in (1, 2)] == [Crash, Crash]
