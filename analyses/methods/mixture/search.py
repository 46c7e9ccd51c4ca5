"""The mixture method: every model at every size, as a table and as candidate groupings."""

import numpy as np

from analyses.methods.mixture.em import Batch, join
from analyses.methods.mixture.gaussians import Gaussians
from analyses.methods.mixture.judging import REASONS, Flaw, best_of_each, bic, flaws, icl
from analyses.methods.mixture.race import Race
from analyses.methods.mixture.result import MixtureCell, MixtureTable
from analyses.methods.mixture.ties import without_copies
from analyses.methods.protocol import Candidate, Fit, Method, NotApplicable, Search
from analyses.space import Space

NAME = "mixture"
# mclust's most components. More are tried, a few at a time, while they keep paying.
USUAL_GROUPS = 9
FURTHER_GROUPS = 3


def fit(space: Space, search: Search) -> Fit:
    if search.like is not None:
        return _repeat(Race.of(space.points, search.seed), space, search.like)
    race = Race.of(space.points[without_copies(space.points)], search.seed)
    sizes, fits = _explore(race, search)
    sound = fits.where(flaws(fits, race.features) == Flaw.NONE)
    if not len(sound):
        raise NotApplicable("Every model collapses or has too few rows.")
    table = _tabulate(race, space, sizes, fits, sound)
    candidates = _candidates(race, space, sound)
    reason = "" if candidates else "No model with two or more components is sound."
    return Fit(candidates, reason, mixtures=table)


def _explore(race: Race, search: Search) -> tuple[list[int], Batch]:
    """The sizes tried, and the best fit of each model at each that the table can support."""
    run = race.from_hierarchy if search.mixture_starts == "hierarchical" else race.from_all_starts
    wanted = {*(search.mixture_groups or (1, *search.ks)), *([search.k] if search.k else [])}
    optional = []
    if not search.mixture_groups and USUAL_GROUPS in wanted:
        optional = sorted(size for size in search.ks if USUAL_GROUPS < size != search.k)
    sizes = sorted(wanted - set(optional))
    fits = run(sizes)
    while optional and _still_rising(race, fits, optional[0] - 1):
        more, optional = optional[:FURTHER_GROUPS], optional[FURTHER_GROUPS:]
        sizes, fits = sizes + more, join(fits, run(more))
    return sorted(sizes), fits


def _still_rising(race: Race, fits: Batch, size: int) -> bool:
    """Whether ICL is best at `size`. BIC also rises for components that only patch a skew."""
    sound = fits.where((flaws(fits, race.features) == Flaw.NONE) & (fits.layout.groups <= size))
    return bool(len(sound) and sound.layout.groups[icl(sound, race.features).argmax()] == size)


def _repeat(race: Race, space: Space, like: Candidate) -> Fit:
    """The same model and size on other rows. It was chosen as sound; here it need only exist."""
    if like.k > len(space):
        raise NotApplicable(REASONS[Flaw.FEW_ROWS])
    earlier = like.assigner
    known = None
    if isinstance(earlier, Gaussians) and len(earlier.view.centre) == space.points.shape[1]:
        known = earlier.memberships(space).argmax(axis=1)
    fits = race.repeat(_place(race, like.variant), like.k, known)
    if fits.scores.collapsed[0] or not fits.components.members.all():
        raise NotApplicable(REASONS[Flaw.COLLAPSED])
    return Fit(_candidates(race, space, fits))


def _place(race: Race, model: str) -> int:
    """The nearest model, should these rows vary in one column where the others had several."""
    return race.models[model[0] if race.view.dimensions == 1 else model.ljust(3, model[0])]


def _candidates(race: Race, space: Space, fits: Batch) -> tuple[Candidate, ...]:
    """At each size, the best model by BIC, and then the best by ICL if that is another."""
    names = list(race.models)
    groups = fits.layout.groups
    leaders = [
        best_of_each(groups, np.zeros_like(groups), criterion(fits, race.features))
        for criterion in (bic, icl)
    ]
    candidates = []
    for leader in dict.fromkeys(np.column_stack(leaders).ravel()):
        gaussians = _gaussians(race, fits, leader)
        labels = gaussians.memberships(space).argmax(axis=1)
        if len(np.unique(labels)) == groups[leader] > 1:
            candidates.append(Candidate(NAME, labels, gaussians, names[fits.layout.model[leader]]))
    return tuple(candidates)


def _gaussians(race: Race, fits: Batch, place: int) -> Gaussians:
    parts = fits.take(np.array([place])).components
    covariances = (parts.axes * parts.variances[:, None, :]) @ parts.axes.mT
    return Gaussians(race.view, parts.weights, parts.means, covariances)


def _tabulate(
    race: Race, space: Space, sizes: list[int], fits: Batch, sound: Batch
) -> MixtureTable:
    names, layout = list(race.models), sound.layout
    figures = bic(sound, race.features), icl(sound, race.features)
    columns = (layout.model, layout.groups, *figures, layout.parameters(race.view.dimensions))
    cells = [
        MixtureCell(names[model], *rest)
        for model, *rest in zip(*(column.tolist() for column in columns), strict=True)
    ]
    bics: dict[str, dict[int, float | None]] = {name: dict.fromkeys(sizes) for name in names}
    icls: dict[str, dict[int, float | None]] = {name: dict.fromkeys(sizes) for name in names}
    reasons = {name: dict.fromkeys(sizes, REASONS[Flaw.MANY_PARAMETERS]) for name in names}
    found = zip(fits.layout.model, fits.layout.groups, flaws(fits, race.features), strict=True)
    for model, size, flaw in found:
        if flaw:
            reasons[names[model]][size] = REASONS[flaw]
    for cell in cells:
        bics[cell.model][cell.groups], icls[cell.model][cell.groups] = cell.bic, cell.icl
        del reasons[cell.model][cell.groups]
    # With one component several models coincide, but for rounding: the simplest name goes first.
    ranked = sorted(range(len(cells)), key=lambda i: (-round(cells[i].bic, 6), layout.model[i]))
    winner = _gaussians(race, sound, ranked[0])
    return MixtureTable(
        bic=bics,
        icl=icls,
        reasons=reasons,
        top=tuple(cells[i] for i in ranked[:3]),
        dimensions=race.view.dimensions,
        rows=len(race.points),
        best_by_icl=max((cells[i] for i in ranked), key=lambda cell: round(cell.icl, 6)),
        blurred=int(np.count_nonzero(race.view.blur)),
        uncertainty=1 - winner.memberships(space).max(axis=1),
    )


METHOD = Method(NAME, "Gaussian mixture", "model", fit)
