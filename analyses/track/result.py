"""What changed between two runs."""

from dataclasses import dataclass, field
from typing import Literal

from analyses.describe.result import Feature
from analyses.track.history import Run, Standing
from analyses.values import BULK, Ints


@dataclass(frozen=True)
class Event:
    kind: Literal["new", "gone", "split", "merged"]
    before: tuple[Standing, ...]
    after: tuple[Standing, ...]


@dataclass(frozen=True)
class Resize:
    """A group that is in both runs."""

    before: Standing
    after: Standing
    notable: bool


@dataclass(frozen=True)
class Shift:
    """A move in a group's profile that is beyond sampling noise and large enough to matter."""

    group: Standing
    feature: Feature
    before: float
    after: float
    effect: float


@dataclass(frozen=True)
class Flow:
    """Rows by their group then and now. 0 stands for none."""

    source: int
    target: int
    rows: int


@dataclass(frozen=True)
class Changes:
    runs: tuple[Run, ...]
    """Oldest first, ending with the previous run and this one."""
    events: tuple[Event, ...]
    sizes: tuple[Resize, ...]
    shifts: tuple[Shift, ...]
    flows: tuple[Flow, ...]
    columns_added: tuple[str, ...]
    columns_lost: tuple[str, ...]
    former: Ints = field(metadata=BULK)
