"""From which size a device beats the CPU."""

from collections import defaultdict
from collections.abc import Collection

from .document import Block, Items, Paragraph
from .ladder import Ladder, Series, ratios_over
from .rows import Problem, Rung

_FEWEST_SIZES = 3


def _crossing(ratios: dict[int, float]) -> str:
    """A crossover holds at every larger size: one lucky size is not one."""
    wins = [size for size, ratio in ratios.items() if ratio > 1]
    if not wins:
        return "never in this range"
    last_loss = max((size for size, ratio in ratios.items() if ratio <= 1), default=0)
    if last_loss > max(wins):
        return f"at only {len(wins)} of {len(ratios)} sizes (the last is n = {max(wins)})"
    return f"from n = {min(size for size in wins if size > last_loss)}"


def _sentence(series: Series, cpu: Series, sizes: dict[Problem, int]) -> str:
    parts = []
    for counter, words in (("median_s", "by kernel time"), ("end_to_end_s", "with transfers")):
        if ratios := ratios_over(cpu, series, counter):
            parts.append(f"{_crossing({sizes[p]: ratio for p, ratio in ratios.items()})} {words}")
    return f"faster than the CPU {', '.join(parts)}" if parts else ""


def crossovers(ladder: Ladder, rungs: Collection[Rung]) -> list[Block]:
    """Against the CPU's baseline, and against its fastest variant where that differs."""
    if ladder.is_ceiling:
        return []
    by_flavour: dict[str, dict[Rung, Series]] = defaultdict(lambda: defaultdict(dict))
    for rung in rungs:
        for problem, row in ladder.series[rung].items():
            if rung.backend != "cpu" and problem.size:
                by_flavour[problem.flavour][rung][problem] = row
    rivals = {
        str(ladder.baseline("cpu")): ladder.cpu_library,
        "the fastest CPU variant at each size": ladder.fastest(ladder.rungs("cpu")),
    }
    blocks: list[Block] = []
    for flavour, sizes in ladder.size_ranges(_FEWEST_SIZES).items():
        previous: list[str] = []
        for rival, cpu in rivals.items():
            lines = []
            for rung, series in by_flavour[flavour].items():
                shared = [sizes[problem] for problem in series if problem in cpu]
                if len(shared) >= _FEWEST_SIZES:
                    title = f"{rung.backend} {ladder.variant_title(rung)}"
                    span = f"n = {min(shared)} to {max(shared)}"
                    lines.append(f"{title}, {span}: {_sentence(series, cpu, sizes)}.")
            if lines and lines != previous:
                heading = f"Crossover of {ladder.title(flavour)} against {rival}:"
                blocks += [Paragraph(heading), Items(lines)]
            previous = lines
    return blocks
