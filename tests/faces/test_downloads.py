"""Each source of the networks, played by a site on loopback or a folder, with the real pip."""

import os
import socket
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from classtide.core.errors import SetupError
from classtide.core.files import sha256_of
from classtide.faces import downloads, weights
from tests.support.sites import Site


@pytest.fixture(scope="module")
def networks():
    return {name: (weights.ready_folder() / name).read_bytes() for name in weights.SHA256}


@pytest.fixture
def wheel(networks, tmp_path):
    """It holds the real networks, but is not Google's."""
    (tmp_path / "wheels").mkdir()
    path = tmp_path / "wheels/mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        about = "mediapipe-0.10.21.dist-info"
        wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\n")
        for name, network in networks.items():
            wheel.writestr(f"mediapipe/modules/{name}", network)
    return path


@pytest.fixture
def configure(networks, monkeypatch):
    """Starts from a pip that has none of this machine's settings."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)

    def configure(**settings):
        for name, value in {
            "PIP_CONFIG_FILE": os.devnull,
            "no_proxy": "*",
            "PIP_RETRIES": 0,
            **settings,
        }.items():
            monkeypatch.setenv(name, str(value))

    return configure


def serving(files):
    return Site(lambda request: (200, {}, files[Path(urlsplit(request.path).path).name]))


def failure(folder):
    with pytest.raises(SetupError) as raised:
        weights.prepare(folder)
    assert "\n" not in str(raised.value) and list(folder.glob("*.tflite")) == []
    return str(raised.value)


def test_when_the_wheel_is_withdrawn_the_files_come_from_the_site(networks, configure, tmp_path):
    with serving(networks) as google, Site(lambda _: (200, {"content-type": "text/html"}, b"")) as index:
        configure(PIP_INDEX_URL=index.url, CLASSTIDE_NETWORKS_URL=google.url)
        assert weights.unsound_files(weights.prepare(tmp_path)) == []
    assert (
        google.requests[1].path == "/tasks/testdata/vision/face_landmark.tflite?generation=1782184659286057"
    )


def test_nothing_with_another_checksum_is_used(networks, wheel, configure, tmp_path):
    with serving(networks | {weights.EYE: b"<html>Blocked</html>"}) as google:
        configure(PIP_NO_INDEX=1, PIP_FIND_LINKS=wheel.parent, CLASSTIDE_NETWORKS_URL=google.url)
        message = failure(tmp_path)
    assert "pip: the mediapipe==0.10.21 wheel has the wrong SHA-256" in message
    assert f"{google.url}: {weights.EYE} has the wrong SHA-256" in message


def test_a_refusal_by_each_source_is_told(configure, tmp_path):
    with Site(lambda _: (403, {}, b"")) as index, Site(lambda _: (404, {}, b"")) as google:
        configure(PIP_INDEX_URL=index.url.replace("//", "//ada:secret@"), CLASSTIDE_NETWORKS_URL=google.url)
        message = failure(tmp_path)
    assert "pip: 403 Client Error" in message and f"{google.url}: it answered 404" in message
    assert "secret" not in message


def test_a_connection_that_fails_is_not_told_as_a_missing_release(configure, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        configure(PIP_INDEX_URL=url, CLASSTIDE_NETWORKS_URL=url, PIP_QUIET=3)
        assert failure(tmp_path).count("refused") == 2


@pytest.mark.parametrize("where", ["environment", "file"])
def test_pips_rules_for_installing_do_not_stop_it(wheel, configure, tmp_path, monkeypatch, where):
    monkeypatch.setattr(sys, "executable", sys._base_executable)  # outside the venv, but with its pip
    monkeypatch.setenv("PYTHONPATH", str(Path(find_spec("pip").origin).parents[1]))
    monkeypatch.setattr(downloads, "WHEEL_SHA256", sha256_of(wheel))
    monkeypatch.chdir(tmp_path)
    Path("pins.txt").write_text("mediapipe==1.0\n")
    Path("pip.py").write_text("raise SystemExit('not this one')")
    rules = {
        "require-virtualenv": 1,
        "require-hashes": 1,
        "constraint": tmp_path / "pins.txt",
        "no-binary": ":all:",
    }
    rules |= {"abi": "cp313", "no-index": 1, "find-links": "wheels"}
    if where == "file":
        Path("pip.conf").write_text("[global]\n" + "".join(f"{name} = {v}\n" for name, v in rules.items()))
        configure(PIP_CONFIG_FILE=tmp_path / "pip.conf", PIP_NO_INDEX=1)
    else:
        configure(**{f"PIP_{name.upper().replace('-', '_')}": value for name, value in rules.items()})
    assert weights.unsound_files(weights.prepare(tmp_path / "networks")) == []
