"""Keeps a data folder with its database. Under another, its uploads would be deleted as nobody's."""

from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Table, select

from classtide.core.errors import SetupError
from classtide.core.files import replacing
from classtide.server.config import DEFAULT_DATABASE, Config
from classtide.server.folder import cleanup, contents
from classtide.server.folder.migration import migrate_folder
from classtide.server.store import schema
from classtide.server.store.database import (
    explaining,
    name_of,
    open_database,
    parse_url,
    reading,
    revision_of,
    sqlite_file,
)
from classtide.server.store.identity import lineage

ID_FILE = "database-id"
ADVICE = (
    "give the --database that it was last used with, copy that with classtide move-database, "
    "or give another --data to start afresh"
)


def open_storage(config: Config) -> Engine:
    """Bring the database and the folder up to date, unless they are not a pair: then change neither."""
    data, url = config.data, parse_url(config.database_url)
    _require_pair(data, url)
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(data / ".lock"), explaining(f"cannot open {name_of(url)}"):
        _require_pair(data, url)  # another process may have taken the folder meanwhile
        engine = open_database(config.database_url)
        with engine.connect() as db:
            own_id = lineage(db)[-1]
        if _paired_id(data) != own_id:
            with replacing(data / ID_FILE) as draft:
                draft.write_text(f"{own_id}\n")
        migrate_folder(data, engine)
        cleanup.delete_abandoned_drafts(data)
        cleanup.spare_unknown_uploads(data, engine)
    return engine


def _paired_id(data: Path) -> str:
    return (data / ID_FILE).read_text(errors="replace").strip() if (data / ID_FILE).exists() else ""


def _require_pair(data: Path, url: URL) -> None:
    paired_id, name = _paired_id(data), name_of(url)
    with explaining(f"cannot open {name}"), reading(url) as db:
        is_new, ids = not revision_of(db), lineage(db)
        if paired_id and paired_id not in ids:
            raise SetupError(
                f"{data} belongs to another database than {name}; {ADVICE} "
                f"(or, to pair the two for good, delete {ID_FILE} in the folder)"
            )
        if ids and paired_id == ids[-1]:
            return
        # The folder has no id yet, or that of the database before a move, so its files must decide.
        if stranger := _unknown_file(data, None if is_new else db):
            raise SetupError(
                f"{data} holds {stranger.relative_to(data)}, which {name} does not know; {ADVICE} "
                "(or, if the database is right, move that out of the folder)"
            )
        is_unused = is_new or (len(ids) <= 1 and not db.scalar(select(schema.teachers.c.id).limit(1)))
    own, given = data / DEFAULT_DATABASE, sqlite_file(url)
    if is_unused and own.exists() and (not given or given.resolve() != own.resolve()):
        raise SetupError(
            f"{data} has a database of its own, and {name} is empty; leave out --database, "
            "run classtide move-database, or give another --data to start afresh"
        )


def _unknown_file(data: Path, db: Connection | None) -> Path | None:
    def unknown(paths: list[Path], table: Table) -> list[Path]:
        known = set(db.scalars(select(table.c.id))) if db and paths else set()
        return [path for path in paths if path.name not in known]

    recordings = [folder for folder in contents.recording_folders(data) if any(folder.glob("[!.]*"))]
    if strangers := unknown(recordings, schema.recordings):
        return strangers[0]
    # Lesson videos are never swept, so a few that outlived their rooms are in no danger.
    lessons = contents.lesson_videos(data)
    if lessons and not recordings and unknown(lessons, schema.rooms) == lessons:
        return lessons[0]
    return None
