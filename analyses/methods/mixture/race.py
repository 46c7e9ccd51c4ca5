"""The best fit of each model and size, for the least work.

Short runs from many starts come before long runs from the best (Biernacki, Celeux and Govaert
2003), and a prefix of a large table comes before the whole.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from analyses.methods.mixture.em import Batch, converge, join
from analyses.methods.mixture.features import Features
from analyses.methods.mixture.hierarchy import agglomerate
from analyses.methods.mixture.judging import Flaw, best_of_each, bic, flaws, supported
from analyses.methods.mixture.models import MODELS, VVE_BY_SHAPE, Layout, models_for
from analyses.methods.mixture.starts import kmeans_starts, plain_and_sphered, random_starts
from analyses.methods.mixture.view import View
from analyses.methods.protocol import NotApplicable
from analyses.values import Floats, Ints

# Rows for the hierarchical start: as one start of several, and as the only one (mclust's 2,000).
HIERARCHY_ROWS, ONLY_HIERARCHY_ROWS = 200, 2000
# Rows on which starts are compared.
HEAT_ROWS = 1000
SMALL_ROWS = 200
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
            raise NotApplicable("All rows are the same.")
        seen = view.apply(points)
        return cls(view, seen, Features.of(seen, view.blur), seed)

    @cached_property
    def models(self) -> dict[str, int]:
        return models_for(self.view.dimensions)

    def from_hierarchy(self, sizes: Sequence[int]) -> Batch:
        """mclust's own search: one start, and every fit run to the end."""
        return self._to_the_end(self._cuts(self._possible(sizes), ONLY_HIERARCHY_ROWS))

    def from_all_starts(self, sizes: Sequence[int]) -> Batch:
        sizes = self._possible(sizes)
        cuts = self._cuts(sizes, HIERARCHY_ROWS)
        field = self._heats(sizes, cuts)
        if len(self.points) <= SMALL_ROWS:
            return self._to_the_end(cuts, field)
        field = converge(field, self._heat, LOOSE, MIDDLE_STEPS)
        if len(self._heat) < len(self.features):
            field = converge(field, self.features, LOOSE, SHORT_STEPS)
        return self._polish(field)

    def repeat(self, model: int, size: int, known: Ints | None) -> Batch:
        """One model and size, from fresh starts and from the `known` labels of an earlier fit."""
        starts = self._kmeans(size)
        if known is not None:
            starts.append(self.features.moments(known, size))
        entrants = Batch.starting(self.view.dimensions, [model], starts, searched=False)
        best = self._best(converge(entrants, self._heat, LOOSE, SHORT_STEPS), self._heat)
        return converge(best, self.features, LOOSE / 5, MIDDLE_STEPS)

    def _heats(self, sizes: Sequence[int], cuts: list[Floats]) -> Batch:
        """The most promising start of each model and size."""
        heat = self._heat
        kmeans = [self._kmeans(size) for size in sizes]
        others = [start for size in sizes for start in self._random(size)]
        scouts = [place for name, place in self.models.items() if name in SCOUTS]
        scouted = join(
            self._enter(scouts, [*chain(*kmeans), *others]),
            self._enter(scouts, cuts, searched=False),
        )
        scouted = self._best(converge(scouted, heat, LOOSE, SHORT_STEPS), heat)
        scouted = converge(scouted, heat, LOOSE, MIDDLE_STEPS)
        starts = [plain for plain, _ in kmeans] + scouted.as_starts()
        field = converge(self._enter(list(self.models.values()), starts), heat, LOOSE, 2)
        return self._best(join(scouted, field), heat)

    def _to_the_end(self, cuts: list[Floats], *rivals: Batch) -> Batch:
        """Every model from the hierarchical start, and any rivals, until they gain no more."""
        models = [*self.models.values(), *[VVE_BY_SHAPE] * ("VVE" in self.models)]
        entrants = join(self._enter(models, cuts, searched=False), *rivals)
        fits = converge(entrants, self.features, TIGHT, LONG_STEPS)
        detour = fits.layout.model == VVE_BY_SHAPE
        model = np.where(detour, MODELS.index("VVE"), fits.layout.model)
        fits = replace(fits, layout=Layout(model, fits.layout.groups))
        resumed = converge(fits.where(detour), self.features, TIGHT, MIDDLE_STEPS)
        return self._best(join(fits, resumed), self.features)

    def _possible(self, sizes: Sequence[int]) -> list[int]:
        return [min(size, len(self.points), HIERARCHY_ROWS) for size in sizes]

    def _cuts(self, sizes: Sequence[int], rows: int) -> list[Floats]:
        cuts = agglomerate(self.points[:rows], sizes)
        return [self.features.moments(labels, size) for size, labels in cuts.items()]

    def _kmeans(self, size: int) -> list[Floats]:
        partitions = kmeans_starts(self._tables, size, np.random.default_rng([self.seed, size]))
        return [self.features.moments(labels, size) for labels in partitions]

    def _random(self, size: int) -> list[Floats]:
        rng = np.random.default_rng([size, self.seed])
        partitions = random_starts(self._tables[1], size, RANDOM_STARTS, rng)
        return [self.features.moments(labels, size) for labels in partitions]

    @cached_property
    def _heat(self) -> Features:
        return self.features.head(HEAT_ROWS)

    @cached_property
    def _tables(self) -> Floats:
        return plain_and_sphered(self.points[:HEAT_ROWS])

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
