"""What each group is like: a heat map of its values, or lines where the columns are times."""

import numpy as np

from analyses.describe.result import Description, Group, Profile, Summary
from analyses.result import Analysis
from report import formats
from report.figures import style
from report.figures.canvas import Box, Canvas, Facts
from report.figures.lettering import SIZE, SMALL, width, wrap
from report.figures.palette import Look, Palette, draw_key, mark
from report.figures.panel import Panel
from report.figures.scales import Scale
from report.figures.tiles import Tile, draw_tiles

LOWER, HIGHER = "#3f7f93", "#c0533a"
SHADES = (0.2, 0.5, 0.9, 1.4)
"""Where each deeper shade starts, in standard deviations from the whole."""
ROW, TWO_LINE_ROW = 15.0, 17.5
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 12, 8, 110
WIDEST_TITLE, WIDEST_CELL, NARROWEST_NAMED = 170.0, 125.0, 44.0
MOST_MARKERS = 12
COMPACT_FROM = 1e5


def draw_heat_map(canvas: Canvas, analysis: Analysis) -> Facts:
    description = analysis.description
    groups = description.groups
    profiles = _profiles_shown(
        description, min(MOST_ROWS, max(FEWEST_ROWS, MOST_CELLS // len(groups)))
    )
    room = WIDEST_TITLE if len(groups) < 8 else WIDEST_TITLE * 0.65
    long = any(width(profile.feature.title) > room for profile in profiles)
    size, height = (SMALL, TWO_LINE_ROW) if long else (SIZE, ROW)
    titles = [wrap(profile.feature.title, room, 2, size) for profile in profiles]
    left = max(width(line, size) for lines in titles for line in lines) + 8
    right = min(style.WIDTH, left + WIDEST_CELL * (len(groups) + 1))
    top = _draw_heads(canvas, Box(left, 0, right, 0).columns(len(groups) + 1), groups)

    rows = Box(left, top, right, top + height * len(profiles)).rows(len(profiles))
    tiles = []
    for profile, title, row in zip(profiles, titles, rows, strict=True):
        for index, line in enumerate(title):
            canvas.text(0, row.middle[1] + (index - (len(title) - 1) / 2) * size, line, size=size)
        summaries = [*profile.groups, profile.whole]
        for summary, cell in zip(summaries, row.columns(len(summaries)), strict=True):
            # Medians can tie though the ranks differ, and a shade would then belie the figure.
            effect = 0 if summary.value == profile.whole.value else summary.effect
            tiles.append(Tile(cell, shade(effect), _spell(profile, summary)))
    draw_tiles(canvas, tiles, SIZE if tiles[0].box.width > NARROWEST_NAMED else SMALL)
    _draw_shades(canvas, right - 1)
    return {
        "shown": len(profiles),
        "columns": tuple(profile.feature.title for profile in profiles),
        "left_out": sum(each.feature.clustered for each in description.profiles) - len(profiles),
    }


def _profiles_shown(description: Description, most: int) -> tuple[Profile, ...]:
    """The most telling. In a series those are neighbours, so its times are spread evenly."""
    if description.series is None or not description.is_mostly_series:
        return description.highlights[:most]
    times, by_name = description.series.columns, {p.feature.column: p for p in description.profiles}
    steps = np.linspace(0, len(times) - 1, min(most, len(times))).round().astype(int)
    return tuple(by_name[times[step]] for step in steps)


def shade(effect: float) -> str:
    depth = sum(abs(effect) >= start for start in SHADES) / len(SHADES)
    return style.blend(style.PANEL, HIGHER if effect > 0 else LOWER, depth**1.3)


def draw_lines(canvas: Canvas, analysis: Analysis) -> Facts:
    series, groups = analysis.description.series, analysis.description.groups
    assert series is not None
    palette = Palette(groups)
    draw_key(canvas, [*palette.looks, Look(style.INK, "dashes", "All")])
    x = Scale.over(series.times, padding=0.025).with_ticks(
        zip(series.times, series.labels, strict=True)
    )
    y = Scale.over([series.whole, *series.lines])
    panel = Panel.framed(canvas, canvas.rest(225, gap=5), x, y, ("", series.statistic.capitalize()))
    canvas.lines(panel.trace(series.times, series.whole), style.INK, 0.8, dashed=True)
    stride = -(-len(series.times) // MOST_MARKERS)
    for index, (group, line) in enumerate(zip(groups, series.lines, strict=True)):
        look, runs = palette[group.id], panel.trace(series.times, line)
        canvas.lines(runs, look.colour, 1.3, group=group.id)
        marked = [run[min(index % stride, len(run) - 1) :: stride] for run in runs]
        mark(canvas, np.vstack([np.empty((0, 2)), *marked]), look, 2.4)
    return {"first": series.labels[0], "last": series.labels[-1], "statistic": series.statistic}


def _draw_heads(canvas: Canvas, cells: list[Box], groups: tuple[Group, ...]) -> float:
    """Each group's marker and number, over its name if there is room. Returns where they end."""
    palette, room = Palette(groups), cells[0].width - 4
    for group, cell in zip(groups, cells, strict=False):
        x, number = cell.middle[0], str(group.id)
        if room > width(number, bold=True) + 9:
            left = x - (width(number, bold=True) + 9) / 2
            mark(canvas, [(left + 3, 5)], palette[group.id])
            canvas.text(left + 9, 5, number, bold=True)
        else:
            canvas.text(x, 5, number, "center", size=min(SIZE, cell.width * 0.8))
        for index, line in enumerate(wrap(group.name, room, 3, SMALL) * (room > NARROWEST_NAMED)):
            canvas.text(x, 15 + index * 8, line, "center", size=SMALL)
    canvas.text(
        cells[-1].middle[0], 5, "All", "center", size=min(SIZE, cell.width * 0.7), bold=True
    )
    return canvas.bottom + 2


def _draw_shades(canvas: Canvas, right: float) -> None:
    effects = [*(-start for start in reversed(SHADES)), 0, *SHADES]
    lower, higher = "Lower than the whole", "Higher"
    end = right - width(higher, SMALL) - 4
    bar = canvas.strip(6, gap=6)._replace(left=end - 9 * len(effects), right=end)
    for effect, cell in zip(effects, bar.columns(len(effects)), strict=True):
        canvas.shapes([cell.corners], shade(effect))
    canvas.text(bar.left - 4, bar.middle[1], lower, "right", size=SMALL, colour=style.MUTED)
    canvas.text(right, bar.middle[1], higher, "right", size=SMALL, colour=style.MUTED)


def _spell(profile: Profile, summary: Summary) -> str:
    if summary.word:
        return summary.word
    if profile.feature.statistic == "share":
        return f"{summary.value:.0%}" if summary.observed else formats.NO_VALUE
    values = [each.value for each in (*profile.groups, profile.whole)]
    large = any(abs(value) >= COMPACT_FROM for value in values)
    text = formats.compact(summary.value) if large else formats.alike(summary.value, values)
    return formats.with_unit(text if summary.value else "0", profile.feature.unit)
