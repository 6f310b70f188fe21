import random
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing, contextmanager

import psycopg
import pytest
from sqlalchemy import insert, inspect, select

from classtide import ClasstideError
from classtide.server.config import Config
from classtide.server.folder.pairing import open_storage
from classtide.server.store import move, schema
from classtide.server.store.database import open_database, parse_url, reading
from classtide.server.store.move import move_database
from tests.support.folders import add_upload, status_of
from tests.support.old_databases import FIRST, SECOND, restore, snapshot
from tests.support.scenes import run

# Stores a row that stays in SQLite's log, and keeps the file open as a server does.
WRITER = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("INSERT INTO teachers VALUES ('late', 'late', '', NULL)")
print(flush=True)
input()
"""


@contextmanager
def opened(url):
    with (engine := open_database(url)).begin() as db:
        yield db
    engine.dispose()


def rows_of(url):
    with opened(url) as db:
        tables = [table for table in schema.metadata.sorted_tables if table is not schema.identities]
        return {table.name: sorted(map(repr, db.execute(select(table)))) for table in tables}


def tables_of(url):
    with reading(parse_url(url)) as db:
        return inspect(db).get_table_names()


@pytest.mark.parametrize("name", [FIRST, SECOND])
def test_a_stored_database_goes_to_postgresql_and_back(name, tmp_path, postgres):
    deleted = "UPDATE sqlite_sequence SET seq = 70 WHERE name = 'learners'"
    source, target = restore(name, tmp_path / "old.db", deleted), postgres.new_database()
    before = snapshot(tmp_path)
    assert move_database(source, target)["readings"] > 30
    assert snapshot(tmp_path) == before
    move_database(target, back := f"sqlite:///{tmp_path}/back.db")
    assert rows_of(source) == rows_of(target) == rows_of(back)
    for url in (target, back):
        with opened(url) as db:
            room = db.scalar(select(schema.rooms.c.id))

            def add(table, **values):
                return db.execute(insert(table).values(values)).inserted_primary_key[0]

            assert add(schema.learners, room_id=room, token_hash="new", expires_at=0) == 71
            marker = add(schema.markers, room_id=room, second=0, text="", is_question=True)
            assert (marker, add(schema.answers, marker_id=marker, named=False, answer="no")) == (3, 7)
            assert db.scalar(select(schema.readings).where(schema.readings.c.probabilities.is_(None)))


def test_the_data_folder_follows_the_move_and_then_refuses_the_source(tmp_path, postgres):
    old, new = (
        Config(tmp_path, f"sqlite:///{tmp_path}/classtide.db"),
        Config(tmp_path, postgres.new_database()),
    )
    video = add_upload(old, engine := open_storage(old))
    engine.dispose()
    result = run("move-database", old.database_url, new.database_url)
    assert (result.returncode, result.stderr, result.stdout[:25]) == (0, "", "Copied and checked 4 rows")
    assert status_of(video, open_storage(new)) == "waiting"
    with pytest.raises(ClasstideError, match="belongs to another database"):
        open_storage(old)


def test_a_target_with_data_and_a_source_without_are_refused(tmp_path):
    one, other = restore(FIRST, tmp_path / "one.db"), restore(SECOND, tmp_path / "other.db")
    newer = restore(SECOND, tmp_path / "newer.db", "UPDATE alembic_version SET version_num = 'later'")
    (tmp_path / "notes.db").write_text("words " * 100)
    new, before = f"sqlite:///{tmp_path}/new.db", snapshot(tmp_path)
    for source, target, reason in [
        (one, other, "holds data"),
        (one, one, "holds data"),
        (f"sqlite:///{tmp_path}/typo.db", new, "no classtide database"),
        (f"sqlite:///{tmp_path}/notes.db", new, "not a database"),
        (newer, new, "newer classtide"),
        (str(tmp_path / "one.db"), new, "looks like sqlite:///FILE"),
    ]:
        with pytest.raises(ClasstideError, match=reason):
            move_database(source, target)
    assert snapshot(tmp_path) == before


def test_a_copy_that_differs_is_undone(tmp_path, database_url, monkeypatch):
    source, copy = restore(SECOND, tmp_path / "old.db"), move._copy

    def copy_then_change(table, old, new):
        copy(table, old, new)
        with closing(sqlite3.connect(tmp_path / "old.db", isolation_level=None)) as raw:
            raw.execute("UPDATE markers SET text = 'Changed'")

    monkeypatch.setattr(move, "_copy", copy_then_change)
    with pytest.raises(ClasstideError, match="the copy of markers differs"):
        move_database(source, database_url)
    assert (tables_of(database_url), list(tmp_path.glob("test.db*"))) == ([], [])


def test_a_running_server_is_refused_and_a_killed_ones_last_rows_arrive(tmp_path, postgres):
    source, target = restore(SECOND, path := tmp_path / "old.db"), postgres.new_database()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes) as writer:
        writer.stdout.readline()
        with pytest.raises(ClasstideError, match="is in use"):
            move_database(source, target)
        writer.kill()
    files = [path, tmp_path / "old.db-wal"]
    before = [file.read_bytes() for file in files]
    assert move_database(source, target)["teachers"] == 3
    assert [file.read_bytes() for file in files] == before
    with psycopg.connect(target), pytest.raises(ClasstideError, match="is in use"):
        move_database(target, f"sqlite:///{tmp_path}/back.db")


def test_memory_does_not_grow_with_the_results(tmp_path, postgres):
    source, target = restore(SECOND, tmp_path / "old.db"), postgres.new_database()
    with opened(source) as db:
        file = {
            "recording_id": db.scalar(select(schema.recordings.c.id)),
            "deflated": random.randbytes(2**18),
        }
        db.execute(insert(schema.files), [{"name": str(n), **file} for n in range(48)])
    tracemalloc.start()
    move_database(source, target)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 48 * 2**18 / 2


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:secret@127.0.0.1:1/db",
        "postgresql://ada:a@secret@127.0.0.1:1/db",
        "postgresql:///ada:secret@127.0.0.1:1/db",
        "postgresql://ada:secret",
        "postgresql://127.0.0.1:1/db?password=secret",
        "sqlite://ada:secret@127.0.0.1/db",
    ],
)
def test_no_message_holds_a_password(url, tmp_path):
    for pair in ((url, f"sqlite:///{tmp_path}/new.db"), (f"sqlite:///{tmp_path}/old.db", url)):
        with pytest.raises(ClasstideError) as refusal:
            move_database(*pair)
        assert ("secret" in str(refusal.value), "\n" in str(refusal.value)) == (False, False)
