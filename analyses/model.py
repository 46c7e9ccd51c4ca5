"""What a finished analysis keeps in order to give any row a group. It is stored as model.json."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analyses.placing import Placer
from analyses.prepare.screening import Screen
from analyses.settings import AnalysisSettings
from analyses.study import Rows
from analyses.table import Column
from analyses.validate.result import Confidence


@dataclass(frozen=True)
class SavedGroup:
    id: int
    name: str
    colour: int
    share: float


@dataclass(frozen=True)
class Model:
    settings: AnalysisSettings
    columns: tuple[Column, ...]
    screen: Screen
    placer: Placer
    method: str
    variant: str
    groups: tuple[SavedGroup, ...]
    """In the order of the assigner's labels."""
    confidence: Confidence

    def assign(self, values: pd.DataFrame) -> Rows:
        """Rows unlike any group get the nearest one, with `Flag.OUTLIER`."""
        placement = self.placer.place(values, self.screen.flags(values))
        return placement.as_rows(np.array([group.id for group in self.groups]), self.confidence)
