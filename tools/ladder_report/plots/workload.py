"""Where a workload's time goes, with the vendor's library and with our kernels."""

from functools import partial

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..workload import Bill, summary
from .axes import label_ticks, legend_below, name_bars, panels, shorten, with_unit
from .chart import WIDTH, Chart
from .palette import BASELINE, nth_style

_MOST_BARS = 15


def _draw(bill: Bill, figure: Figure) -> None:
    bars = [(shorten(str(cost.entry), 48), cost.vendor, cost.ours) for cost in bill.costs]
    if len(bars) > _MOST_BARS + 1:
        _, vendor, ours = zip(*bars[_MOST_BARS:], strict=True)
        bars[_MOST_BARS:] = [(f"the other {len(ours)}", sum(vendor), sum(ours))]
    [[axes]] = panels(figure, f"{bill.name}: {bill.device}", 1, 1, 1.4 + 0.34 * len(bars))
    figure.set_figwidth(WIDTH)
    colours = {"the vendor's library": BASELINE.color, "ours": nth_style(0).color}
    for column, (shift, colour) in enumerate(zip((-0.2, 0.2), colours.values(), strict=True)):
        places = [place + shift for place in range(len(bars))]
        axes.barh(places, [bar[1:][column] for bar in bars], height=0.38, color=colour)
    name_bars(axes, [name for name, _, _ in bars], len(bars))
    axes.set_title(summary(bill))
    axes.set_xlabel("time of all calls")
    label_ticks(axes.xaxis, with_unit("s"))
    legend_below(figure, {name: Patch(color=colour) for name, colour in colours.items()})


def workload_chart(bill: Bill) -> Chart:
    return Chart(bill.name, summary(bill), partial(_draw, bill))
