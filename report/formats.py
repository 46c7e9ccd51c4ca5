"""Numbers and lists as a reader wants them. Templates use these as filters."""

import math
from collections.abc import Iterable


def number(value: float, digits: int = 3) -> str:
    """About `digits` significant figures, never rounding away a whole unit."""
    if value == int(value):
        decimals = 0
    else:
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    """A share of 1. Something is never 0%, and less than all is never 100%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def listing(items: Iterable[object], most: int | None = None) -> str:
    """As in "a, b and c", or past `most`, "a, b and 7 more"."""
    words = [str(item) for item in items]
    if most is not None and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


FILTERS = {"number": number, "percent": percent, "listing": listing, "counted": counted}
