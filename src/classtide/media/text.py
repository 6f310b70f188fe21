"""Reads the text files that users save or type."""

import tomllib
from pathlib import Path
from typing import Any

from classtide.core.errors import InputError
from classtide.media.inputs import require_file


def read_text(path: Path, kind: str, max_mb: int) -> str:
    require_file(path)
    if path.stat().st_size > max_mb * 2**20:
        raise InputError(f"{path}: is above the limit of {max_mb} MB for {kind}")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it again with that encoding") from error


def read_toml(path: Path) -> dict[str, Any]:
    """Keys come back in lower case, with underscores."""
    try:
        return _plain_keys(path, tomllib.loads(read_text(path, "settings", 1)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not TOML: {error}") from error


def _plain_keys(path: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_plain_keys(path, item) for item in value]
    if not isinstance(value, dict):
        return value
    table = {key.casefold().replace("-", "_"): _plain_keys(path, item) for key, item in value.items()}
    if len(table) < len(value):
        raise InputError(f"{path}: has one setting twice, in two spellings")
    return table
