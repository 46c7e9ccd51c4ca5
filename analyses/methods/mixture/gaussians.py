"""A fitted Gaussian mixture, as the assigner of further rows."""

from dataclasses import dataclass
from typing import Literal

from analyses.space import Space
from analyses.values import Floats


@dataclass(frozen=True)
class Gaussians:
    kind: Literal["gaussians"] = "gaussians"

    def memberships(self, space: Space) -> Floats:
        raise NotImplementedError
