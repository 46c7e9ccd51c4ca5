"""Whether the groups survive other reasonable choices in preparing the table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from analyses.methods.protocol import Candidate
from analyses.methods.registry import METHODS, refit
from analyses.partitions import adjusted_rand, group_means, match_labels, renumbered
from analyses.prepare.fitting import fit_preparation
from analyses.settings import AnalysisSettings, Distance
from analyses.study import Study
from analyses.validate.result import Change, Sensitivity, Trial
from analyses.validate.selection import fair_rows, links_among
from analyses.values import Ints, Note

MOST_ROWS = 1000
# Steinley (2004) calls an adjusted Rand index under this poor recovery.
SURVIVES = 0.65
# So many columns are left out in turn, and none in a table so wide that no one column can matter.
MOST_LEFT_OUT, WIDEST = 6, 100
# A column is gappy when this share of it is empty.
GAPPY = 0.05
FEWEST_ROWS_IN_A_GROUP = 3


@dataclass(frozen=True)
class _Recipe:
    """How to make a grouping from the sample's own values."""

    like: Candidate
    rows: Ints
    settings: AnalysisSettings
    without: tuple[str, ...] = ()

    def labels(self, study: Study) -> Ints | None:
        values = study.sample.values.iloc[self.rows]
        columns = tuple(column for column in study.columns if column.name not in self.without)
        space = fit_preparation(values, columns, self.settings, study.battery).apply(values)
        found = refit(self.like, space, self.settings.seed, links_among(study, self.rows))
        return found.labels if found else None


def probe_sensitivity(study: Study) -> Sensitivity:
    usual = _Recipe(study.chosen, fair_rows(study, MOST_ROWS), study.settings)
    clustered = list(dict.fromkeys(study.preparation.encoding.sources))
    telling = _telling_columns(study, usual.rows) if 1 < len(clustered) <= WIDEST else []
    changes: list[tuple[Change, str, _Recipe]] = [
        *_scalings(study, usual),
        *_distances(study, usual),
        *(("column", name, replace(usual, without=(name,))) for name in telling),
        *_gaps(study, usual, clustered),
    ]
    unchanged = {recipe.like.method: recipe.like for _, _, recipe in changes}
    before = {name: _before(study, replace(usual, like=like)) for name, like in unchanged.items()}
    trials = []
    for change, option, recipe in changes:
        labels = before[recipe.like.method][np.isin(usual.rows, recipe.rows)]
        after = recipe.labels(study)
        after = np.zeros_like(labels) if after is None else after
        agreement = adjusted_rand(labels, after)
        moved = float(np.mean(match_labels(after, labels) != labels))
        method = recipe.like.method
        trials.append(Trial(change, option, method, agreement, moved, agreement >= SURVIVES))
    return Sensitivity(
        rows=len(usual.rows),
        trials=tuple(trials),
        untried_columns=len(clustered) - len(telling),
        notes=tuple(_cautions(trials, len(clustered))),
    )


def _before(study: Study, recipe: _Recipe) -> Ints:
    """With fewer rows the method is run again, so that only the change itself is measured."""
    again = recipe.labels(study) if len(recipe.rows) < len(study.sample.space) else None
    return recipe.like.labels[recipe.rows] if again is None else again


def _scalings(study: Study, usual: _Recipe) -> Iterator[tuple[Change, str, _Recipe]]:
    scaling, settings = study.preparation.scaling, usual.settings
    current = "none" if scaling.scale == "shared" else scaling.scale
    for scale in ("standard", "robust", "none"):
        if scale != current and study.preparation.encoding.measure_sources:
            yield "scale", scale, replace(usual, settings=replace(settings, scale=scale))
    if scaling.transformed:
        yield "transform", "none", replace(usual, settings=replace(settings, transform="none"))


def _distances(study: Study, usual: _Recipe) -> Iterator[tuple[Change, str, _Recipe]]:
    """k-medoids stands in for a method that takes no distance."""
    chosen = study.chosen
    takes_none = chosen.method == "kmeans" or METHODS[chosen.method].family in ("model", "grid")
    like = study.fits["pam"].at(chosen.k) if takes_none else chosen
    for distance in get_args(Distance):
        applies = distance != "gower" or study.preparation.encoding.categories
        if like and applies and distance != study.preparation.metric.name:
            settings = replace(usual.settings, distance=distance)
            yield "distance", distance, replace(usual, like=like, settings=settings)


def _telling_columns(study: Study, rows: Ints) -> list[str]:
    """The columns in which the groups' means differ most. Coordinates only make sense together."""
    encoding = study.preparation.encoding
    encoded = study.preparation.encode(study.sample.values.iloc[rows])
    labels = renumbered(study.chosen.labels[rows])
    centred = np.ma.masked_invalid(encoded).anom(axis=0).filled(0)
    between = np.bincount(labels) @ np.square(group_means(centred, labels))
    totals = {
        name: between[np.array(encoding.sources) == name].sum()
        for name in (*encoding.numbers, *encoding.categories)
    }
    return sorted(totals, key=lambda name: -totals[name])[:MOST_LEFT_OUT]


def _gaps(
    study: Study, usual: _Recipe, columns: list[str]
) -> Iterator[tuple[Change, str, _Recipe]]:
    empty = study.sample.values[columns].iloc[usual.rows].isna().to_numpy()
    complete = usual.rows[~empty.any(axis=1)]
    if FEWEST_ROWS_IN_A_GROUP * study.chosen.k <= len(complete) < len(usual.rows):
        yield "gappy_rows", "", replace(usual, rows=complete)
    shares = empty.mean(axis=0)
    gappy = tuple(name for name, share in zip(columns, shares, strict=True) if share >= GAPPY)
    if 0 < len(gappy) < len(columns):
        yield "gappy_columns", "", replace(usual, without=gappy)


def _cautions(trials: list[Trial], columns: int) -> Iterator[Note]:
    """Only a change that an analyst might well have made is worth a caution.

    That rules out raw units, a lone odd distance, and dropping one of just two columns.
    """
    failed = [trial for trial in trials if not trial.survives]
    distances = sum(1 if t.survives else -1 for t in trials if t.change == "distance")
    choices = [
        trial
        for trial in failed
        if trial.change != "column"
        and (trial.change, trial.option) != ("scale", "none")
        and (trial.change != "distance" or distances < 0)
    ]
    if choices:
        changes = tuple(dict.fromkeys(trial.change for trial in choices))
        moved = max(trial.moved for trial in choices)
        yield Note("fragile", "caution", {"changes": changes, "moved": moved})
    if columns > 2 and (vital := [trial for trial in failed if trial.change == "column"]):
        names, moved = tuple(trial.option for trial in vital), max(trial.moved for trial in vital)
        yield Note("rests_on_columns", "caution", {"columns": names, "moved": moved})
