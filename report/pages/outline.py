"""The report's sections, figures and tables, numbered as the templates reach them."""

from collections import defaultdict
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    id: str
    title: str
    level: int
    index: str
    """As in "3" or "3.12"."""


class Outline:
    """Asking twice gives the same number, so a part can be rendered again at another size."""

    def __init__(self) -> None:
        self.headings: dict[str, Heading] = {}
        self._chapter = self._section = 0
        self._numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def heading(self, id: str, title: str, level: int) -> Heading:
        if id not in self.headings:
            if level == 1:
                self._chapter, self._section = self._chapter + 1, 0
                index = str(self._chapter)
            else:
                self._section += 1
                index = f"{self._chapter}.{self._section}"
            self.headings[id] = Heading(id, title, level, index)
        return self.headings[id]

    def label(self, kind: str, name: str) -> str:
        """As in "Figure 4"."""
        numbers = self._numbers[kind]
        return f"{kind} {numbers.setdefault(name, len(numbers) + 1)}"
