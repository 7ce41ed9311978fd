"""One colour and marker for each variant, the same in every picture of a report."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..ladder import Ladder


class Style(NamedTuple):
    color: str
    marker: str


# Okabe and Ito's colours, then some of Paul Tol's: both sets are safe for colour-blind readers.
_COLOURS = (
    *("#0072b2", "#d55e00", "#e69f00", "#009e73", "#56b4e9", "#cc79a7"),
    *("#332288", "#999933", "#882255", "#ddcc77", "#44aa99", "#117733", "#aa4499"),
)
_MARKERS = "oDv^<>PXph*d"
_PINNED = {"tuned": 0, "split": 1, "naive": 2, "tiled": 3}

BASELINE = Style("#000000", "s")
GREY = "#777777"


def nth_style(index: int) -> Style:
    """The two cycles differ in length, so a pair takes long to repeat."""
    return Style(_COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)])


def assign_styles(ladders: Iterable[Ladder]) -> dict[str, Style]:
    """Variants share a style only if no operation has both."""
    operations: dict[str, set[str]] = defaultdict(set)
    styles = {}
    for ladder in ladders:
        for rung in ladder.series:
            if rung.is_baseline:
                styles[rung.variant] = BASELINE
            else:
                operations[rung.variant].add(ladder.operation)
    taken: dict[str, set[int]] = defaultdict(set)
    for variant in sorted(operations):
        used = set(_PINNED.values()).union(*(taken[name] for name in operations[variant]))
        index = _PINNED.get(variant, min(set(range(len(used) + 1)) - used))
        styles[variant] = nth_style(index)
        for name in operations[variant]:
            taken[name].add(index)
    return styles
