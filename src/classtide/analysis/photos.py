"""Analyses a single photo."""

from pathlib import Path
from typing import TYPE_CHECKING

from classtide.analysis.judge import judge_photo
from classtide.analysis.models import ModelChoice, open_model
from classtide.core.cues import Cues
from classtide.core.errors import ModelError
from classtide.core.frame import Frame
from classtide.core.prediction import Prediction
from classtide.core.reading import LearnerReading, Reading
from classtide.core.settings import Settings
from classtide.faces.still import read_faces
from classtide.media.photo import read_photo

if TYPE_CHECKING:
    from classtide.models.trained import TrainedModel


def analyze_photo(
    path: str | Path, settings: Settings | None = None, *, model: ModelChoice = None
) -> Reading:
    """Judge each face in a photo by fixed thresholds. The faces are numbered in reading order."""
    return analyze_picture(Frame(read_photo(Path(path))), settings, model=model)


def analyze_picture(frame: Frame, settings: Settings | None = None, *, model: ModelChoice = None) -> Reading:
    settings, trained = settings or Settings(), open_model(model)
    require_photo_model(trained)
    faces = dict(enumerate(read_faces(frame.pixels), start=1))
    predictions = _predict(trained, frame, faces) if trained and faces else {}
    learners = [
        LearnerReading(number, judge_photo(cues), cues, predictions.get(number))
        for number, cues in faces.items()
        if number not in settings.exclude_learners and not settings.excludes(cues.box)
    ]
    return Reading(0.0, frame.size, learners)


def require_photo_model(model: "TrainedModel | None") -> None:
    if model and model.card.preprocessing.frames > 1:
        raise ModelError(f"{model.folder}: was trained on clips, so it cannot judge a photo")


def _predict(model: "TrainedModel", frame: Frame, faces: dict[int, Cues]) -> dict[int, Prediction]:
    from classtide.analysis.modelled import samples_of

    rows = model.describe(
        samples_of(model, frame, {n: cues.box for n, cues in faces.items()}, faces, set(faces))
    )
    return dict(zip(faces, map(model.interpret, model.probabilities(list(rows[:, None]))), strict=True))
