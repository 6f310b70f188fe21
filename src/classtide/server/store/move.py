"""Copies one database into another, which may be of the other kind."""

import hashlib
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from sqlalchemy import JSON, URL, Connection, LargeBinary, MetaData, Table, event, inspect, select, text

from classtide.core.errors import SetupError
from classtide.server.store import identity
from classtide.server.store.database import (
    Record,
    connect,
    explaining,
    migrating,
    migrations,
    name_of,
    parse_url,
    reading,
    revision_of,
    sqlite_file,
)

BATCH_ROWS = 2000
Checksum = tuple[int, int]  # of a table: how many rows, and the sum of their hashes


def move_database(source_address: str, target_address: str) -> dict[str, int]:
    """Return how many rows each table has. Unless all of them arrive, the target is left as it was."""
    source, target = parse_url(source_address), parse_url(target_address)
    with explaining(f"cannot open {name_of(target)}"), reading(target) as db:
        _require_empty(db, target)
    with explaining(f"cannot open {name_of(source)}"), _reading_stopped(source) as db:
        if not (revision := revision_of(db)):
            raise SetupError(f"there is no classtide database at {name_of(source)}")

    with explaining("nothing was moved"), _filling(target) as new:
        # The source is never upgraded, so its rows go into its own schema, and are upgraded there.
        command.upgrade(migrations(new), revision)
        tables = _tables(new)
        with _reading_stopped(source) as old:
            for table in tables:
                _copy(table, old, new)
        checksums = {table: _checksum(new, table) for table in tables}
        with _reading_stopped(source) as old:  # afresh, to see what anything wrote meanwhile
            if differing := [table.name for table in tables if _checksum(old, table) != checksums[table]]:
                raise SetupError(
                    f"nothing was moved: the copy of {', '.join(differing)} differs from the source; "
                    "stop whatever writes to it, and try again"
                )
        command.upgrade(migrations(new), "head")
        identity.renew(new)
    return {table.name: rows for table, (rows, _) in checksums.items()}


def _require_empty(db: Connection, url: URL) -> None:
    if inspect(db).get_table_names():
        raise SetupError(f"{name_of(url)} holds data already; move to a new, empty database")


@contextmanager
def _filling(url: URL) -> Iterator[Connection]:
    """One transaction on an empty database. If it fails, no new file stays."""
    engine = connect(url)
    with ExitStack() as on_failure:
        if (file := sqlite_file(url)) and not file.exists():
            file.touch(0o600, exist_ok=False)
            on_failure.callback(file.unlink)
        try:
            with migrating(engine) as db:
                _require_empty(db, url)
                yield db
        finally:
            engine.dispose()
        on_failure.pop_all()


@contextmanager
def _reading_stopped(url: URL) -> Iterator[Connection]:
    """Whatever a running server stored after the copy would be left behind."""
    file = sqlite_file(url)
    in_use = SetupError(f"{name_of(url)} is in use; stop its servers and other clients, and try again")
    if file and file.is_file() and _is_open_elsewhere(file):
        raise in_use
    with reading(url) as db:
        if not file and _has_other_clients(db):
            raise in_use
        yield db


def _is_open_elsewhere(file: Path) -> bool:
    """In WAL mode, SQLite holds a lock on its file for as long as that is open."""
    try:
        if sys.platform == "win32":
            file.rename(file)  # refused while it is open
        else:
            import fcntl

            with file.open("rb+") as opened:
                fcntl.lockf(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # otherwise it is read-only, such as a backup
        return isinstance(error, PermissionError if sys.platform == "win32" else BlockingIOError)
    return False


def _has_other_clients(db: Connection) -> bool:
    others = text(
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE datname = current_database() AND usename IS NOT NULL AND pid <> pg_backend_pid()"
    )
    for _ in range(10):  # a connection is listed for a moment after it has closed
        if not db.scalar(others):
            return False
        time.sleep(0.1)
        db.rollback()  # the list stands still within a transaction
    return True


def _tables(db: Connection) -> list[Table]:
    """Parents first, and with types that both kinds of database take."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def generalise(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
        kind = column["type"]
        column["type"] = JSON(none_as_null=True) if isinstance(kind, JSON) else kind.as_generic()

    metadata.reflect(db)
    return metadata.sorted_tables


def _batches(db: Connection, table: Table) -> Iterator[Sequence[Record]]:
    has_files = any(isinstance(column.type, LargeBinary) for column in table.columns)
    with db.execute(select(table).execution_options(yield_per=1 if has_files else BATCH_ROWS)) as rows:
        yield from rows.partitions()


def _copy(table: Table, old: Connection, new: Connection) -> None:
    new.execute(table.delete())  # what the migrations put there
    for batch in _batches(old, table):
        new.execute(table.insert(), [row._asdict() for row in batch])
    if (column := table.autoincrement_column) is not None:
        highest = new.scalar(select(column).order_by(column.desc()).limit(1))
        _set_last_id(new, table, column.name, max(highest or 0, _last_id(old, table, column.name) or 0))


def _last_id(db: Connection, table: Table, column: str) -> int | None:
    """It may be a deleted row's, which must not pass to another."""
    if db.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    else:
        query = "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(:table, :column) AS regclass))"
    return db.scalar(text(query), {"table": table.name, "column": column})


def _set_last_id(db: Connection, table: Table, column: str, last: int) -> None:
    values = {"table": table.name, "column": column, "last": last}
    if db.dialect.name == "sqlite":
        db.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        db.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
    elif last:
        db.execute(text("SELECT setval(pg_get_serial_sequence(:table, :column), :last)"), values)


def _checksum(db: Connection, table: Table) -> Checksum:
    """A sum does not depend on the rows' order, and the two kinds of database sort text differently."""
    rows = total = 0
    for batch in _batches(db, table):
        rows += len(batch)
        total += sum(int.from_bytes(hashlib.sha256(ascii(tuple(row)).encode()).digest()) for row in batch)
    return rows, total
