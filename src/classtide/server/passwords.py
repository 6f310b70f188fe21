"""Hashes passwords with Argon2id, and still checks the scrypt hashes of releases up to 0.3."""

import hashlib
import hmac
from threading import BoundedSemaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

ARGON2 = "$argon2"  # how its hashes begin
HASHER = PasswordHasher()
_turns = BoundedSemaphore(2)  # a hash takes 64 MB


def hash_password(password: str) -> str:
    with _turns:
        return HASHER.hash(_encoded(password))


def verify(stored: str, password: str, scrypt_in_use: bool) -> bool:
    """`stored` is empty if there is no such account.

    The time taken must not tell which accounts exist, so every check runs each kind of hash that is in use.
    """
    with _turns:
        matches = _verify_argon2(stored, _encoded(password))
        return (scrypt_in_use and _verify_scrypt(stored, _encoded(password))) or matches


def needs_rehash(stored: str) -> bool:
    return not stored.startswith(ARGON2) or HASHER.check_needs_rehash(stored)


def _verify_argon2(stored: str, password: bytes) -> bool:
    if not stored.startswith(ARGON2):
        HASHER.hash(password)
        return False
    try:
        return HASHER.verify(stored, password)
    except VerifyMismatchError:
        return False


def _verify_scrypt(stored: str, password: bytes) -> bool:
    salt, _, digest = ("" if stored.startswith(ARGON2) else stored).partition(":")
    return hmac.compare_digest(
        digest, hashlib.scrypt(password, salt=bytes.fromhex(salt), n=2**14, r=8, p=5).hex()
    )


def _encoded(password: str) -> bytes:
    return password.encode(errors="replace")  # JSON can hold half a surrogate pair
