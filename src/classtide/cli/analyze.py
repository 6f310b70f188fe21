"""classtide analyze"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from classtide.cli.options import ExcludeRegions, ModelFolder, Rate, settings_from, spare_the_cores
from classtide.cli.terminal import ProgressBar, announce_download, complain, say, say_summary

if TYPE_CHECKING:
    from classtide.core.timeline import Timeline


def analyze(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Videos, photos or folders of them.", readable=False),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where results go. By default, a folder named after the input."),
    ] = None,
    model: ModelFolder = None,
    rate: Rate = None,
    captions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A VTT or SRT transcript. By default, one beside the video."),
    ] = None,
    exclude_region: ExcludeRegions = None,
    exclude_learner: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=1, help="Leave out this learner of the report. May be repeated."),
    ] = None,
    annotate: Annotated[
        bool,
        typer.Option("--annotate", help="Also write annotated.mp4, which shows the faces and their states."),
    ] = False,
) -> None:
    """Report when a recorded class was engaged, and when it drifted off."""
    spare_the_cores()
    settings = settings_from(rate, exclude_region, exclude_learner)

    from classtide.analysis.models import open_model
    from classtide.batch.folder import ResultFolder
    from classtide.batch.job import Job
    from classtide.batch.plan import plan
    from classtide.report.summary import summarise_photos

    planned = plan(inputs)
    if captions and (len(planned.videos) > 1 or (planned.photos and not planned.videos)):
        raise typer.BadParameter(
            "it needs one video; for several, put each transcript beside its video", param_hint="--captions"
        )
    if exclude_learner and len(planned.videos) + len(planned.photos) > 1:
        raise typer.BadParameter(
            "numbers differ between files; use --exclude-region", param_hint="--exclude-learner"
        )
    folder = ResultFolder(out, inputs) if out else ResultFolder.named_after(inputs)

    announce_download()
    listener = _Listener(names_each=not planned.is_one_video)
    try:
        outcome = Job(planned, folder, settings, listener, captions, annotate, open_model(model)).run()
    finally:
        listener.clear()
    if outcome.photos:
        say(" ".join(summarise_photos(outcome.photos)))
    if outcome.page:
        say(f"Report: {outcome.page.resolve()}")
    raise typer.Exit(1 if outcome.failures else 0)


class _Listener(ProgressBar):
    def __init__(self, names_each: bool) -> None:
        super().__init__()
        self._names_each = names_each

    def failed(self, message: str) -> None:
        self.clear()
        complain(message)

    def finished_video(self, name: str, timeline: "Timeline") -> None:
        self.clear()
        if self._names_each:
            say(name)
        say_summary(timeline, indent="  " * self._names_each)
