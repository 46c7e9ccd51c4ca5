"""What one run hands to the next."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from analyses.describe.result import Feature
from analyses.values import BULK, Floats, Ints

if TYPE_CHECKING:
    from analyses.model import Model


@dataclass(frozen=True)
class Standing:
    """A group in one run."""

    id: int
    name: str
    colour: int
    size: int
    share: float


@dataclass(frozen=True)
class Run:
    time: str
    """ISO 8601; empty for the run in progress."""
    method: str
    rows: int
    groups: tuple[Standing, ...]


@dataclass(frozen=True)
class History:
    model: "Model"
    runs: tuple[Run, ...]
    """Oldest first, so the last is the run that `model` comes from."""
    highest_id: int
    """Of any group there has ever been."""
    columns: tuple[str, ...]
    features: tuple[Feature, ...]
    moments: Floats
    keys: Ints | None = field(default=None, metadata=BULK)
    """Hashes of the rows' keys, if the table has a key."""
    clusters: Ints | None = field(default=None, metadata=BULK)
