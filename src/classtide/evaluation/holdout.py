"""Chooses the items on which models may fairly be scored."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classtide.core.errors import InputError
from classtide.core.frame import Floats
from classtide.core.words import counted
from classtide.datasets.splits import TEST, official_parts
from classtide.datasets.survey import Survey
from classtide.models.card import SPLIT
from classtide.models.trained import TrainedModel


class Holdout(NamedTuple):
    tested: Floats  # masks over the entries
    known: Floats  # what the baselines may learn from
    method: str
    caveats: list[str]


def choose_holdout(models: Sequence[TrainedModel], data: Survey) -> Holdout:
    """Nothing that any of the models was trained or chosen on is tested, whatever it is called now."""
    ids = np.array([entry.id for entry in data.entries])
    contents = np.array([entry.id.partition(":")[0] for entry in data.entries])
    tested, trained = np.ones(len(ids), bool), np.zeros(len(ids), bool)
    familiar = []
    for model in models:
        split = json.loads((model.folder / SPLIT).read_bytes())
        used = np.isin(contents, [one.partition(":")[0] for one in split["train"] + split["validation"]])
        own_test = np.isin(ids, split["test"])
        tested &= own_test | ~used
        trained |= np.isin(ids, split["train"])
        if (used | own_test).any():
            familiar.append(model.card.split)

    methods = sorted({split.method for split in familiar})
    caveats = list(dict.fromkeys(caveat for split in familiar for caveat in split.caveats))
    if (
        data.dataset.has_parts
        and set(methods) <= {"official"}
        and (official := official_parts(data) == TEST).any()
    ):
        if (official & ~tested).any():
            caveats.append(
                f"Left out: {counted(int((official & ~tested).sum()), 'test item')} that training saw."
            )
        tested, trained, methods = tested & official, trained | (~official & ~trained.any()), ["official"]
    if not tested.any():
        raise InputError(f"{data.dataset.name}: every item was used to train or choose one of the models")

    trained &= ~tested
    shared = int(np.isin(data.groups[tested], data.groups[trained]).sum())
    if shared and familiar and "random" not in methods:
        unit = "subject" if data.dataset.has_subjects else "scene"
        caveats.append(
            f"Training saw the {unit} of {counted(shared, 'tested item')}, which flatters the score."
        )
    return Holdout(tested, trained, " and ".join(methods) or "new data", caveats)
