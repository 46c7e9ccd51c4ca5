"""What the tests for structure found, and the verdict drawn from them."""

from dataclasses import dataclass
from typing import Literal

from analyses.values import Note

Structure = Literal["distinct", "overlapping", "none"]


@dataclass(frozen=True)
class Finding:
    """The outcome of one test of the hypothesis that the rows form a single group."""

    name: str
    p_value: float | None
    """Already adjusted for the test's own comparisons. None where the test does not apply."""
    level: float
    found: bool
    detail: Note
    """What was measured, for a sentence."""


@dataclass(frozen=True)
class Evidence:
    tests: tuple[Finding, ...]

    @property
    def found(self) -> bool:
        return any(test.found for test in self.tests)


@dataclass(frozen=True)
class Verdict:
    structure: Structure
    tests: tuple[Finding, ...]
    borderline: float
    """The share of rows that lie on a border between the recommended groups."""
    reason: Note
    """For the brief: one sentence with no statistical term."""
    basis: Note
    """For the evidence: the same, in a statistician's words."""
