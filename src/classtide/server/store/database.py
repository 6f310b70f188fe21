"""Opens the database, and brings its schema up to date."""

import hashlib
import secrets
import time
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, Row, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from classtide.core.errors import SetupError
from classtide.server.config import MAX_TRANSACTIONS

Record = Row[*tuple[Any, ...]]
SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON")
POSTGRES_DEFAULTS: dict[str, Any] = {
    "connect_timeout": "10",
    "tcp_user_timeout": "15000",
    "client_encoding": "utf8",
}
MIGRATING = 0x636C7464  # an advisory lock


def connect(address: str) -> Engine:
    url = make_url(address)
    # Errors are logged, and their parameters would hold learners' names and states.
    options: dict[str, Any] = {"hide_parameters": True, "max_overflow": -1}
    if url.get_backend_name() in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg", query=POSTGRES_DEFAULTS | dict(url.query))
        return create_engine(url, pool_pre_ping=True, pool_size=MAX_TRANSACTIONS, **options)
    if url.get_backend_name() != "sqlite":
        raise SetupError("the database must be sqlite:///FILE or postgresql://USER@HOST/NAME")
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
            else:  # several processes may start at once
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATING)))
            command.upgrade(migrations(connection), "head")
    except CommandError as error:
        raise SetupError("the database is from a newer classtide; upgrade to use it") from error
    except ImportError as error:
        raise SetupError(
            'PostgreSQL needs its extra: in a checkout, run pip install ".[postgres]"'
        ) from error
    except (ArgumentError, ValueError, TypeError):  # their messages may quote a password
        raise SetupError("the database's address should look like postgresql://USER@HOST/NAME") from None
    except SQLAlchemyError as error:
        raise SetupError(f"cannot open the database: {first_line(error)}") from error
    return engine


def first_line(error: Exception) -> str:
    """The later lines of PostgreSQL's errors quote the rows."""
    return str(error).partition("\n")[0]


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
