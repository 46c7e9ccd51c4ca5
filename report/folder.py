"""Writing a folder of outputs without harm: all at once, and over nothing but our own files."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from analyses.errors import InputError, OutputError

RECORD = ".cluster-report-files.json"
_LOCK = ".cluster-report.lock"
_STAGING = ".cluster-report-unfinished-"


def check_free(folder: Path, names: Iterable[str], source: Path | None) -> None:
    """Refuse a folder where writing these would replace the source, or a file of the user's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder to write the report in.")
    ours = recorded(folder)
    for name in (*ours, *names):
        path = folder / name
        if source and path.exists() and path.samefile(source):
            raise InputError(
                f"The report would replace its own source, {path}. Use another folder."
            )
        if name not in ours and (path.exists() or path.is_symlink()):
            raise InputError(
                f"{path} was not written by cluster-report, so it will not be replaced. "
                "Move it, or use another folder."
            )


def recorded(folder: Path) -> set[str]:
    """The files that the product wrote here. A name that leads out of the folder is not one."""
    try:
        names = json.loads((folder / RECORD).read_text(encoding="utf-8"))["files"]
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError):
        return set()
    return {n for n in names if (folder / n).parent.resolve().is_relative_to(folder.resolve())}


@contextmanager
def staged(folder: Path, source: Path | None) -> Iterator[Path]:
    """An empty folder to write in. Its files replace the earlier ones only if all goes well."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            for abandoned in folder.glob(f"{_STAGING}*"):
                shutil.rmtree(abandoned)
            with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as name:
                yield Path(name)
                _publish(Path(name), folder, source)
    except OSError as error:
        raise OutputError(f"Cannot write in {folder}: {error.strerror or error}.") from error


def _publish(staging: Path, folder: Path, source: Path | None) -> None:
    names = {path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file()}
    check_free(folder, names, source)
    earlier = recorded(folder)
    _record(earlier | names, staging, folder)  # so that a kill below leaves no file unclaimed
    try:
        _move(names, staging, folder)
    except KeyboardInterrupt:  # half of one run beside half of another would mislead
        _move(names, staging, folder)
    for stale in (folder / name for name in earlier - names):
        stale.unlink(missing_ok=True)
        with suppress(OSError):
            stale.parent.rmdir()  # only succeeds on a subfolder that is now empty
    _record(names, staging, folder)


def _move(names: set[str], staging: Path, folder: Path) -> None:
    for name in names:
        if (staging / name).exists():
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(folder / name)


def _record(names: set[str], staging: Path, folder: Path) -> None:
    (staging / RECORD).write_text(json.dumps({"format": 1, "files": sorted(names)}), "utf-8")
    (staging / RECORD).replace(folder / RECORD)
