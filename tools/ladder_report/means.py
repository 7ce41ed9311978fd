"""Geometric means of speedups, each with the shapes that it covers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from statistics import geometric_mean

from . import units
from .document import Block, Paragraph, Table
from .ladder import Ladder, Ratios
from .rows import Problem, Rung

_SHORTEST_ELISION = 6


def describe_problems(problems: Iterable[Problem]) -> str:
    """Names them all; flavours that ran the same shapes share one list."""
    by_flavour = defaultdict(list)
    for problem in problems:
        by_flavour[problem.flavour].append(problem)
    by_shapes = defaultdict(list)
    for flavour, group in by_flavour.items():
        by_shapes[_describe_shapes(group)].append(flavour)
    return "; ".join(
        shapes if flavours == [""] else f"{', '.join(f or 'plain' for f in flavours)} at {shapes}"
        for shapes, flavours in by_shapes.items()
    )


def _describe_shapes(problems: list[Problem]) -> str:
    """Sizes that rise in equal steps read "32, 64, …, 1248"."""
    sizes = [problem.size for problem in problems]
    steps = [b - a if a and b else None for a, b in zip(sizes, [*sizes[1:], None], strict=True)]
    words = []
    start = 0
    while start < len(problems):
        end = start
        while steps[end] and steps[end] == steps[start]:
            end += 1
        if end - start + 1 < _SHORTEST_ELISION:
            end = start
        else:
            words += [problems[start].shape, problems[start + 1].shape, "…"]
        words.append(problems[end].shape)
        start = end + 1
    return ", ".join(words)


def _coverage(covered: Collection[Problem], ladder: Ladder) -> str:
    total = len(ladder.problems)
    if len(covered) == total:
        return f"all {total}"
    if 2 * len(covered) <= total:
        return f"only {describe_problems(covered)}"
    return f"all but {describe_problems(p for p in ladder.problems if p not in covered)}"


def _extreme(ratios: Ratios, problem: Problem) -> str:
    return f"{units.speedup(ratios[problem])} at {problem}"


def _over_baseline(ladder: Ladder, rungs: Iterable[Rung]) -> Table:
    rows = []
    for rung in rungs:
        if speedups := ladder.speedups(rung):
            baseline = ladder.baseline(rung.backend)
            rows.append(
                [
                    rung.backend,
                    ladder.variant_title(rung),
                    baseline.variant if baseline else "baseline",
                    units.speedup(geometric_mean(speedups.values())),
                    f"{sum(map(units.is_loss, speedups.values()))} of {len(speedups)}",
                    _extreme(speedups, min(speedups, key=speedups.__getitem__)),
                    _extreme(speedups, max(speedups, key=speedups.__getitem__)),
                    _coverage(speedups, ladder),
                ]
            )
    header = ["back end", "variant", "against", "geometric mean", "loses", "worst", "best"]
    return Table([*header, "shapes"], rows, range(3, 5))


def _over_cpu(ladder: Ladder, rungs: Iterable[Rung]) -> Table:
    rows = []
    for rung in rungs:
        if rung.backend != "cpu" and (kernel := ladder.over_cpu(rung, "median_s")):
            whole = ladder.over_cpu(rung, "end_to_end_s")
            complete = len(whole) == len(kernel)
            rows.append(
                [
                    rung.backend,
                    ladder.variant_title(rung),
                    units.speedup(geometric_mean(kernel.values())),
                    units.speedup(geometric_mean(whole.values()) if complete else None),
                    _coverage(kernel, ladder),
                ]
            )
    header = ["back end", "variant", "by kernel time", "end to end", "shapes"]
    return Table(header, rows, range(2, 4))


def mean_tables(ladder: Ladder, rungs: Collection[Rung]) -> list[Block]:
    blocks: list[Block] = []
    if ladder.is_ceiling:
        return blocks
    if (table := _over_baseline(ladder, rungs)).rows:
        blocks.append(table)
    if (table := _over_cpu(ladder, rungs)).rows:
        library = ladder.baseline("cpu")
        blocks += [Paragraph(f"Geometric means of the speedup over {library}:"), table]
    if blocks:
        blocks.insert(0, Paragraph(f"The means cover {describe_problems(ladder.problems)}."))
    return blocks
