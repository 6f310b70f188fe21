import hashlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from argon2 import PasswordHasher, _password_hasher

from classtide.server import passwords
from classtide.server.store import accounts
from classtide.server.store.database import open_database
from tests.support.old_databases import SECOND, restore
from tests.support.serving import PASSWORD


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(passwords, "HASHER", PasswordHasher(time_cost=1, memory_cost=64))
    with open_database(restore(SECOND, tmp_path / "old.db")).begin() as db:
        yield db


def stored(db):
    return accounts.find_teacher(db, "teacher").password_hash


def test_a_hash_is_renewed_at_sign_in_when_its_kind_or_cost_is_old(db, monkeypatch):
    _, session = accounts.issue(db, "session", accounts.find_teacher(db, "teacher").id)
    assert accounts.check_password(db, "teacher", PASSWORD)
    assert (renewed := stored(db)).startswith("$argon2id$v=19$m=64,t=1,")
    assert accounts.check_password(db, "teacher", PASSWORD)
    monkeypatch.setattr(passwords, "HASHER", PasswordHasher(time_cost=2, memory_cost=64))
    assert not accounts.check_password(db, "teacher", "wrong \ud800")
    assert stored(db) == renewed
    assert accounts.check_password(db, "teacher", PASSWORD)
    assert ",t=2," in stored(db)
    assert accounts.holder(db, "session", session)


def test_a_wrong_guess_costs_the_same_for_any_name(db, monkeypatch):
    accounts.add_teacher(db, "newer", passwords.hash_password(PASSWORD))
    ran = []

    def watch(module, name, kind):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, **options: ran.append(kind) or real(*args, **options))

    watch(hashlib, "scrypt", "scrypt")
    watch(_password_hasher, "hash_secret", "argon2")
    watch(_password_hasher, "verify_secret", "argon2")

    def work(username):
        ran.clear()
        assert not accounts.check_password(db, username, "")
        return ran.copy()

    assert [work(name) for name in ("teacher", "newer", "nobody")] == [["argon2", "scrypt"]] * 3
    accounts.check_password(db, "teacher", PASSWORD)
    assert [work(name) for name in ("teacher", "nobody")] == [["argon2"]] * 2


def test_a_burst_of_sign_ins_hashes_two_at_a_time(monkeypatch):
    running, counts = [], []

    def hash_slowly(_, password):
        running.append(password)
        time.sleep(0.02)
        counts.append(len(running))
        running.pop()

    monkeypatch.setattr(PasswordHasher, "hash", hash_slowly)
    with ThreadPoolExecutor(8) as pool:
        assert not any(pool.map(lambda _: passwords.verify("", "guess", False), range(8)))
    assert max(counts) <= 2
