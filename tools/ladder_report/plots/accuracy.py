"""GEMM's error against its speed."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import units
from ..machines import Machine
from ..rows import BACKENDS, Problem, Rung
from .axes import legend_below, log_ticks, panels, sample, with_unit
from .chart import Chart
from .palette import GREY, Style

_FILLS: dict[str, Any] = {
    "f32": "full",
    "f64": "bottom",
    "tf32": "left",
    "f16": "none",
    "bf16": "right",
}


class _Point(NamedTuple):
    title: str
    flops: float
    error: float


Points = dict[tuple[Rung, str], _Point]  # by rung and precision


def _draw(problem: Problem, points: Points, styles: dict[str, Style], figure: Figure) -> None:
    backends = [name for name in BACKENDS if any(rung.backend == name for rung, _ in points)]
    title = f"Gemm at {problem}: error against speed"
    [row] = panels(figure, title, 1, len(backends), 3.8, sharey=True)
    variants: dict[str, Artist] = {}
    precisions: dict[str, Artist] = {}
    for (rung, precision), point in points.items():
        style, fill = styles[rung.variant], _FILLS.get(precision, "top")
        axes = row[backends.index(rung.backend)]
        # A baseline's marker is larger, so that a rung which ties with it does not hide it.
        size = 10 if rung.is_baseline else 7
        axes.plot(point.flops, point.error, style.marker, c=style.color, ms=size, fillstyle=fill)
        variants[point.title] = sample(style, "")
        precisions[precision] = Line2D([], [], c=GREY, marker="o", ms=7, fillstyle=fill, ls="")
    for backend, axes in zip(backends, row, strict=True):
        axes.set(title=backend, xscale="log", yscale="log", xlabel="rate (FLOP/s)")
        axes.margins(0.1)
        log_ticks(axes.xaxis, with_unit(""))
    errors = [point.error for point in points.values()]
    row[0].set(ylabel="relative error against float64", ylim=(min(errors) / 2, max(errors) * 2))
    log_ticks(row[0].yaxis, units.error)
    legend_below(figure, variants | precisions)


def accuracy_charts(machine: Machine, styles: dict[str, Style]) -> Iterator[Chart]:
    """At the largest of the shapes that the most variants ran."""
    by_problem: dict[Problem, Points] = defaultdict(dict)
    gemms = (ladder for ladder in machine.main_ladders if ladder.operation == "Gemm")
    for ladder in gemms:
        for rung, series in ladder.series.items():
            for problem, row in series.items():
                flops, error = row.get("flops"), row.get("error")
                if flops and error:
                    point = _Point(ladder.variant_title(rung), flops, error)
                    by_problem[problem].setdefault((rung, ladder.precision), point)
    if by_problem:
        problem, points = max(by_problem.items(), key=lambda item: (len(item[1]), item[0].volume))
        caption = f"Gemm at {problem}: error against speed. Lower right is better."
        yield Chart("gemm error", caption, partial(_draw, problem, points, styles))
