"""No library reports usage."""

import subprocess
import sys

from classtide.faces import weights


def test_it_opens_no_connection_and_leaves_only_its_cache_in_an_empty_home(strace, clip, tmp_path):
    home, log = tmp_path / "home", tmp_path / "calls"
    home.mkdir()
    env = {
        "HOME": str(home),
        "CLASSTIDE_NETWORKS": str(weights.ready_folder()),
    }  # no CI, which silences telemetry
    trace = [strace, "--follow-forks", "--seccomp-bpf", "--trace=socket,connect,execve", "--output", log]
    subprocess.run(
        [*trace, sys.executable, "-m", "classtide", "analyze", clip], env=env, cwd=tmp_path, check=True
    )
    calls = log.read_text()
    assert "execve(" in calls
    assert "AF_INET" not in calls
    assert {path.relative_to(home).parts[:2] for path in home.rglob("*/*")} == {(".cache", "classtide")}


def test_the_telemetry_package_is_never_loaded_and_stays_importable():
    code = """
import sys
from classtide.faces.networks import default_reader
default_reader()
assert not [name for name in sys.modules if name.startswith("openvino_telemetry")]
import importlib.util
assert importlib.util.find_spec("openvino_telemetry")
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
