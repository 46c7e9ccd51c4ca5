"""From the tests and the recommended grouping to one word."""

from analyses.methods.protocol import Candidate
from analyses.space import Space
from analyses.values import Note
from analyses.verdict.result import Evidence, Structure, Verdict


def conclude(evidence: Evidence, space: Space, chosen: Candidate) -> Verdict:
    structure: Structure = "distinct" if evidence.found else "none"
    facts = {"structure": structure}
    return Verdict(
        structure,
        evidence.tests,
        0.0,
        Note("verdict_reason", facts={**facts}),
        Note("verdict_basis", facts={**facts}),
    )
