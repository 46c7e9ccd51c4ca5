"""The best fit of each model and size, for the least work.

Short runs from many starts come before long runs from the best (Biernacki, Celeux and Govaert
2003), and a prefix of a large table comes before the whole.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyses.methods.mixture.em import Batch, converge, join
from analyses.methods.mixture.features import Features
from analyses.methods.mixture.hierarchy import agglomerate
from analyses.methods.mixture.judging import Flaw, best_of_each, bic, flaws, supported
from analyses.methods.mixture.models import MODELS, models_for
from analyses.methods.mixture.starts import kmeans_start, random_start, sphered
from analyses.methods.mixture.view import View
from analyses.methods.protocol import NotApplicable
from analyses.values import Floats, Ints

# Rows for the hierarchical start: as one start of several, and as the only one (mclust's 2,000).
HIERARCHY_ROWS, ONLY_HIERARCHY_ROWS = 200, 2000
# Rows on which starts are compared.
HEAT_ROWS = 1000
# Gains in log-likelihood a row at which EM stops. mclust stops at about 1e-4.
LOOSE, TIGHT = 5e-4, 1e-5
SHORT_STEPS, MIDDLE_STEPS, LONG_STEPS = 5, 20, 300
# The models that try the further starts, and pass what they find to the others.
SCOUTS = ("E", "V", "VVI", "EEE", "VVV")
RANDOM_STARTS = 2


@dataclass(frozen=True)
class Race:
    """A table made ready for fitting."""

    view: View
    points: Floats
    features: Features
    seed: int

    @classmethod
    def of(cls, points: Floats, seed: int) -> "Race":
        view = View.of(points)
        if not view.dimensions:
            raise NotApplicable("all rows are the same")
        seen = view.apply(points)
        return cls(view, seen, Features.of(seen, view.blur), seed)

    @cached_property
    def models(self) -> dict[str, int]:
        return models_for(self.view.dimensions)

    def from_hierarchy(self, sizes: Sequence[int]) -> Batch:
        """mclust's own search: one start, and every fit run to the end."""
        entrants = self._hierarchical(sizes, ONLY_HIERARCHY_ROWS)
        return converge(entrants, self.features, TIGHT, LONG_STEPS)

    def from_all_starts(self, sizes: Sequence[int]) -> Batch:
        heat = self.features.head(HEAT_ROWS)
        everyone = list(self.models.values())
        scouts = [place for name, place in self.models.items() if name in SCOUTS]
        starts = [start for size in sizes for start in self._starts(size, RANDOM_STARTS)]
        hierarchical = self._hierarchical(sizes, HIERARCHY_ROWS)
        small = len(self.points) <= HIERARCHY_ROWS
        scouted = self._enter(scouts, starts)
        if not small:
            scouted = join(scouted, hierarchical.where(np.isin(hierarchical.layout.model, scouts)))
        scouted = self._best(converge(scouted, heat, LOOSE, SHORT_STEPS), heat)
        scouted = converge(scouted, heat, LOOSE, MIDDLE_STEPS)
        found = scouted.where(~scouted.scores.collapsed)
        found_starts = np.split(found.components.moments, found.layout.first[1:])
        field = self._enter(everyone, [*found_starts[: len(found)], *starts[:: RANDOM_STARTS + 2]])
        field = self._best(join(scouted, converge(field, heat, LOOSE, 2)), heat)
        if small:
            finished = converge(join(field, hierarchical), self.features, TIGHT, LONG_STEPS)
            return self._best(finished, self.features)
        field = converge(field, heat, LOOSE, MIDDLE_STEPS)
        if len(heat) < len(self.features):
            field = converge(field, self.features, LOOSE, SHORT_STEPS)
        return self._polish(field)

    def repeat(self, model: int, size: int, known: Ints | None) -> Batch:
        """One model and size, from fresh starts and from the `known` labels of an earlier fit."""
        starts = self._starts(size, 0)
        if known is not None:
            starts.append(self.features.moments(known, size))
        heat = self.features.head(HEAT_ROWS)
        entrants = Batch.starting(self.view.dimensions, [model], starts, searched=False)
        best = self._best(converge(entrants, heat, LOOSE, SHORT_STEPS), heat)
        return converge(best, self.features, LOOSE / 5, MIDDLE_STEPS)

    def _starts(self, size: int, random: int) -> list[Floats]:
        """k-means, then k-means on sphered rows, then random starts."""
        rng = np.random.default_rng([self.seed, size])
        plain, round_ = self.points[:HEAT_ROWS], self._sphered
        partitions = [kmeans_start(plain, size, rng), kmeans_start(round_, size, rng)]
        partitions += [random_start(round_, size, rng) for _ in range(random)]
        return [self.features.moments(labels, size) for labels in partitions]

    @cached_property
    def _sphered(self) -> Floats:
        return sphered(self.points[:HEAT_ROWS])

    def _hierarchical(self, sizes: Sequence[int], rows: int) -> Batch:
        cuts = agglomerate(self.points[:rows], sizes)
        starts = [self.features.moments(labels, size) for size, labels in cuts.items()]
        return self._enter(list(self.models.values()), starts, searched=False)

    def _enter(
        self, models: Sequence[int], starts: Sequence[Floats], searched: bool = True
    ) -> Batch:
        batch = Batch.starting(self.view.dimensions, models, starts, searched)
        return batch.where(supported(batch.layout, self.features))

    def _best(self, batch: Batch, features: Features) -> Batch:
        """One fit for each model and size."""
        cells = batch.layout.groups * len(MODELS) + batch.layout.model
        return batch.take(best_of_each(cells, flaws(batch, features), batch.scores.loglik))

    def _polish(self, batch: Batch) -> Batch:
        """Run the leaders to the end."""
        merit = bic(batch, self.features)
        flaw = flaws(batch, self.features)
        leading = np.zeros(len(batch), dtype=bool)
        leading[best_of_each(batch.layout.groups, flaw, merit)] = True
        leading &= flaw == Flaw.NONE
        polished = converge(batch.where(leading), self.features, 10 * TIGHT, 2 * MIDDLE_STEPS)
        return self._best(join(polished, batch), self.features)
