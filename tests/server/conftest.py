import httpx
import pytest

from benchmarks.serving import Server
from classtide.server.store.database import open_database


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        server.teacher = server.sign_up(server.read_link())
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def own_server(tmp_path):
    """For tests that kill it, or use up its patience."""
    with Server(tmp_path) as server:
        server.teacher = server.sign_up(server.read_link())
        yield server


@pytest.fixture
def teacher(server):
    return server.teacher


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


@pytest.fixture
def room(teacher):
    return teacher.post("/api/rooms", json={"title": "Tides"}).json()


@pytest.fixture
def engine(tmp_path):
    return open_database(f"sqlite:///{tmp_path}/test.db")
