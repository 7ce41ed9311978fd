"""Decides what became of each row between two runs."""

from dataclasses import dataclass
from enum import Enum

from . import units
from .rows import Row
from .timing import Change, Evidence, direction

_ERROR_GROWTH = 2


class Outcome(Enum):
    REGRESSION = "Regressions"
    WARNING = "Warnings"
    IMPROVEMENT = "Improvements"
    NEW = "New rows"
    UNCHANGED = "Unchanged"


Verdict = tuple[Outcome, str]


@dataclass(slots=True)
class Finding:
    name: str
    old: Row | None
    new: Row | None
    change: Change | None  # where both have a time
    outcome: Outcome
    reason: str


def _judge_time(change: Change, evidence: Evidence) -> Verdict:
    margin = evidence.threshold + change.noise
    plain, key = change.plain, change.new.key
    own, paired = direction(plain, margin), direction(change.paired or plain, margin)
    if not own and not paired:
        return Outcome.UNCHANGED, ""
    moved = f"{units.factor(plain)} slower" if plain > 1 else f"{units.factor(1 / plain)} faster"
    if key and key.is_yardstick:
        return Outcome.WARNING, f"{moved}, but it is a baseline or a ceiling"
    if not paired:
        return Outcome.WARNING, f"{moved}, and its baseline alike"
    if own != paired:
        return Outcome.WARNING, "its baseline changed"
    if change.old.throttled != change.new.throttled and (own > 0) == change.new.throttled:
        return Outcome.WARNING, f"{moved}, but the device was throttled in one run"
    if not evidence.confirms(change, own):
        return Outcome.WARNING, f"{moved} at this shape, within the drift"
    return (Outcome.REGRESSION if own > 0 else Outcome.IMPROVEMENT), moved


def _judge_change(change: Change, evidence: Evidence) -> Verdict:
    outcome, reason = _judge_time(change, evidence)
    key, before, after = change.new.key, change.old.get("error"), change.new.get("error")
    if not key or before is None or after is None:
        return outcome, reason
    roundoff = 2.0 ** (-53 if key.precision == "f64" else -24)
    if after <= max(_ERROR_GROWTH * before, roundoff):
        return outcome, reason
    loss = f"lost accuracy: error {units.error(before)} became {units.error(after)}"
    outcome = Outcome.WARNING if key.is_yardstick else Outcome.REGRESSION
    return outcome, f"{loss}; {reason}" if reason else loss


def _judge_absence(old: Row | None, new: Row | None) -> Verdict:
    """For a row that lacks a time in one run or both."""
    if new and not new.fault:
        return (Outcome.IMPROVEMENT, "has a time again") if old else (Outcome.NEW, "")
    lost = old and not old.fault
    newly_errored = new and new.errored and not (old and old.errored)
    outcome = Outcome.REGRESSION if lost or newly_errored else Outcome.WARNING
    return outcome, new.fault if new else "vanished"


def judge_rows(old: dict[str, Row], new: dict[str, Row], threshold: float) -> list[Finding]:
    changes = {
        name: Change(row, new[name])
        for name, row in old.items()
        if name in new and not row.fault and not new[name].fault
    }
    evidence = Evidence(changes.values(), threshold)
    findings = []
    for name in old | new:
        before, after, change = old.get(name), new.get(name), changes.get(name)
        verdict = _judge_change(change, evidence) if change else _judge_absence(before, after)
        findings.append(Finding(name, before, after, change, *verdict))
    return findings
