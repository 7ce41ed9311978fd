"""A check on the instrument: no row on a cold cache can be faster than its device is rated."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from . import units
from .document import Block, Items, Paragraph
from .results import ResultFile
from .rows import Key, Row

# Below this, the part of the output that is still in the cache when the clock stops is too large.
_LEAST_BYTES = 256 << 20


@dataclass(frozen=True)
class Rating:
    bytes_per_second: float
    flops: dict[str, float]  # dense, on the fastest units that have the precision


# From the makers' data sheets, by the name that the driver gives.
RATINGS = {
    "NVIDIA H100 80GB HBM3": Rating(
        3.352e12,
        {"f32": 66.9e12, "f64": 66.9e12, "tf32": 494.7e12, "f16": 989.4e12, "bf16": 989.4e12},
    ),
}


def _limits(row: Row, key: Key, rating: Rating) -> dict[str, float]:
    # Three products of FP16, or fourteen of INT8 at twice its rate.
    emulated = rating.flops["f16"] / (7 if key.precision == "f64" else 3)
    limits = {"flops": emulated if row.emulated else rating.flops[key.precision]}
    if round((row.get("bytes_per_second") or 0) * row.time) >= _LEAST_BYTES:
        limits["bytes_per_second"] = rating.bytes_per_second
    return limits


@dataclass
class Audit:
    rows: int = 0  # that are cold, on a rated device
    excesses: list[str] = field(default_factory=list)

    def add(self, row: Row, limits: dict[str, float]) -> None:
        self.rows += 1
        for counter, limit in limits.items():
            if (rate := row.get(counter) or 0) > limit:
                found, rated = (units.quantity(v, units.RATE_UNITS[counter]) for v in (rate, limit))
                self.excesses.append(f"{row.name}: {found}, against {rated}")

    def blocks(self) -> list[Block]:
        if self.excesses:
            return [Paragraph("Rows faster than their device is rated:"), Items(self.excesses)]
        verdict = (
            f"None of the {self.rows:,} rows on a cold cache exceeds its device's rated arithmetic "
            "peak or, from 256 MiB up, its rated bandwidth."
        )
        return [Paragraph(verdict)] if self.rows else []


def audit(files: Iterable[ResultFile]) -> Audit:
    result = Audit()
    for file in files:
        for row in file.rows.values():
            if not row.key or row.fault:
                continue
            backend = row.key.rung.backend
            rating = RATINGS.get(file.context.get(f"{backend}_device", ""))
            is_cold = file.context.get(f"{backend}_cache") == "cold"
            if rating and is_cold and row.key.precision in rating.flops:
                result.add(row, _limits(row, row.key, rating))
    return result
