"""Reaching a platform's keys and a record store across a campus network."""

import itertools
import json
import time

import jwt
import pytest
from jwcrypto.jwk import JWK

from classtide.lms import lti, xapi
from classtide.lms.settings import Platform, RecordStore
from tests.support.lms import new_key
from tests.support.sites import Site

OWN, OTHER = new_key()[0], new_key()[0]
CLAIMS = {
    "version": "1.3.0",
    "message_type": "LtiResourceLinkRequest",
    "deployment_id": "1",
    "roles": [],
    "resource_link": {"id": "tides", "title": "Tides"},
}
unique = itertools.count()


def key_set(*keys):
    """Each is a private key, and what is published beside its numbers."""
    numbers = [JWK.from_pem(key.encode()).export_public(as_dict=True) for key, _ in keys]
    published = [
        {name: one[name] for name in ("kty", "n", "e")} | more
        for one, (_, more) in zip(numbers, keys, strict=True)
    ]
    return 200, {}, json.dumps({"keys": published}).encode()


KEYS = key_set((OWN, {"kid": "1"}))


def launch(site, key=OWN, kid="1"):
    """Return the course's title. Keys are cached by address, and a port may come round again."""
    url = vars(site).setdefault("keyset_url", f"{site.url}/keys?{next(unique)}")
    platform = Platform(issuer="lms", client_id="tool", deployment_ids=["1"], auth_url=url, keyset_url=url)
    claims = {"iss": "lms", "aud": "tool", "nonce": "n", "iat": int(time.time()), "exp": time.time() + 60}
    claims |= {lti.CLAIM + name: value for name, value in CLAIMS.items()}
    return lti.verify(platform, jwt.encode(claims, key, "RS256", {"kid": kid} if kid else None), "n").title


def put(site):
    xapi.put_statement(RecordStore(endpoint=site.url, username="ada", password="secret"), {"id": "1"})


def keys_or_store(request):
    return KEYS if request.path.startswith("/keys") else (204, {}, b"")


@pytest.fixture
def campus_authority(certificate, monkeypatch):
    """OpenSSL's own setting for where the system keeps what it trusts."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.cert))


def test_both_go_by_our_name_and_trust_what_the_system_trusts(certificate, request, caplog):
    with Site(keys_or_store, certificate) as site:
        with pytest.raises(lti.Refused, match="keys cannot be fetched"):
            launch(site)
        assert "certificate verify failed" in caplog.text
        with pytest.raises(xapi.NotStored, match="certificate verify failed"):
            put(site)
        request.getfixturevalue("campus_authority")
        assert (launch(site), put(site)) == ("Tides", None)
    assert [one.headers["user-agent"].partition("/")[0] for one in site.requests] == ["classtide"] * 2


def test_keys_may_move_but_not_off_https(certificate, campus_authority, caplog):
    with Site(keys_or_store, certificate) as secure, Site(keys_or_store) as plain:
        with Site(lambda _: (301, {"location": f"{secure.url}/keys"}, b""), certificate) as moved:
            assert launch(moved) == "Tides"
        with (
            Site(lambda _: (301, {"location": f"{plain.url}/keys"}, b""), certificate) as moved,
            pytest.raises(lti.Refused, match="keys cannot be fetched"),
        ):
            launch(moved)
    assert (plain.requests, "which is not HTTPS" in caplog.text) == ([], True)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_statement_follows_no_redirect(status):
    with (
        Site(keys_or_store) as elsewhere,
        Site(lambda _: (status, {"location": elsewhere.url}, b"")) as site,
        pytest.raises(xapi.NotStored, match=f"answered {status}.*{elsewhere.url}"),
    ):
        put(site)
    assert elsewhere.requests == []


def trickle():
    for _ in range(40):
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, {}, b"Blocked"), "it answered 403"),
        ((200, {}, b"<html>Sign in</html>"), "not a key set"),
        ((200, {}, b"[" * 100_000), "not a key set"),
        ((200, {}, b'{"keys": []}'), "not a key set"),
        ((200, {}, b'{"keys": [{"kty": "RSA", "n": 5, "e": []}]}'), "not a key set"),
        ((302, {"location": "/keys"}, b""), "redirects too often"),
        ((302, {"location": "https://127.0.0.1:port/"}, b""), "Invalid URL"),
        ((200, {}, itertools.repeat(b" " * 2**16, 40)), "is above 1 MB"),
        ((200, {}, trickle()), "took more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_why_keys_cannot_be_had_is_logged(answer, cause, caplog, monkeypatch):
    if cause == "took more than":
        monkeypatch.setattr("classtide.lms.client.TIMEOUT_S", 0.5)
    with Site(lambda _: answer) as site, pytest.raises(lti.Refused, match="keys cannot be fetched"):
        launch(site)
    assert site.url in caplog.text and cause in caplog.text


@pytest.mark.parametrize(("published", "named"), [({}, None), ({}, "1"), ({"kid": "1"}, None)])
def test_a_sole_key_needs_no_id_and_is_followed_when_it_changes(published, named):
    with Site(lambda _: key_set((OWN, published))) as site:
        assert [launch(site, OWN, named), launch(site, OWN, named), len(site.requests)] == [
            "Tides",
            "Tides",
            1,
        ]
        with pytest.raises(lti.Refused, match="signature is wrong"):
            launch(site, OTHER, named)
        site.answer = lambda _: key_set((OTHER, published))
        assert launch(site, OTHER, named) == "Tides"
        with pytest.raises(lti.Refused, match="signature is wrong"):
            launch(site, OWN, named)


def test_a_key_for_another_use_or_under_another_id_signs_nothing():
    with Site(lambda _: key_set((OWN, {"use": "enc"}), (OWN, {"kid": "2"}), (OTHER, {"kid": "1"}))) as site:
        assert launch(site, OTHER) == "Tides"
        with pytest.raises(lti.Refused, match="signature is wrong"):
            launch(site, OWN)
