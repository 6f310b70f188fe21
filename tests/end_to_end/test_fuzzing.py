"""Whatever is done to a file, reading it gives a result that can be used or one clear error.

EXAMPLES=5000 makes these, and the other property tests, try harder.
"""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classtide import ClasstideError, read_transcript
from classtide.batch.folder import ResultFolder
from classtide.batch.journal import JOURNAL, Journal
from classtide.batch.ledger import LEDGER
from classtide.datasets.reading import read_dataset
from classtide.lms.settings import read_lms_settings
from classtide.report.summary import summarise_photos
from classtide.training.recipes import load_recipe
from tests.support.fuzzing import edited, fuzzed

TEXTS = {
    "talk.vtt": (read_transcript, "WEBVTT\n\n1\n00:01.000 --> 00:02.500 line:0\n<v Ada>Tides &amp; moons\n"),
    "talk.srt": (
        read_transcript,
        "1\n00:00:01,000 --> 00:00:02,500\nTides\n\n2\n00:00:03,000 --> 00:00:04,000\nMoons\n",
    ),
    "table.csv": (read_dataset, "path,label,subject,split\na.jpg,1,007,train\nb.jpg,2,8,test\n"),
    "Labels/TrainLabels.csv": (
        lambda path: read_dataset(path.parents[1]),
        "ClipID,Boredom,Engagement,Confusion,Frustration \n1100011002.avi,0,2,0,0\n",
    ),
    "recipe.toml": (
        lambda path: load_recipe(str(path)),
        'base = "fusion"\nweights = "w.pt"\nepochs = 3\ndropout = 0.1\n',
    ),
    "lms.toml": (
        read_lms_settings,
        '[xapi]\nendpoint = "https://lrs.example.edu:443/x"\nusername = "a"\npassword = "b"\n',
    ),
    LEDGER: (
        lambda path: ResultFolder(path.parent).holds(["a.jpg"], "k"),
        '{"inputs": "x", "files": {"a.jpg": ["1", "2"]}, "keys": {"a.jpg": "k"}}',
    ),
    JOURNAL: (
        lambda path: summarise_photos(Journal(path.parent).read()),
        '["k", [0.0, [4, 3], [[1, "engaged", [1, 2, 3, 4, 0, 0, 0, 0.3, 0, 0.5], ["a", {"a": 1.0}, true]]]]]',
    ),
}


@pytest.mark.parametrize("name", TEXTS)
@fuzzed
@given(st.data())
def test_text_that_users_save(tmp_path, name, data):
    for item in ("a.jpg", "b.jpg", "DataSet/Train/110001/1100011002/1100011002.avi", name):
        if name.startswith("Labels") or "/" not in item:
            (tmp_path / item).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / item).write_text("x")
    read, sample = TEXTS[name]
    (tmp_path / name).write_text(sample)
    assert read(tmp_path / name)
    (tmp_path / name).write_text(data.draw(edited(sample)), errors="replace")
    with suppress(ClasstideError):
        read(tmp_path / name)
