"""The choice of OpenVINO's device."""

import numpy as np
import pytest

from classtide.faces import weights
from classtide.runtime.network import Network
from tests.support.scenes import run


def test_another_device_gives_the_processors_answers(monkeypatch):
    path = weights.ready_folder() / weights.EYE
    picture = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)
    expected = Network(path).run_one(picture, (0, 1))
    monkeypatch.setenv("CLASSTIDE_DEVICE", "auto")
    for got, wanted in zip(Network(path).run_one(picture, (0, 1)), expected, strict=True):
        assert got == pytest.approx(wanted, abs=0.01)


def test_a_device_that_is_not_there_gets_one_line(clip, tmp_path):
    result = run("analyze", clip, "--device", "tpu", "--out", tmp_path / "out")
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "no device 'TPU' on this machine; it has CPU" in line
