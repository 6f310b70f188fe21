"""Puts the texts of each part of a restarted recording on the whole lesson's clock."""

from collections.abc import Sequence
from dataclasses import replace

from classtide.context.gathering import Gathered
from classtide.context.placing import Placed, place
from classtide.context.starts import Witness
from classtide.context.transcript import Clock
from classtide.core.settings import Settings
from classtide.core.timeline import Note
from classtide.core.words import clock


def place_parts(parts: Sequence[tuple[int, Gathered]], settings: Settings, duration_s: int) -> Placed:
    """Each part comes with its start in the lesson."""
    whole, ends_s = Placed([], [], []), [*(start_s for start_s, _ in parts[1:]), duration_s]
    for (start_s, gathered), end_s in zip(parts, ends_s, strict=True):
        if start_s and start_s >= duration_s:
            break
        if start_s:
            gathered = _for_later_part(gathered, {file.name for file in whole.files}, start_s)
            settings = replace(settings, started_at_s=None)
        lines, files, notes = place(gathered, settings, min(end_s, duration_s) - start_s)
        whole.lines.extend(
            replace(one, start_s=one.start_s + start_s, end_s=one.end_s + start_s) for one in lines
        )
        whole.files.extend(
            replace(one, start_s=one.start_s + start_s, end_s=one.end_s + start_s) for one in files
        )
        whole.notes.extend(note for note in notes if note not in whole.notes)
    return whole._replace(files=sorted(whole.files, key=lambda file: file.is_chat))


def _for_later_part(gathered: Gathered, used: set[str], start_s: int) -> Gathered:
    """The folder's name dates the first part alone, and a file fits two parts only by the time of day."""
    starts = [start for start in gathered.starts if start.witness is Witness.NAME]
    found, notes = [], list(gathered.notes)
    for one in gathered.found:
        if one.name not in used or not one.is_file or (starts and one.transcript.clock is Clock.MIDNIGHT):
            found.append(one)
        else:
            text = f"{one.name} is not used from {clock(start_s)}, as it cannot be aligned after the restart."
            notes.append(Note("passed_over", text))
    return Gathered(found, notes, starts)
