"""Reads Google Benchmark JSON, this project's or another's, into rows."""

import json
import re
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .entries import Entry, group_entries
from .rows import Row, parse_name
from .settings import warnings

_FORMAT = "1"
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# Strings are matched too, so that the words are left alone inside them.
_BARE_WORD = re.compile(r'("(?:[^"\\]|\\.)*"?)|[-+]?\b(?:nan(?:\(\w*\))?|inf(?:inity)?)', re.I)
_QUARTILE_RANGE_IN_SIGMAS = 1.349
_MAY_BE_ZERO = {"error", "noise"}


class ReportError(Exception):
    """A request that cannot be met, in words for the user."""


@dataclass
class ResultFile:
    path: Path
    context: dict[str, str]
    rows: dict[str, Row]
    unwritten: int = 0  # rows that its run selected and never reached

    @property
    def warnings(self) -> list[str]:
        early = [f"the run ended {self.unwritten:,} row(s) early"] if self.unwritten else []
        return early + warnings(self.context)


def load(path: Path, pattern: re.Pattern[str] | None = None) -> ResultFile:
    return parse(path, path.read_bytes(), pattern)


def parse(path: Path, content: bytes, pattern: re.Pattern[str] | None = None) -> ResultFile:
    """The file's rows whose names match the pattern."""
    document = _decode(path, content)
    entries = document.get("benchmarks") if isinstance(document, dict) else None
    if not isinstance(entries, list):
        raise ReportError(f'{path}: not Google Benchmark output: it has no "benchmarks" list')
    if not entries:
        raise ReportError(f'{path}: its "benchmarks" list is empty')
    try:
        context = _read_context(document.get("context"))
        rows = _read_rows(entries)
    except ReportError as error:
        raise ReportError(f"{path}: {error}") from None
    selected = context.get("rows", "") if "result_format" in context else ""
    unwritten = max(int(selected) - len(rows), 0) if re.fullmatch("[0-9]{1,18}", selected) else 0
    if pattern:
        rows = {name: row for name, row in rows.items() if pattern.search(name)}
    return ResultFile(path, context, rows, unwritten)


def _lenient_json(content: bytes) -> Any:
    """Some versions of the library write `nan` and `inf` as C prints them, which is not JSON."""
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        return json.loads(_BARE_WORD.sub(lambda match: match[1] or "null", error.doc))


def _decode(path: Path, content: bytes) -> Any:
    try:
        return _lenient_json(content)
    except json.JSONDecodeError as error:
        text = error.doc.strip()
        if not text:
            cause = "the file is empty"
        elif not text.startswith("{"):
            cause = "not JSON; write results with --benchmark_out=FILE --benchmark_out_format=json"
        elif text.count("{") > text.count("}"):
            cause = f"the JSON is cut off (truncated) at line {error.lineno}"
        else:
            cause = f"invalid JSON: {error}"
        raise ReportError(f"{path}: {cause}") from None
    except (ValueError, RecursionError) as error:
        raise ReportError(f"{path}: invalid JSON: {error}") from None


def _read_context(context: object) -> dict[str, str]:
    items = context.items() if isinstance(context, dict) else ()
    flat = {key: str(value) for key, value in items if not isinstance(value, list | dict)}
    if flat.get("result_format", _FORMAT) != _FORMAT:
        raise ReportError(f"result format {flat['result_format']}; this script reads {_FORMAT}")
    return flat


def _read_rows(entries: list[Any]) -> dict[str, Row]:
    for index, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
            raise ReportError(f'entry {index} of "benchmarks" has no name')
    rows: dict[str, Row] = {}
    namesakes: dict[str, list[Row]] = defaultdict(list)
    for benchmark in group_entries(entries):
        name = benchmark.name
        number = len(namesakes[name]) + 1
        while name in rows:
            name, number = f"{benchmark.name} #{number}", number + 1
        if benchmark.repetitions:
            row: Row | None = _fold(name, benchmark.repetitions)
        else:
            row = _from_aggregates(name, benchmark.aggregates)
        if row:
            rows[name] = row
            namesakes[benchmark.name].append(row)
    for group in namesakes.values():
        for row in group:
            row.namesakes = len(group)
    if not rows:
        raise ReportError("it holds only aggregates, with no mean or median time among them")
    if all(row.fault == "has no time" for row in rows.values()):
        raise ReportError("no row has a time (real_time)")
    return rows


def _counters(entry: Entry) -> dict[str, float]:
    """The usable numbers, times in seconds. NaN and Infinity are missing values."""
    counters = {
        key: value
        for key, value in entry.items()
        if type(value) in (int, float)
        and (0 < value <= sys.float_info.max or (value == 0 and key in _MAY_BE_ZERO))
    }
    unit = str(entry.get("time_unit", "ns"))
    if unit not in _SECONDS:
        raise ReportError(f"{entry['name']} has the unknown time_unit {unit!r}")
    for key in ("real_time", "cpu_time"):
        if key in counters:
            counters[key] *= _SECONDS[unit]
    if "real_time" in counters:
        counters.setdefault("median_s", counters["real_time"])
    if "baseline_s" in counters and "median_s" in counters:
        counters["speedup"] = counters["baseline_s"] / counters["median_s"]
    return counters


def _fold(name: str, repetitions: list[Entry]) -> Row:
    row = Row(name, parse_name(name), label=str(repetitions[-1].get("label") or ""))
    timed = []
    skip = ""
    for entry in repetitions:
        if entry.get("error_occurred"):
            row.fault = f"errored: {entry.get('error_message', 'no message')}"
            return row
        if entry.get("skipped"):
            skip = f"was skipped: {entry.get('skip_message', 'no message')}"
        elif "median_s" in (counters := _counters(entry)):
            timed.append(counters)
    if timed:
        row.counters = timed[0] if len(timed) == 1 else _medians(timed)
    else:
        row.fault = skip or "has no time"
    return row


def _medians(repetitions: list[dict[str, float]]) -> dict[str, float]:
    values = defaultdict(list)
    for counters in repetitions:
        for key, value in counters.items():
            values[key].append(value)
    medians = {key: statistics.median(group) for key, group in values.items()}
    low, middle, high = statistics.quantiles(values["median_s"], method="inclusive")
    medians["noise"] = max(medians.get("noise", 0), (high - low) / middle)
    return medians


def _from_aggregates(name: str, aggregates: dict[str, Entry]) -> Row | None:
    centre = aggregates.get("median") or aggregates.get("mean")
    if not centre:
        return None
    row = _fold(name, [centre])
    deviation = _counters(aggregates.get("stddev", {})).get("median_s")
    if deviation and not row.fault:
        spread = _QUARTILE_RANGE_IN_SIGMAS * deviation / row.time
        row.counters["noise"] = max(row.counters.get("noise", 0), spread)
    return row
