"""The outside world: sources in, reports out. `build` is the way in from Python."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from report.api import Report

__version__ = "0.1.0"


def build(source: Any, **settings: Any) -> "Report":
    """Analyse a DataFrame, a file or a database query. The settings are those of the command line.

    >>> report.build("customers.csv", k=4, describe=["region"]).save("out")
    """
    from report.api import make_report
    from report.config import make_settings

    return make_report(source, make_settings(settings))
