"""Replacing one file whole, and reading back our JSON. Nothing heavy is imported here."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from analyses.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the file's place only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_stored(path: Path, newest_format: int) -> dict[str, Any]:
    """A JSON file of ours, refused if a later release wrote it."""
    try:
        stored: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        is_newer = stored["format"] > newest_format
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or was not written by cluster-report.") from None
    if is_newer:
        raise InputError(
            f"{path} has format {stored['format']}, from a newer cluster-report; this one reads "
            f"up to format {newest_format}. Upgrade cluster-report."
        )
    return stored
