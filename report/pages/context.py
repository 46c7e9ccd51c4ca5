"""The names that every page template can use."""

from collections.abc import Mapping
from functools import partial

from analyses.result import MOST_NAMED_ROWS, Analysis
from report.about import About
from report.figures import style
from report.figures.figure import Figure
from report.figures.places import locate
from report.notes import word
from report.pages import assets, selection, sizes
from report.pages.outline import Outline
from report.settings import Settings

_TINT = 0.91
"""How far the accent is faded towards white, behind text."""


def wording_context(analysis: Analysis, settings: Settings) -> dict[str, object]:
    """Enough for sentences."""
    return {
        "analysis": analysis,
        "settings": settings,
        "rows_are": settings.rows_are,
        "verdict": analysis.verdict,
        "recommended": analysis.recommended,
        "description": analysis.description,
        "groups": analysis.description.groups,
        "answers": analysis.answers,
        "scoreboard": analysis.scoreboard,
        "clustered": [column for column in analysis.data.columns if column.role == "cluster"],
        "stability": {group.id: group for group in analysis.resampling.groups},
        "word": partial(word, templates=settings.templates),
    }


def page_context(
    analysis: Analysis, figures: Mapping[str, Figure], settings: Settings, about: About
) -> dict[str, object]:
    return wording_context(analysis, settings) | {
        "about": about,
        "title": settings.title or f"Cluster analysis of {about.source}",
        "figures": figures,
        "places": locate(analysis),
        "outline": Outline(),
        "selection": selection,
        "sizes": sizes,
        "style": style,
        "marker_url": assets.marker_url,
        "logo": settings.logo and assets.logo_url(settings.logo),
        "tint": style.blend(settings.accent, style.PAPER, _TINT),
        "most_named_rows": MOST_NAMED_ROWS,
        "on_paper": False,
        "fit": sizes.FITS[0],
    }
