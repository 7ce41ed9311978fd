"""Decides what became of each row between two runs."""

from dataclasses import dataclass
from enum import Enum

from . import units
from .rows import Row

_ERROR_GROWTH = 2


class Outcome(Enum):
    REGRESSION = "Regressions"
    WARNING = "Warnings"
    IMPROVEMENT = "Improvements"
    NEW = "New rows"
    UNCHANGED = "Unchanged"


@dataclass(slots=True)
class Finding:
    name: str
    old: Row | None
    new: Row | None
    outcome: Outcome
    reason: str = ""


def slowdown(old: Row, new: Row) -> float:
    return new.time / old.time


def paired_slowdown(old: Row, new: Row) -> float | None:
    """The slowdown relative to the baseline that each run sampled in turn with the row."""
    before, after = old.get("speedup"), new.get("speedup")
    return before / after if before and after else None


def _is_yardstick(row: Row) -> bool:
    """It measures the machine or a vendor's library, not this project's kernels."""
    return bool(row.key and (row.key.rung.is_reference or row.key.operation == "Peak"))


def _limit(old: Row, new: Row, threshold: float) -> float:
    """The factor that a time must move by."""
    return 1 + threshold + min(1, max(old.get("noise") or 0, new.get("noise") or 0))


def _direction(factor: float, limit: float) -> int:
    rounding = 1e-9
    return (factor > limit + rounding) - (1 / factor > limit + rounding)


def _judge_time(old: Row, new: Row, threshold: float) -> tuple[Outcome, str]:
    limit = _limit(old, new, threshold)
    plain, paired = slowdown(old, new), paired_slowdown(old, new)
    own = _direction(plain, limit)
    relative = own if paired is None else _direction(paired, limit)
    if not own and not relative:
        return Outcome.UNCHANGED, ""
    word = f"{units.factor(plain)} slower" if plain > 1 else f"{units.factor(1 / plain)} faster"
    if _is_yardstick(new):
        return Outcome.WARNING, f"{word}, but it is a baseline or a ceiling"
    if own == relative:
        return (Outcome.REGRESSION if own > 0 else Outcome.IMPROVEMENT), word
    if not relative:
        return Outcome.WARNING, f"{word}, and its baseline alike"
    return Outcome.WARNING, "its baseline changed"


def _lost_accuracy(old: Row, new: Row) -> str:
    before, after = old.get("error"), new.get("error")
    if not new.key or before is None or after is None:
        return ""
    roundoff = 2.0 ** (-53 if new.key.precision == "f64" else -24)
    if after <= max(_ERROR_GROWTH * before, roundoff):
        return ""
    return f"lost accuracy: error {units.error(before)} became {units.error(after)}"


def _judge(old: Row | None, new: Row | None, threshold: float) -> tuple[Outcome, str]:
    was_timed = bool(old and not old.fault)
    if new is None:
        return (Outcome.REGRESSION if was_timed else Outcome.WARNING), "vanished"
    if new.fault:
        if was_timed or (new.errored and not (old and old.errored)):
            return Outcome.REGRESSION, new.fault
        return Outcome.WARNING, new.fault
    if old is None:
        return Outcome.NEW, ""
    if old.fault:
        return Outcome.IMPROVEMENT, "has a time again"
    outcome, reason = _judge_time(old, new, threshold)
    if loss := _lost_accuracy(old, new):
        outcome = Outcome.WARNING if _is_yardstick(new) else Outcome.REGRESSION
        reason = f"{loss}; {reason}" if reason else loss
    return outcome, reason


def judge_rows(old: dict[str, Row], new: dict[str, Row], threshold: float) -> list[Finding]:
    pairs = {name: (old.get(name), new.get(name)) for name in old | new}
    return [Finding(name, *pair, *_judge(*pair, threshold)) for name, pair in pairs.items()]
