import pytest

from classtide.server.config import Config
from classtide.server.retention import sweep
from classtide.server.store.recordings import claim_job
from classtide.server.watchdog import PATIENCE, Watchdog
from tests.support.folders import add_upload, status_of


@pytest.mark.parametrize("status", ["waiting", "analysing"])
def test_a_job_fails_only_while_no_machine_sees_its_video(engine, tmp_path, status):
    here, there = (Watchdog(Config(tmp_path / name, ""), engine) for name in ("here", "there"))
    video = add_upload(config := Config(tmp_path / "there", ""), engine)
    if status == "analysing":
        with engine.begin() as db:
            claim_job(db, lambda _: True)
    for _ in range(2):
        for _ in range(PATIENCE):
            here.check()
        assert status_of(video, engine) == status
        there.check()
    for _ in range(PATIENCE + 1):
        here.check()
    assert status_of(video, engine) == "missing"

    sweep(config, engine)  # the other machine is back
    there.check()
    here.check()
    assert status_of(video, engine) == "waiting"
