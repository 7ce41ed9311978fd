"""Another project's rows: curves where names differ by a number, dots for the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from .. import units
from ..rows import Row
from .axes import count, legend_below, log_ticks, name_bars, panels, sample, shorten, with_unit
from .chart import Chart
from .palette import nth_style

Curve = dict[int, float]

_ARGUMENT = re.compile(r"(?<=[/:])[1-9][0-9]{0,18}(?=/|$)")
_CURVES_PER_CHART = 10
_ROWS_PER_CHART = 40
_MOST_CHARTS = 6


def _split(rows: list[Row]) -> tuple[dict[str, Curve], list[Row]]:
    """Each row joins the longest curve that one of its arguments spans."""
    candidates: dict[str, Curve] = defaultdict(dict)
    families: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for match in _ARGUMENT.finditer(row.name):
            family = f"{row.name[: match.start()]}n{row.name[match.end() :]}"
            candidates[family][int(match[0])] = row.time
            families[row.name].append(family)
    curves = {}
    single = []
    for row in rows:
        family = max(families[row.name], key=lambda name: len(candidates[name]), default="")
        if len(candidates[family]) > 1:
            curves[family] = candidates[family]
        else:
            single.append(row)
    return curves, single


def _draw_curves(title: str, curves: dict[str, Curve], figure: Figure) -> None:
    [[axes]] = panels(figure, title, 1, 1, 4.2)
    legend: dict[str, Artist] = {}
    for index, (family, curve) in enumerate(curves.items()):
        style = nth_style(index)
        sizes = sorted(curve)
        axes.plot(sizes, [curve[n] for n in sizes], color=style.color, marker=style.marker)
        legend[family] = sample(style)
    axes.set(xscale="log", yscale="log", xlabel="n (the argument in the name)", ylabel="time")
    log_ticks(axes.xaxis, count)
    log_ticks(axes.yaxis, with_unit("s"))
    legend_below(figure, legend)


def _draw_times(title: str, rows: list[Row], figure: Figure) -> None:
    [[axes]] = panels(figure, title, 1, 1, 1.2 + 0.24 * len(rows))
    times = [row.time for row in rows]
    axes.plot(times, range(len(rows)), "o", color=nth_style(0).color)
    for place, time in enumerate(times):
        axes.text(
            1.02, place, units.seconds(time), transform=axes.get_yaxis_transform(), va="center"
        )
    name_bars(axes, [shorten(row.name) for row in rows], len(rows))
    axes.grid(True)
    axes.set(xscale="log", xlabel="time", xlim=(min(times) / 2, max(times) * 2))
    log_ticks(axes.xaxis, with_unit("s"))


def _pages(total: int, size: int, noun: str) -> Iterator[tuple[slice, str]]:
    for start in range(0, total, size)[:_MOST_CHARTS]:
        end = min(start + size, total)
        yield slice(start, end), f"{noun} {start + 1} to {end} of {total}"


def foreign_charts(title: str, rows: list[Row]) -> Iterator[Chart]:
    curves, single = _split([row for row in rows if not row.fault])
    for part, words in _pages(len(curves), _CURVES_PER_CHART, "families"):
        draw = partial(_draw_curves, title, dict(list(curves.items())[part]))
        yield Chart(f"{title} {words}", f"Time against the argument: {words}.", draw)
    for part, words in _pages(len(single), _ROWS_PER_CHART, "rows"):
        draw_times = partial(_draw_times, title, single[part])
        yield Chart(f"{title} {words}", f"Times outside any family: {words}.", draw_times)
