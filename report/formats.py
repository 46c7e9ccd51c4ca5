"""Numbers and lists as a reader wants them. Templates use these as filters."""

import math
import shlex
from collections.abc import Callable, Iterable

NO_VALUE = "–"
SUFFIXES = ((1e12, "tn"), (1e9, "bn"), (1e6, "m"), (1e3, "k"))
_PLAIN_POWERS = range(-4, 13)
"""Beyond these powers of ten, a row of zeros is harder to read than an exponent."""
_SMALLEST_P = 0.001


def number(value: float, digits: int = 3) -> str:
    """About `digits` significant figures, never rounding away a whole unit."""
    if not math.isfinite(value):
        return NO_VALUE
    if value and _power(value) not in _PLAIN_POWERS:
        return f"{value:.{digits}g}".replace("-", "−")
    most = _decimals(value, digits) if value else 0
    return fixed(value, next((n for n in range(most) if round(value, n) == value), most))


def alike(value: float, others: Iterable[float], digits: int = 3) -> str:
    """With the decimals that suit the largest of `others`, so that a table's figures line up."""
    known = [abs(other) for other in others if math.isfinite(other) and other]
    if not known or _power(max(known)) not in _PLAIN_POWERS:
        return number(value)
    whole = all(other == int(other) for other in known)
    return fixed(value, 0 if whole else _decimals(max(known), digits))


def fixed(value: float | None, decimals: int = 2) -> str:
    if value is None or not math.isfinite(value):
        return NO_VALUE
    return f"{value:z,.{decimals}f}".replace("-", "−")


def exact(value: float) -> str:
    """A threshold, which rounding would move."""
    return f"{value:z,.10g}".replace("-", "−")


def compact(value: float) -> str:
    """Three figures and a letter, as in 2.84m."""
    rounded = float(f"{value:.3g}")
    for unit, suffix in SUFFIXES:
        if unit <= abs(rounded) < 1000 * unit:
            return number(rounded / unit) + suffix
    return number(rounded)


def shortened(figure: str, value: float, room: int = 8) -> str:
    """A formatted value, made compact if it has more than `room` characters."""
    return figure if len(figure) <= room else compact(value)


def percent(share: float) -> str:
    """A share of 1. Something is never 0%, and less than all is never 100%."""
    if not math.isfinite(share):
        return NO_VALUE
    share = round(share, 12)
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:z.0%}"


def p_value(value: float | None) -> str:
    return f"< {_SMALLEST_P}" if value is not None and value < _SMALLEST_P else fixed(value, 3)


def with_unit(figure: str, unit: str) -> str:
    """A formatted number with the sign that its column's cells carried: −$5, 12%, 40 kr."""
    if not unit or figure == NO_VALUE:
        return figure
    if unit == "%":
        return figure + unit
    if unit[-1].isalpha():
        return f"{figure}\N{NO-BREAK SPACE}{unit}"
    return f"−{unit}{figure[1:]}" if figure.startswith("−") else unit + figure


def listing(items: Iterable[object], most: int | None = None, last: str = "and") -> str:
    """As in "a, b and c", or past `most`, "a, b and 7 more"."""
    words = [str(item) for item in items]
    if most is not None and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def spelt(count: int) -> str:
    """In letters up to twelve."""
    words = "no one two three four five six seven eight nine ten eleven twelve"
    return dict(enumerate(words.split())).get(count, f"{count:,}")


def row_name(name: str) -> str:
    """A label that is a number gets a sign, so that a sentence does not read it as an amount."""
    return f"#{name}" if name.isdigit() else name


def opening(text: str) -> str:
    """With a capital, as a sentence begins. Unlike `capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def folded(command: str) -> str:
    """A shell command with an option to each line, so that it survives being copied from paper."""
    words = [
        f'"{word}"' if "'" in word and not set(word) & set('"$`\\!') else shlex.quote(word)
        for word in shlex.split(command)
    ]
    return " ".join(f"\\\n  {word}" if word.startswith("--") else word for word in words)


def _power(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - _power(float(f"{value:.{digits}g}")))


FILTERS: dict[str, Callable[..., str]] = {
    each.__name__: each
    for each in (
        number,
        alike,
        fixed,
        exact,
        shortened,
        percent,
        p_value,
        with_unit,
        listing,
        counted,
        spelt,
        row_name,
        opening,
        folded,
    )
}
