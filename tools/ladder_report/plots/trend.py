"""Speedups from commit to commit: a panel for each shape, a line for each variant."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from ..history import Version
from ..rows import Problem
from .axes import legend_below, log_ticks, panels, sample, shorten, times
from .chart import Chart
from .palette import BASELINE, GREY, Style

Lines = dict[str, list[float]]  # a variant's speedup at each version, NaN where it has none

_COLUMNS = 4
_PANELS_PER_CHART = 12
_MOST_COMMIT_TICKS = 8


def _draw(
    title: str,
    problems: dict[Problem, Lines],
    commits: list[str],
    breaks: list[int],
    styles: dict[str, Style],
    figure: Figure,
) -> None:
    columns = min(_COLUMNS, len(problems))
    rows = math.ceil(len(problems) / columns)
    grid = [axes for row in panels(figure, title, rows, columns, 0.5 + 2.6 * rows) for axes in row]
    legend: dict[str, Artist] = {"baseline": sample(Style(BASELINE.color, ""))}
    ticks = range(len(commits))[:: -math.ceil(len(commits) / _MOST_COMMIT_TICKS)]
    for (problem, lines), axes in zip(problems.items(), grid, strict=False):
        for variant, speedups in lines.items():
            style = styles[variant]
            axes.plot(speedups, color=style.color, marker=style.marker)
            legend[variant] = sample(style)
        axes.axhline(1, color=BASELINE.color, linewidth=1)
        for index in breaks:
            axes.axvline(index - 0.5, color=GREY, linestyle="--")
            legend["devices or settings changed"] = sample(Style(GREY, ""), "--")
        axes.set(title=shorten(str(problem), 28), yscale="log", xlim=(-0.5, len(commits) - 0.5))
        axes.set_xticks(ticks, [commits[tick] for tick in ticks], rotation=90)
        log_ticks(axes.yaxis, times)
    for axes in grid[::columns]:
        axes.set_ylabel("speedup")
    for axes in grid[len(problems) :]:
        axes.remove()
    legend_below(figure, legend)


def trend_charts(
    versions: list[Version], breaks: list[int], styles: dict[str, Style]
) -> Iterator[Chart]:
    groups: dict[str, dict[Problem, Lines]] = defaultdict(lambda: defaultdict(dict))
    for index, version in enumerate(versions):
        for row in version.file.rows.values():
            if (key := row.key) and (speedup := row.get("speedup")):
                lines = groups[f"{key.operation}, {key.precision}, {key.rung.backend}"][key.problem]
                lines.setdefault(key.rung.variant, [math.nan] * len(versions))[index] = speedup
    commits = [version.commit for version in versions]
    for title, problems in groups.items():
        for start in range(0, len(problems), _PANELS_PER_CHART):
            part = dict(list(problems.items())[start : start + _PANELS_PER_CHART])
            caption = f"{title}: speedup over the baseline at each commit, oldest first."
            yield Chart(title, caption, partial(_draw, title, part, commits, breaks, styles))
