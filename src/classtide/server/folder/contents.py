"""Lists what classtide has put in a data folder, which may hold the user's own files too."""

from pathlib import Path

from classtide.server import worker

ID = "[0-9a-f]" * 16  # as a glob


def recording_folders(data: Path) -> list[Path]:
    return sorted(data.glob(f"recordings/{ID}"))


def lesson_videos(data: Path) -> list[Path]:
    return sorted(data.glob(f"lessons/{ID}"))


def drafts(data: Path) -> list[Path]:
    # The analysis has drafts of its results beside the upload, which are not the server's to delete.
    uploads = [f"recordings/{ID}/.{name}" for name in (worker.VIDEO, worker.TRANSCRIPT, worker.CHAT)]
    return [draft for stem in (f"lessons/.{ID}", *uploads) for draft in data.glob(f"{stem}.*.part")]
