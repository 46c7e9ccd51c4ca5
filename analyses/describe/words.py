"""Column names as they would be said aloud: `Annual Income (k$)` is "income"."""

import re
from collections import Counter
from collections.abc import Sequence

LONGEST = 34
ASIDES = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
BREAKS = re.compile(r"[\s_]+|(?<=[^\W\d])\.(?=[^\W\d])|(?<=[a-z]{2})(?=[A-Z])")
FILLERS = re.compile(
    r"^((annual|average|avg|mean|total) )+"
    r"|( (score|index|level|amount|mm|cm|km|kg|g|usd|eur|gbp|pct|%|(19|20)\d\d))+$"
)
# In a name typed all in capitals, other words this short are taken for initials.
SHORT_WORDS = re.compile(
    r"AGE|AND|BY|CAP|CAR|DAY|END|FAT|FEE|FOR|GAS|HAS|IN|IS|JOB|LOW|MAX|MIN|NET|NEW|NO|NUM|OF|OFF|OIL"
    r"|OLD|ON|ONE|OUT|PAY|PER|POP|SEX|SUM|TAX|THE|TO|TOP|USE|AVG"
)


def spoken(columns: Sequence[str]) -> dict[str, str]:
    """The shortest form of each name that no other shares."""
    said: dict[str, str] = {}
    for shorten in (_brief, _plain, _clipped, str):
        forms = {name: shorten(name) for name in columns if name not in said}
        uses = Counter([*forms.values(), *said.values()])
        said |= {name: form for name, form in forms.items() if uses[form] == 1 or shorten is str}
    return said


def _brief(name: str) -> str:
    words = _words(ASIDES.sub(" ", name))
    shorter = FILLERS.sub("", words)
    is_word = re.search(r"[^\W\d]{3}", shorter) and shorter != "column"
    return _clipped(shorter if is_word else words or name)


def _plain(name: str) -> str:
    return _clipped(_words(name) or name)


def _words(name: str) -> str:
    def quieten(word: str) -> str:
        shouted = word.isupper() and ((name.isupper() and len(word) > 3) or len(word) > 5)
        ordinary = (word.istitle() and len(word) > 1) or shouted or SHORT_WORDS.fullmatch(word)
        return word.lower() if ordinary and not re.search(r"\d", word) else word

    return " ".join(quieten(word) for word in BREAKS.split(name) if word)


def _clipped(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST else text[:LONGEST].rsplit(" ", 1)[0] + "…"
