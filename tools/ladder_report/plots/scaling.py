"""Time and rate against size."""

from collections.abc import Iterator
from functools import partial

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from .. import units
from ..ladder import Ladder, Series
from ..machines import Run, Topic
from ..rows import Problem
from ..settings import conflicts
from .axes import count, label_ticks, legend_below, log_ticks, panels, sample, with_unit
from .chart import Chart
from .palette import GREY, Style

_MOST_FLAVOURS = 3


def _longest_range(ladder: Ladder) -> int:
    return max(map(len, ladder.size_ranges(1).values()), default=0)


def _leaders(topic: Topic) -> Topic:
    """The runs with the most sizes, one for each set of options."""
    longest = max(_longest_range(ladder) for _, ladder in topic)
    leaders: Topic = []
    for run, ladder in topic:
        if _longest_range(ladder) == longest and all(
            {*conflicts(run.settings, other.settings)} - {"suite"} for other, _ in leaders
        ):
            leaders.append((run, ladder))
    return leaders


def _joined(first: Run, ladder: Ladder, topic: Topic) -> Ladder:
    """Extended by the other suites that share its settings."""
    problems = dict(ladder.problems)
    for run, other in topic:
        if conflicts(first.settings, run.settings) == ["suite"]:
            problems |= {p: rows for p, rows in other.problems.items() if p not in problems}
    return Ladder(ladder.operation, ladder.precision, problems)


def _points(
    series: Series, sizes: dict[Problem, int], counter: str
) -> tuple[list[int], list[float]]:
    present = [p for p in sizes if p in series and counter in series[p].counters]
    return [sizes[p] for p in present], [series[p].counters[counter] for p in present]


def _size_label(ladder: Ladder, problem: Problem) -> str:
    rank = problem.shape.count("x") + 1
    if rank > 1:
        return f"n (elements; shape {'×'.join('n' * rank)})"
    return "n (bytes)" if ladder.operation == "Transfer" else "n (elements)"


def _time_label(ladder: Ladder) -> str:
    return "transfer time" if ladder.operation == "Transfer" else "kernel time"


def _draw(
    ladder: Ladder,
    subject: str,
    sizes: dict[Problem, int],
    styles: dict[str, Style],
    figure: Figure,
) -> None:
    problem = next(iter(sizes))
    rate = units.rate_counter(next(iter(next(iter(ladder.series.values())).values())))
    counters = ["median_s", rate] if rate else ["median_s"]
    title = f"{subject}: {_time_label(ladder)} and rate by size"
    shape = len(counters), len(ladder.backends)
    grid = panels(figure, title, *shape, 0.8 + 2.6 * len(counters), sharex=True)
    for axes in grid[0][1:]:
        axes.sharey(grid[0][0])
    legend: dict[str, Artist] = {}
    for counter, row in zip(counters, grid, strict=True):
        for backend, axes in zip(ladder.backends, row, strict=True):
            for rung in ladder.rungs(backend):
                style = styles[rung.variant]
                axes.plot(
                    *_points(ladder.series[rung], sizes, counter),
                    color=style.color,
                    marker=style.marker,
                    markersize=3,
                    zorder=3 if rung in ladder.leaders else 2,
                )
                legend[ladder.variant_title(rung)] = sample(style)
    if ladder.cpu_library:
        for axes in grid[0][: ladder.backends.index("cpu")]:
            axes.plot(*_points(ladder.cpu_library, sizes, "median_s"), color=GREY, linestyle=":")
            legend[str(ladder.baseline("cpu"))] = sample(Style(GREY, ""), ":")
    for backend, top, bottom in zip(ladder.backends, grid[0], grid[-1], strict=True):
        top.set_title(backend)
        if rate:
            bottom.set_ylim(0, None)
            bottom.locator_params(axis="y", nbins=6)
            label_ticks(bottom.yaxis, with_unit(""))
        bottom.set_xlabel(_size_label(ladder, problem))

    grid[0][0].set(xscale="log", yscale="log", ylabel=_time_label(ladder))
    log_ticks(grid[0][0].xaxis, count)
    log_ticks(grid[0][0].yaxis, with_unit("s"))
    if rate:
        grid[1][0].set_ylabel(f"rate ({units.RATE_UNITS[rate]})")
    legend_below(figure, legend)


def _charts(joined: Ladder, run_title: str, styles: dict[str, Style]) -> Iterator[Chart]:
    ranges = sorted(joined.size_ranges(2).items(), key=lambda part: -len(part[1]))
    for flavour, sizes in ranges[:_MOST_FLAVOURS]:
        ladder = Ladder(joined.operation, joined.precision, {p: joined.problems[p] for p in sizes})
        if len(sizes) == len(ranges[0][1]) and ladder.series:
            subject = ", ".join(filter(None, (ladder.title(flavour), ladder.precision, run_title)))
            caption = f"{subject}: {_time_label(ladder)} and rate against size."
            draw = partial(_draw, ladder, subject, sizes, styles)
            yield Chart(f"{subject} scaling", caption, draw)


def scaling_charts(topic: Topic, styles: dict[str, Style]) -> Iterator[Chart]:
    leaders = _leaders(topic)
    for run, ladder in leaders:
        run_title = run.title if len(leaders) > 1 else ""
        yield from _charts(_joined(run, ladder, topic), run_title, styles)
