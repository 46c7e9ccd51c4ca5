"""The one way to give further rows a group: small values that model.json can hold.

`memberships(space)` is (n, k), each row summing to 1, and a row's group is its largest.
"""

from dataclasses import dataclass
from typing import Literal

from analyses.methods.mixture.gaussians import Gaussians
from analyses.space import Space
from analyses.values import Floats


@dataclass(frozen=True)
class Centres:
    centres: Floats
    kind: Literal["centres"] = "centres"

    def memberships(self, space: Space) -> Floats:
        raise NotImplementedError


Assigner = Centres | Gaussians
