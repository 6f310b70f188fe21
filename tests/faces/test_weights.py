"""Fetching the networks, and doing without a connection."""

from concurrent.futures import ThreadPoolExecutor

from classtide.faces import weights
from tests.support.commands import environment
from tests.support.scenes import run


def offline(wheels, **changes):
    return environment(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(wheels), **changes)


def test_two_first_runs_at_once_after_an_interrupted_one_leave_a_sound_cache(clip, tmp_path):
    networks = tmp_path / "cache/networks"
    networks.mkdir(parents=True)
    (networks / weights.MESH).write_bytes(b"half a file")
    env = environment(CLASSTIDE_CACHE=str(networks.parent))
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda out: run("analyze", clip, "--out", tmp_path / out, env=env), "ab"))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 2
    assert weights.unsound_files(networks) == []

    for blob in (tmp_path / "cache/compiled").iterdir():
        blob.write_bytes(blob.read_bytes()[:-999])
    assert run("analyze", clip, "--out", tmp_path / "c", env=env).returncode == 0
    assert len({(tmp_path / out / "timeline.csv").read_bytes() for out in "abc"}) == 1


def test_an_offline_machine_is_told_what_to_do_and_can_do_it(clip, tmp_path):
    env = offline(tmp_path, CLASSTIDE_CACHE=str(tmp_path / "cache"))
    result = run("analyze", clip, cwd=tmp_path, env=env)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "classtide prepare FOLDER" in result.stderr

    env["CLASSTIDE_NETWORKS"] = str(tmp_path / "stick")
    assert "is missing or damaged" in run("analyze", clip, cwd=tmp_path, env=env).stderr
    assert run("prepare", tmp_path / "stick").returncode == 0
    assert run("analyze", clip, cwd=tmp_path, env=env).returncode == 0
