"""A report's runs on disk. `latest` is a link, so one atomic rename moves it to a whole new run.

OUTPUT/runs/0007-2024-05-06/   a finished run, which is never changed
OUTPUT/latest -> runs/0007-2024-05-06
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from analyses.errors import InputError, OutputError
from report.stored import read_stored

FORMAT = 1
STAMP = "run.json"
PATIENCE_SECONDS = 3600
_RUN = re.compile(r"(\d{4,})-\d{4}-\d\d-\d\d")
_UNFINISHED = ".cluster-report-run"
_NEXT_LINK = ".cluster-report-link"
_LOCK = ".cluster-report.lock"


@dataclass(frozen=True)
class Stamp:
    """What makes a folder one of our runs, and all that an unchanged refresh needs to read."""

    time: str
    fingerprint: dict[str, str]
    rows: int
    usable: int
    """How much data there was, by which a shrunken source is known."""
    groups: int
    news: str
    files: tuple[str, ...] = ()


def read_stamp(run: Path) -> Stamp:
    stored = read_stored(run / STAMP, FORMAT)
    try:
        return Stamp(**{name: value for name, value in stored.items() if name != "format"})
    except TypeError:
        raise InputError(f"{run / STAMP} is damaged.") from None


@dataclass(frozen=True)
class Archive:
    folder: Path

    @property
    def latest(self) -> Path:
        return self.folder / "latest"

    def runs(self) -> list[Path]:
        """Oldest first."""
        stamped = (stamp.parent for stamp in self.folder.glob(f"runs/*/{STAMP}"))
        ours = (run for run in stamped if _RUN.fullmatch(run.name) and not run.is_symlink())
        return sorted(ours, key=_number)

    def current(self) -> Path | None:
        """The run that `latest` shows or, if the link is lost, the newest."""
        runs = self.runs()
        return next((run for run in runs if self.shows(run)), runs[-1] if runs else None)

    def shows(self, run: Path) -> bool:
        return self.latest.is_symlink() and self.latest.readlink() == Path("runs", run.name)

    def is_made_from(self, fingerprint: dict[str, str]) -> bool:
        """Whether the current run has this fingerprint, and still has all its files."""
        if (run := self.current()) is None:
            return False
        stamp = read_stamp(run)
        visible = (name for name in stamp.files if not name.startswith("."))
        return stamp.fingerprint == fingerprint and all((run / name).exists() for name in visible)

    def is_tidy(self, keep: int) -> bool:
        runs, unfinished = self.runs(), self.folder / _UNFINISHED
        return any(map(self.shows, runs)) and len(runs) <= keep and not unfinished.exists()

    @contextmanager
    def held(self) -> Iterator[None]:
        """A second refresh waits here. The system frees the lock of a process that is killed."""
        from filelock import FileLock, Timeout

        (self.folder / "runs").mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / _LOCK, PATIENCE_SECONDS):
                self._check_latest()
                yield
        except Timeout:
            raise OutputError(f"Another refresh has held {self.folder} for an hour.") from None

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder for the next run, which is thrown away unless it is published."""
        draft = self.folder / _UNFINISHED
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def publish(self, draft: Path, stamp: Stamp) -> Path:
        files = sorted(path for path in draft.rglob("*") if path.is_file())
        stamp = replace(stamp, files=tuple(path.relative_to(draft).as_posix() for path in files))
        (draft / STAMP).write_text(json.dumps({"format": FORMAT, **asdict(stamp)}), "utf-8")
        for path in (*files, draft / STAMP):  # or a power cut could leave the link to empty files
            with path.open("ab") as file:
                os.fsync(file.fileno())
        taken = (run for run in self.folder.glob("runs/*") if _RUN.fullmatch(run.name))
        name = f"{max(map(_number, taken), default=0) + 1:04}-{stamp.time[:10]}"
        run = draft.rename(self.folder / "runs" / name)
        self._show(run)
        return run

    def tidy(self, current: Path, keep: int) -> None:
        """Finish whatever a killed refresh left undone, and remove the oldest runs."""
        shutil.rmtree(self.folder / _UNFINISHED, ignore_errors=True)
        if not self.shows(current):
            self._show(current)
        older = [run for run in reversed(self.runs()) if run != current]
        for run in older[keep - 1 :]:
            with suppress(InputError):  # a stamp that we cannot read may not be ours
                _remove(run)

    def _show(self, run: Path) -> None:
        link = self.folder / _NEXT_LINK
        link.unlink(missing_ok=True)
        link.symlink_to(Path("runs", run.name), target_is_directory=True)
        link.replace(self.latest)

    def _check_latest(self) -> None:
        if self.latest.is_symlink():
            is_ours = self.latest.readlink().parent == Path("runs")
        else:
            is_ours = not self.latest.exists()
        if not is_ours:
            raise InputError(
                f"{self.latest} is not the link that refresh makes, so it will not be replaced. "
                "Move it, or use another `output`."
            )


def _number(run: Path) -> int:
    return int(run.name.partition("-")[0])


def _remove(run: Path) -> None:
    """Only the files that we wrote. The stamp goes last, so that a kill leaves none unclaimed."""
    for path in (run / name for name in (*read_stamp(run).files, STAMP)):
        if path.parent.resolve().is_relative_to(run.resolve()):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()  # succeeds only once it is empty
