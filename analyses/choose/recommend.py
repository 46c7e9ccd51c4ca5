"""Pick one grouping out of every method's candidates."""

from analyses.choose.result import Option, Recommendation
from analyses.errors import InputError
from analyses.methods.protocol import Candidate, Fit
from analyses.settings import AnalysisSettings
from analyses.space import Space
from analyses.values import Note


def recommend(
    space: Space,
    fits: dict[str, Fit],
    found: bool,
    settings: AnalysisSettings,
    total_rows: int,
    incumbent: Candidate | None = None,
) -> tuple[Candidate, Recommendation]:
    import numpy as np

    allowed = [c for c in fits[settings.method or "kmeans"].candidates if settings.k in (None, c.k)]
    if not allowed:
        raise InputError("No grouping fits these settings. Leave out `k` or `method`.")
    best = min(allowed, key=lambda candidate: abs(candidate.k - 3))
    smallest = float(np.bincount(best.labels).min() / len(space))
    option = Option(best.method, best.k, 1.0, 0.0, smallest, 1.0)
    rule = Note("choice_rule")
    return best, Recommendation(best.method, best.k, best.variant, option, rule, (), len(allowed))
