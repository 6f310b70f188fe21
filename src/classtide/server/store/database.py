"""Opens the database, and brings its schema up to date."""

import hashlib
import secrets
import time
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, Row, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import SQLAlchemyError

from classtide.core.errors import SetupError

Record = Row[*tuple[Any, ...]]
SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON")


def connect(url: str) -> Engine:
    # Errors are logged, and their parameters would hold learners' names and states.
    options: dict[str, Any] = {"hide_parameters": True, "max_overflow": -1}
    if not url.startswith("sqlite"):
        return create_engine(url, pool_pre_ping=True, **options)
    engine = create_engine(url, connect_args={"timeout": 15}, **options)

    @event.listens_for(engine, "connect")
    def set_pragmas(connection: Any, _: object) -> None:
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def open_database(url: str) -> Engine:
    try:
        engine = connect(url)
        with engine.begin() as connection:
            if connection.dialect.name == "sqlite":  # its driver would commit each table as it is made
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            command.upgrade(migrations(connection), "head")
    except CommandError as error:
        raise SetupError("the database is from a newer classtide; upgrade to use it") from error
    except (SQLAlchemyError, ImportError, TypeError) as error:
        raise SetupError(f"cannot open the database: {str(error).splitlines()[0]}") from error
    return engine


def migrations(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that has ON CONFLICT."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def now() -> int:
    return int(time.time())


def new_id() -> str:
    return secrets.token_hex(8)


def new_secret() -> tuple[str, str]:
    """Return a secret, and the hash that is stored in its place."""
    secret = secrets.token_urlsafe(32)
    return secret, hash_of(secret)


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
