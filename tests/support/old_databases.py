"""Databases as each release wrote them."""

import sqlite3
from contextlib import closing

from tests.support.paths import FIXTURES

FIRST, SECOND = "database-0001-v0.1.0.sql", "database-0002-v0.2.0.sql"


def restore(name, path, *statements):
    """Return its URL."""
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as raw:
        raw.execute("PRAGMA journal_mode=WAL")
        raw.executescript(";".join([(FIXTURES / name).read_text("utf-8"), *statements]))
    return f"sqlite:///{path}"


def snapshot(folder):
    """Every name below it, with each file's bytes."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
