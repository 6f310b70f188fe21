"""Teachers, and the secrets that stand for them. No secret is stored, only its hash."""

from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, or_, select

from classtide.server import passwords
from classtide.server.store.database import Record, hash_of, new_id, new_secret, now, upsert
from classtide.server.store.schema import secrets, teachers

Kind = Literal["session", "key", "invitation", "launch"]
LIFETIMES_S = {"session": 14 * 86400, "invitation": 7 * 86400, "launch": 600}


def has_teachers(db: Connection) -> bool:
    return db.execute(select(teachers.c.id).where(teachers.c.course.is_(None)).limit(1)).first() is not None


def find_teacher(db: Connection, username: str) -> Record | None:
    return db.execute(select(teachers).where(teachers.c.username == username)).first()


def add_teacher(db: Connection, username: str, password_hash: str) -> str:
    db.execute(
        insert(teachers).values(id=(teacher_id := new_id()), username=username, password_hash=password_hash)
    )
    return teacher_id


def enter_course(db: Connection, course: str, title: str) -> tuple[str, bool]:
    """Return the id of the account that stands for a course, and whether it is new."""
    username, fresh_id = f"Course {hash_of(course)}", new_id()  # people's usernames have no capitals
    adding = upsert(db, teachers).values(id=fresh_id, username=username, password_hash="", course=title)
    entering = adding.on_conflict_do_update(index_elements=["username"], set_={"course": title})
    course_id = db.execute(entering.returning(teachers.c.id)).scalar_one()
    return course_id, course_id == fresh_id


def set_password(db: Connection, teacher_id: str, password_hash: str) -> None:
    """This also signs the teacher out everywhere."""
    db.execute(teachers.update().where(teachers.c.id == teacher_id).values(password_hash=password_hash))
    db.execute(delete(secrets).where(secrets.c.teacher_id == teacher_id, secrets.c.kind == "session"))


def check_password(db: Connection, username: str, password: str) -> str | None:
    """Return the teacher's id, and renew a hash of an earlier kind or cost."""
    # Asked first, so that a hash which is renewed meanwhile is still checked.
    older = [teachers.c.course.is_(None), ~teachers.c.password_hash.startswith(passwords.ARGON2)]
    scrypt_in_use = db.execute(select(teachers.c.id).where(*older).limit(1)).first() is not None
    teacher = find_teacher(db, username)
    stored = teacher.password_hash if teacher else ""
    if not passwords.verify(stored, password, scrypt_in_use) or not teacher:
        return None
    if passwords.needs_rehash(stored):
        unchanged = teachers.update().where(teachers.c.id == teacher.id, teachers.c.password_hash == stored)
        db.execute(unchanged.values(password_hash=passwords.hash_password(password)))
    return teacher.id


def issue(
    db: Connection, kind: Kind, teacher_id: str | None, label: str = "", lifetime_s: int = 0
) -> tuple[str, str]:
    """Return the new secret's id, and the secret."""
    secret_id, (secret, hashed) = new_id(), new_secret()
    expires_at = now() + (lifetime_s or LIFETIMES_S[kind]) if kind in LIFETIMES_S else None
    values = {
        "kind": kind,
        "teacher_id": teacher_id,
        "label": label,
        "created_at": now(),
        "expires_at": expires_at,
    }
    db.execute(insert(secrets).values(id=secret_id, hash=hashed, **values))
    return secret_id, secret


def issue_from_console(db: Connection, username: str = "") -> str:
    """An invitation for the first teacher or, given a name, for that teacher to choose a new password."""
    return issue(db, "invitation", None, username)[1]


def void_console_links(db: Connection, label: str) -> None:
    """Each process prints a link of its own, and using one must use them all."""
    own = [secrets.c.kind == "invitation", secrets.c.teacher_id.is_(None), secrets.c.label == label]
    db.execute(delete(secrets).where(*own))


def holder(db: Connection, kind: Kind, secret: str) -> Record | None:
    return db.execute(
        select(teachers.c.id, teachers.c.username, teachers.c.course).join(secrets).where(*_is(kind, secret))
    ).first()


def find_secret(db: Connection, kind: Kind, secret: str) -> Record | None:
    return db.execute(select(secrets).where(*_is(kind, secret))).first()


def use_up(db: Connection, kind: Kind, secret: str) -> Record | None:
    return db.execute(delete(secrets).where(*_is(kind, secret)).returning(secrets.c.label)).first()


def keys_of(db: Connection, teacher_id: str) -> Sequence[Record]:
    own = select(secrets).where(secrets.c.teacher_id == teacher_id, secrets.c.kind == "key")
    return db.execute(own.order_by(secrets.c.created_at)).all()


def revoke_key(db: Connection, teacher_id: str, key_id: str) -> bool:
    return bool(
        db.execute(delete(secrets).where(secrets.c.id == key_id, secrets.c.teacher_id == teacher_id)).rowcount
    )


def live_hashes(db: Connection, hashes: Sequence[str]) -> set[str]:
    return set(db.scalars(select(secrets.c.hash).where(secrets.c.hash.in_(hashes))))


def expire_secrets(db: Connection) -> None:
    db.execute(delete(secrets).where(secrets.c.expires_at < now()))


def _is(kind: Kind, secret: str) -> list[Any]:
    unexpired = or_(secrets.c.expires_at.is_(None), secrets.c.expires_at > now())
    return [secrets.c.kind == kind, secrets.c.hash == hash_of(secret), unexpired]
