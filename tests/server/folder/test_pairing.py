import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import inspect

from classtide import ClasstideError
from classtide.server.config import Config
from classtide.server.folder.pairing import open_storage
from classtide.server.retention import sweep
from classtide.server.store.database import open_database, parse_url, reading
from tests.support.folders import add_upload, write
from tests.support.old_databases import FIRST, SECOND, restore, snapshot
from tests.support.scenes import run

STORED_RECORDING, UNKNOWN = "6a3647d32b6f2d39", "0123456789abcdef"


def start(data, url):
    """What a server does to its storage as it starts."""
    engine = open_storage(config := Config(data, url))
    sweep(config, engine)
    engine.dispose()
    return config, engine


def test_another_database_is_refused_in_one_line_and_nothing_changes(tmp_path):
    config, engine = start(data := tmp_path / "data", f"sqlite:///{data}/classtide.db")
    video = add_upload(config, engine)
    engine.dispose()
    open_database(other := f"sqlite:///{tmp_path}/other.db").dispose()
    older = restore(SECOND, tmp_path / "older.db")
    before = snapshot(tmp_path)
    result = run("serve", "--data", data, "--database", f"sqlite:///{data}/typo.db", "--port", 0)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "give the --database that it was last used with" in result.stderr
    for url in (other, older):
        with pytest.raises(ClasstideError, match="belongs to another database"):
            start(data, url)
    assert snapshot(tmp_path) == before
    start(data, config.database_url)
    assert video.exists()


def test_a_database_is_known_by_any_address_and_another_gets_no_tables(tmp_path, postgres):
    right, wrong = postgres.new_database(), postgres.new_database()
    start(tmp_path, right)
    start(tmp_path, f"{right.replace('postgresql:', 'postgres:')}?application_name=renamed")
    with pytest.raises(ClasstideError, match="belongs to another database") as refusal:
        start(tmp_path, wrong)
    with reading(parse_url(wrong)) as db:
        assert inspect(db).get_table_names() == []
    assert parse_url(right).password not in f"{refusal.value} {snapshot(tmp_path)}"


@pytest.mark.parametrize("file", [f"recordings/{STORED_RECORDING}/upload", "lessons/{room}"])
def test_an_old_folder_pairs_only_with_the_database_that_knows_its_files(tmp_path, file):
    right, other = restore(SECOND, tmp_path / "right.db"), restore(FIRST, tmp_path / "other.db")
    with reading(parse_url(right)) as db:
        room = db.exec_driver_sql("SELECT id FROM rooms").scalar()
    write((data := tmp_path / "data") / file.format(room=room))
    before = snapshot(tmp_path)
    for url in (other, f"sqlite:///{tmp_path}/typo.db"):
        with pytest.raises(ClasstideError, match="does not know"):
            start(data, url)
    assert snapshot(tmp_path) == before
    stray = write(data / "lessons" / UNKNOWN)
    start(data, right)
    assert ((data / "database-id").exists(), stray.exists()) == (True, True)


def test_an_old_folder_with_its_own_database_is_not_given_to_an_empty_one(tmp_path):
    own = restore(SECOND, tmp_path / "classtide.db")
    open_database(f"sqlite:///{tmp_path}/unused.db").dispose()
    before = snapshot(tmp_path)
    for name in ("typo.db", "unused.db"):
        with pytest.raises(ClasstideError, match="has a database of its own"):
            start(tmp_path, f"sqlite:///{tmp_path}/{name}")
    assert snapshot(tmp_path) == before
    start(tmp_path, own)


def test_processes_that_start_at_once_agree(tmp_path, postgres):
    url, folders = postgres.new_database(), [tmp_path / name for name in ("shared", "shared", "own")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda data: start(data, url), folders))
    assert len({(data / "database-id").read_text() for data in folders}) == 1


def test_of_two_databases_at_once_one_gets_the_folder(tmp_path):
    with ThreadPoolExecutor() as pool:
        starts = [pool.submit(start, tmp_path / "data", f"sqlite:///{tmp_path}/{n}.db") for n in range(2)]
    assert sorted(isinstance(one.exception(), ClasstideError) for one in starts) == [False, True]
    assert len(list(tmp_path.glob("*.db"))) == 1


def test_a_backup_is_taken_and_later_uploads_are_spared_for_a_day(tmp_path, caplog):
    config, engine = start(data := tmp_path / "data", f"sqlite:///{tmp_path}/live.db")
    shutil.copy(tmp_path / "live.db", tmp_path / "backup.db")
    video = add_upload(config, engine)
    start(data, backup := f"sqlite:///{tmp_path}/backup.db")
    assert (video.exists(), video.parent.name in caplog.text) == (True, True)
    start(data, config.database_url)
    assert list(video.parent.iterdir()) == [video]
    start(data, backup)
    os.utime(video.with_name(".spared"), (0, 0))
    start(data, backup)
    assert not video.parent.exists()


def test_a_fresh_start_in_the_same_folder_is_deliberate_and_leaves_the_users_files(tmp_path):
    start(tmp_path, url := f"sqlite:///{tmp_path}/classtide.db")
    own = [write(tmp_path / name) for name in ("recordings/week 1/upload", "tmp12345678/transcript.vtt")]
    (tmp_path / "classtide.db").unlink()
    with pytest.raises(ClasstideError, match="delete database-id"):
        start(tmp_path, url)
    (tmp_path / "database-id").unlink()
    start(tmp_path, url)
    assert all(path.exists() for path in own)
