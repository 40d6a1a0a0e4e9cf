"""Charts in Braille dots, or in plain characters where those cannot be shown."""

import numpy as np
from plotille import Canvas
from rich.cells import cell_len, set_cell_size

from ..report.blocks import Chart, Line, Series

_HEIGHT = 9
_COLOURS = ("bright_blue", "yellow", "magenta", "cyan", "green")
_MARKS = "*o+x~"
_MARGIN = 9
_BLANK = 0x2800


def draw(chart: Chart, width: int, plain: bool) -> list[Line]:
    """Each line is named at its right end, so that the chart also reads without colour."""
    label = 0 if chart.filled else min(max(cell_len(series.name) for series in chart.series) + 2 * plain, width // 4)
    columns = max(min(width, 100) - _MARGIN - label - 2, 5)
    scale = np.log if chart.log_x else np.asarray
    low, high = min(series.x[0] for series in chart.series), max(series.x[-1] for series in chart.series)
    peak = max(float(series.y.max()) for series in chart.series)
    if not (chart.filled or chart.scaled):
        peak = min(top for top in (0.02, 0.1, 0.2, 0.4, 0.6, 1.0) if top >= min(peak, 1))
    cells = [[(" ", "")] * columns for _ in range(_HEIGHT)]
    for position, series in reversed(list(enumerate(chart.series))):
        x = (scale(series.x) - scale(low)) / ((scale(high) - scale(low)) or 1) * (2 * columns - 1)
        rows = _dots(
            series._replace(x=x.round(), y=(series.y / peak * (4 * _HEIGHT - 1)).round()), columns, chart.filled
        )
        for row, text in zip(cells, rows, strict=True):
            for column, dots in enumerate(text):
                if ord(dots) > _BLANK:
                    merged = _MARKS[position] if plain else chr(ord(dots) | max(ord(row[column][0]), _BLANK))
                    row[column] = merged, _COLOURS[position]
    names = {} if chart.filled else _name_rows(chart, peak)
    upright, corner, across = "|+-" if plain else "│└─"
    lines = []
    for index, row in enumerate(cells):
        tick = f"{peak * (1 - index / (_HEIGHT - 1)):.2g}" if index in (0, _HEIGHT // 2, _HEIGHT - 1) else ""
        line = [(f"{tick:>{_MARGIN - 2}} {upright}", "dim"), *row]
        if index in names:
            name = (f"{_MARKS[names[index]]} " if plain else "") + chart.series[names[index]].name
            line.append((" " + set_cell_size(name, label).rstrip(), _COLOURS[names[index]]))
        while line[-1][0] == " ":
            line.pop()
        lines.append(line)
    digits = next((n for n in range(7, 17) if f"{low:.{n}g}" != f"{high:.{n}g}"), 7)
    ends = [
        f"{end:,.0f}" if float(end).is_integer() and abs(end) < 1e16 else f"{end:.{digits}g}" for end in (low, high)
    ]
    lines.append([(" " * (_MARGIN - 1) + corner + across * columns, "dim")])
    lines.append([(" " * _MARGIN + ends[0] + " " + ends[1].rjust(columns - len(ends[0]) - 1), "dim")])
    return lines


def _dots(series: Series, columns: int, filled: bool) -> list[str]:
    canvas = Canvas(columns, _HEIGHT, xmax=2 * columns, ymax=4 * _HEIGHT)
    starts = np.flatnonzero(np.diff(series.x, prepend=-1))
    x, y = series.x[starts].tolist(), (np.maximum.reduceat(series.y, starts) if filled else series.y[starts]).tolist()
    if filled:
        for column, height in zip(x, y, strict=True):
            canvas.line(column, 0, column, height)
    elif not series.joined:
        for point in zip(series.x.tolist(), series.y.tolist(), strict=True):
            canvas.point(*point)
    else:
        x, y = [*x, series.x[-1]], [*y, series.y[-1]]
        for ends in zip(x, y, x[1:], y[1:], strict=False):
            canvas.line(*ends)
    return str(canvas.plot(linesep="\n")).split("\n")


def _name_rows(chart: Chart, peak: float) -> dict[int, int]:
    """Each series gets the row nearest its end that keeps the names in the order of the ends."""
    if chart.scaled:
        return {position: position for position in range(len(chart.series))}
    order = sorted(range(len(chart.series)), key=lambda position: -chart.series[position].y[-1])
    rows, free = {}, 0
    for rank, position in enumerate(order):
        wanted = round((1 - chart.series[position].y[-1] / peak) * (_HEIGHT - 1))
        row = min(max(wanted, free), _HEIGHT - len(order) + rank)
        rows[row], free = position, row + 1
    return rows
