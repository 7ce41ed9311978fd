"""Panels, axes with units, and legends that keep clear of the data."""

import math
from collections.abc import Callable
from typing import Any, Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, Locator, NullLocator

from .. import units
from ..document import one_line
from .chart import WIDTH
from .palette import Style

LineStyle = Literal["-", "--", ":", ""]

_LEGEND_LINE = 0.2  # inches
_CHARACTERS_PER_INCH = 12
_USUAL_NAME = 16


def shorten(text: str, limit: int = 40) -> str:
    text = one_line(text)
    return text if len(text) <= limit else f"{text[: limit // 2 - 1]}…{text[-(limit // 2) :]}"


def panels(
    figure: Figure, title: str, rows: int, columns: int, height: float, **options: Any
) -> list[list[Axes]]:
    figure.set_size_inches(WIDTH if columns > 1 else 0.75 * WIDTH, height)
    figure.suptitle(shorten(title, 80), fontweight="bold", fontsize=11)
    return [list(row) for row in figure.subplots(rows, columns, squeeze=False, **options)]


def widen_for(figure: Figure, names: list[str]) -> None:
    """Room for the longest name beside each panel, beyond the usual."""
    extra = sum(max(0, len(shorten(name)) - _USUAL_NAME) for name in names)
    figure.set_figwidth(figure.get_figwidth() + extra / _CHARACTERS_PER_INCH)


def sample(style: Style, linestyle: LineStyle = "-") -> Line2D:
    """A legend's picture of a series."""
    return Line2D([], [], color=style.color, marker=style.marker, linestyle=linestyle)


def legend_below(figure: Figure, entries: dict[str, Artist]) -> None:
    """Grows the figure by a strip that holds the legend."""
    width, height = figure.get_size_inches()
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    labels = [f" {shorten(label)}" for label in entries]
    fitting = int(width * _CHARACTERS_PER_INCH / (max(map(len, labels)) + 7))
    lines = math.ceil(len(labels) / max(1, fitting))
    strip = _LEGEND_LINE * (lines + 0.7)
    share = strip / (height + strip)
    figure.set_size_inches(width, height + strip)
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    columns = math.ceil(len(labels) / lines)
    figure.legend(list(entries.values()), labels, loc="lower center", ncol=columns)


class _RoundLogTicks(Locator):
    """A few round numbers, however narrow or wide the range."""

    def __call__(self) -> list[float]:
        assert self.axis
        most = 6 if isinstance(self.axis, XAxis) else 8
        low, high = sorted(self.axis.get_view_interval())
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for steps in ((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
            ticks = [t for d in decades for step in steps if low <= (t := step * 10.0**d) <= high]
            if len(ticks) <= most:
                break
        return ticks[:: max(1, math.ceil(len(ticks) / most))]


def label_ticks(axis: Axis, text: Callable[[float], str]) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))


def log_ticks(axis: Axis, text: Callable[[float], str]) -> None:
    axis.set_major_locator(_RoundLogTicks())
    axis.set_minor_locator(NullLocator())
    label_ticks(axis, text)


def with_unit(unit: str) -> Callable[[float], str]:
    """Tick text such as "20 µs"."""

    def text(value: float) -> str:
        scaled, prefix = units.split_prefix(value, largest=0 if unit == "s" else 15)
        return f"{scaled:.4g} {prefix}{unit}".strip() if value else "0"

    return text


def count(value: float) -> str:
    return f"{value:g}" if value < 1e4 else with_unit("")(value).replace(" ", "")


def times(value: float) -> str:
    return f"{value:g}×"


def name_bars(axes: Axes, names: list[str], slots: int) -> None:
    """For horizontal bars, from the top down, in a panel with room for `slots` of them."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(slots - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
    axes.locator_params(axis="x", nbins=4)
