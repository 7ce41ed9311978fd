"""A list of GEMMs as a whole: the time of each layer, the total, and what our kernels save."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, TextIO

from . import units
from .document import Block, Heading, Items, Paragraph, Table
from .results import ReportError, ResultFile
from .rows import BACKENDS, TOP_RUNGS, Row
from .spreadsheet import as_text


class Entry(NamedTuple):
    layer: str
    problem: str  # "Gemm.NT/f32/197x768x768", or why it has no rows
    calls: int

    @property
    def precision(self) -> str:
        return self.problem.split("/")[1] if re.fullmatch("Gemm.*/.+/.+", self.problem) else ""

    def __str__(self) -> str:
        return f"{self.layer} {self.problem}".strip()


class Cost(NamedTuple):
    """Of all of an entry's calls, in seconds."""

    entry: Entry
    variant: str
    vendor: float
    ours: float


@dataclass
class Bill:
    """One back end's costs, the vendor's dearest first."""

    backend: str
    device: str
    costs: list[Cost]
    missing: list[Entry]
    precision: str = ""  # if the list ran in several

    @property
    def name(self) -> str:
        return f"{self.backend} {self.precision}".strip()

    @property
    def total(self) -> Cost:
        entry = Entry("total", "", sum(cost.entry.calls for cost in self.costs))
        return Cost(
            entry,
            "",
            sum(cost.vendor for cost in self.costs),
            sum(cost.ours for cost in self.costs),
        )


def _gemm_rows(file: ResultFile) -> dict[tuple[str, str, str], Row]:
    """By problem, back end and variant."""
    rows = {}
    for row in file.rows.values():
        if (key := row.key) and key.operation == "Gemm":
            title = ".".join(filter(None, (key.operation, key.problem.flavour)))
            problem = f"{title}/{key.precision}/{key.problem.shape}"
            rows[problem, key.rung.backend, key.rung.variant] = row
    return rows


def _entries(file: ResultFile, problems: list[str]) -> list[Entry]:
    """A run with no list counts each of its problems once."""
    if "workload" not in file.context:
        return [Entry("", problem, 1) for problem in dict.fromkeys(problems)]
    try:
        lines = (line.split("\t") for line in file.context["workload"].split("\n") if line)
        return [Entry(layer, problem, int(calls)) for layer, problem, calls in lines]
    except ValueError:
        raise ReportError(f'{file.path}: the "workload" in its context is damaged') from None


def _alternatives(file: ResultFile, entries: list[Entry]) -> dict[str, list[Entry]]:
    """With --precision=f32,f64 everything runs in each, and their times must not add up."""
    precisions = dict.fromkeys(entry.precision for entry in entries if entry.precision)
    has_own_types = "workload" in file.context and "workload_precisions" not in file.context
    if has_own_types or len(precisions) < 2:
        return {"": entries}
    return {one: [entry for entry in entries if entry.precision in (one, "")] for one in precisions}


def bills(file: ResultFile) -> list[Bill]:
    """Each problem runs on the top rung that it has, whether or not that is the quickest."""
    rows = _gemm_rows(file)
    lists = _alternatives(file, _entries(file, [problem for problem, _, _ in rows]))
    found = []
    for backend, (precision, entries) in product(BACKENDS, lists.items()):
        bill = Bill(backend, file.context.get(f"{backend}_device", backend), [], [], precision)
        for entry in entries:
            top = next((v for v in TOP_RUNGS if (entry.problem, backend, v) in rows), "")
            row = rows.get((entry.problem, backend, top))
            if row and not row.fault and (vendor := row.get("baseline_s")):
                bill.costs.append(Cost(entry, top, entry.calls * vendor, entry.calls * row.time))
            else:
                bill.missing.append(entry)
        bill.costs.sort(key=lambda cost: -cost.vendor)
        if bill.costs:
            found.append(bill)
    if not found:
        raise ReportError(f"{file.path}: no GEMM row of tuned, split or tensor has a baseline")
    return found


def _signed(seconds: float) -> str:
    return "−" * (seconds < 0) + units.seconds(abs(seconds))


def summary(bill: Bill) -> str:
    total = bill.total
    saved = total.vendor - total.ours
    return (
        f"{total.entry.calls:,} calls take the vendor {units.seconds(total.vendor)}, and our "
        f"kernels {units.seconds(total.ours)}: {units.seconds(abs(saved))} "
        f"({units.percent(abs(saved) / total.vendor)}) {'saved' if saved >= 0 else 'lost'}."
    )


def blocks(bill: Bill) -> Iterator[Block]:
    yield Heading(2, f"{bill.name}: {bill.device}")
    yield Paragraph(summary(bill))
    if bill.missing:
        calls = sum(entry.calls for entry in bill.missing)
        yield Paragraph(f"That leaves out {calls:,} calls with no time here, listed below.")
    header = ["layer", "problem", "rung", "calls", "vendor", "ours", "saved", "speedup", "share"]
    whole = bill.total
    lines = [
        [
            *(cost.entry.layer, cost.entry.problem, cost.variant, f"{cost.entry.calls:,}"),
            *map(_signed, (cost.vendor, cost.ours, cost.vendor - cost.ours)),
            units.speedup(cost.vendor / cost.ours),
            units.percent(cost.vendor / whole.vendor),
        ]
        for cost in (*bill.costs, whole)
    ]
    yield Table(header, lines, range(3, len(header)))
    yield Items([f"No time: {entry}, {entry.calls:,} calls" for entry in bill.missing])


def write_csv(all_bills: list[Bill], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(
        [
            "backend",
            "device",
            "layer",
            "problem",
            "calls",
            "variant",
            "vendor_s",
            "ours_s",
            "saved_s",
        ]
    )
    for bill in all_bills:
        lines: list[tuple[str | float | None, ...]] = [
            (*cost.entry, cost.variant, cost.vendor, cost.ours, cost.vendor - cost.ours)
            for cost in bill.costs
        ]
        for line in (*lines, *((*entry, None, None, None, None) for entry in bill.missing)):
            writer.writerow(map(as_text, (bill.backend, bill.device, *line)))
