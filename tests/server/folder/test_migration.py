import pytest

from classtide.server.config import Config
from classtide.server.folder.pairing import open_storage
from classtide.server.retention import sweep
from classtide.server.store.database import now, open_database
from classtide.server.store.recordings import read_file
from tests.support.folders import write
from tests.support.old_databases import FIRST, restore

DONE, WAITING = "d" * 16, "a" * 16
RESULTS = {"report.html": b"<p>Zo\xc3\xab", "timeline.csv": b"second\n0\n", "timeline.json": b"{}"}


@pytest.mark.parametrize("upgraded_elsewhere", [False, True])
def test_the_first_releases_results_and_transcripts_move_into_the_database(tmp_path, upgraded_elsewhere):
    rows = [
        f"INSERT INTO recordings SELECT '{job}', id, 'week', '{status}', 0, '', 1, 0, {now()} FROM teachers"
        for job, status in ((DONE, "done"), (WAITING, "waiting"))
    ]
    config = Config(data := tmp_path / "data", restore(FIRST, tmp_path / "old.db", *rows))
    for name, content in RESULTS.items():
        write(config.recording_folder(DONE) / name, content)
    video = write(config.recording_folder(WAITING) / "upload")
    write(video.with_name("transcript"), b"WEBVTT")
    partial = [
        write(data / name)
        for name in ("tmp3x8qp4kw/.transcript.54342da0.part", f"lessons/.{'b' * 16}.380f084c.part")
    ]
    if upgraded_elsewhere:
        sweep(config, open_database(config.database_url))

    for _ in range(2):
        sweep(config, engine := open_storage(config))
        with engine.connect() as db:
            assert {name: read_file(db, DONE, name) for name in RESULTS} == RESULTS
            assert read_file(db, WAITING, "transcript") == b"WEBVTT"
    assert list(data.glob("recordings/*")) == [video.parent]
    assert [path.exists() for path in (video, *partial)] == [True, False, False]
