"""`Analysis`: the one value that everything a report says comes from."""

from dataclasses import dataclass, field, replace

from analyses.choose.result import Recommendation
from analyses.describe.result import Description
from analyses.methods.mixture.result import MixtureTable
from analyses.model import Model
from analyses.outline import Data
from analyses.prepare.preparation import Preparation
from analyses.questions.result import Answers
from analyses.settings import AnalysisSettings
from analyses.study import Rows, Sample
from analyses.track.result import Changes
from analyses.validate.result import Homogeneity, KEvidence, Resampling, Scoreboard, Sensitivity
from analyses.values import BULK, Ints, Note
from analyses.verdict.result import Verdict

# A page can look up a row's group in a table of up to this many rows.
MOST_NAMED_ROWS = 10_000


@dataclass(frozen=True)
class Analysis:
    data: Data
    verdict: Verdict
    recommended: Recommendation
    description: Description
    preparation: Preparation
    scoreboard: Scoreboard
    mixtures: MixtureTable | None
    resampling: Resampling
    structureless_jaccard: float
    """What `resampling.jaccard` would be if the table had no groups."""
    homogeneity: Homogeneity
    k_evidence: KEvidence
    sensitivity: Sensitivity
    answers: Answers
    notes: tuple[Note, ...]
    changes: Changes | None

    settings: AnalysisSettings = field(metadata=BULK)
    """As given, but with any rows named as a page may name them."""
    model: Model = field(metadata=BULK)
    rows: Rows = field(metadata=BULK)
    row_names: tuple[str, ...] | None = field(metadata=BULK)
    """Safe to show on a page; None past `MOST_NAMED_ROWS`."""
    sample: Sample = field(metadata=BULK)
    clusters: Ints = field(metadata=BULK)
    """Each sample row's group id."""

    def for_pages(self) -> "Analysis":
        """Without the results for each row, if they are too many for any page to use."""
        if self.row_names is not None:
            return self
        return replace(self, rows=Rows(*(each[:0] for each in vars(self.rows).values())))
