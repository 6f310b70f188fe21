"""The id by which a data folder knows its database, wherever that is reached."""

from sqlalchemy import Connection, insert, inspect, select

from classtide.server.store.database import new_id
from classtide.server.store.schema import identities


def lineage(db: Connection) -> list[str]:
    """The ids of the databases that this one was moved from, and last its own. Before schema 0003, none."""
    if not inspect(db).has_table(identities.name):
        return []
    return list(db.scalars(select(identities.c.id).order_by(identities.c.generation)))


def renew(db: Connection) -> None:
    """A copy needs an id of its own, or the original, which grows stale, would pass for it."""
    db.execute(insert(identities).values(generation=len(lineage(db)), id=new_id()))
