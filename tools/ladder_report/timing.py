"""Tells a change in a row's speed from the noise within a run and the drift between two."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .rows import Key, Row, Rung

_ROUNDING = 1e-9
_WIDEST_ALLOWANCE = 1.0  # for noise, and again for drift: neither excuses everything
_SHORTEST_STEADY_SECONDS = 1e-6  # below it, where code and data happen to lie decides the time
_FEWEST_DRIFT_SAMPLES = 10
_DRIFT_MARGIN = 3  # the worst of a hundred rows lies well beyond the ninth decile


@dataclass(slots=True)
class Change:
    """One row in two runs. Above 1 is slower."""

    old: Row
    new: Row

    @property
    def plain(self) -> float:
        return self.new.time / self.old.time

    @property
    def paired(self) -> float | None:
        """Relative to the baseline that each run sampled in turn with the row."""
        before, after = self.old.get("speedup"), self.new.get("speedup")
        return before / after if before and after else None

    @property
    def noise(self) -> float:
        return min(max(self.old.get("noise") or 0, self.new.get("noise") or 0), _WIDEST_ALLOWANCE)

    def direction(self, margin: float) -> int:
        """1 if slower by more than the margin both plainly and paired, -1 if faster, or 0."""
        own = direction(self.plain, margin)
        return own if own == direction(self.paired or self.plain, margin) else 0


def direction(factor: float, margin: float) -> int:
    limit = 1 + margin + _ROUNDING
    return (factor > limit) - (factor * limit < 1)


def _kernel(key: Key) -> tuple[str, str, str, Rung]:
    return key.operation, key.problem.flavour, key.precision, key.rung


def _drift(factors: list[float]) -> float:
    """How far unchanged code scattered, apart from a shift common to all of it."""
    if len(factors) < _FEWEST_DRIFT_SAMPLES:
        return 0
    centre = statistics.median(factors)
    distances = sorted(max(factor / centre, centre / factor) - 1 for factor in factors)
    ninth_decile = distances[math.floor(0.9 * (len(distances) - 1))]
    return min(_DRIFT_MARGIN * ninth_decile, _WIDEST_ALLOWANCE)


class Evidence:
    """What the other rows say about one that seems to have changed."""

    def __init__(self, changes: Iterable[Change], threshold: float) -> None:
        self.threshold = threshold
        self._leanings: dict[object, Counter[int]] = defaultdict(Counter)
        unchanged_code = defaultdict(list)
        for change in changes:
            if key := change.new.key:
                leaning = direction(change.plain, threshold + change.noise)
                self._leanings[_kernel(key)][leaning or change.direction(threshold)] += 1
                if change.paired:
                    unchanged_code[key.rung.backend].append(change.plain / change.paired)
                elif key.is_yardstick:
                    unchanged_code[key.rung.backend].append(change.plain)
        self._drifts = {backend: _drift(factors) for backend, factors in unchanged_code.items()}

    def confirms(self, change: Change, sign: int) -> bool:
        """Most of the kernel's shapes moved with it, or it moved further than drift explains."""
        key = change.new.key
        if not key:
            return True
        leanings = self._leanings[_kernel(key)]
        if leanings[sign] > max(1, leanings.total() / 2):
            return True
        drift = self._drifts.get(key.rung.backend, 0)
        if drift and change.new.time < _SHORTEST_STEADY_SECONDS:
            drift = _WIDEST_ALLOWANCE
        return change.direction(self.threshold + change.noise + drift) == sign
