"""Sorts result files into machines, and each machine's into runs whose rows can be compared."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from .document import Block, Items
from .ladder import Ladder, build_ladders, reading_order
from .results import ResultFile
from .rows import BACKENDS, Row
from .settings import Context, conflicts, devices, settings

_SUITES = ("standard", "large", "scaling", "quick")
_BESIDE_THE_KERNEL = {"suite", "options", "operands", "transfer"}


def _subject(context: Context) -> str:
    if context.get("suite") != "sweep":
        return f"{context.get('suite')} suite"
    return "sweep of " + context.get("shapes", f"seed {context.get('seed')}")


@dataclass
class Run:
    """Files of one suite, with the same settings and no row in common."""

    files: list[ResultFile] = field(default_factory=list)
    settings: Context = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)
    title: str = ""

    @property
    def suite(self) -> str:
        return self.settings.get("suite", "")

    @property
    def is_sweep(self) -> bool:
        return self.suite == "sweep"

    @cached_property
    def ladders(self) -> list[Ladder]:
        return build_ladders(self.rows.values())

    @property
    def foreign_rows(self) -> list[Row]:
        return [row for row in self.rows.values() if not row.key]

    def accepts(self, file: ResultFile) -> bool:
        return (
            bool(self.suite)
            and _subject(self.settings) == _subject(file.context)
            and not conflicts(self.settings, settings(file.context))
            and self.rows.keys().isdisjoint(file.rows)
        )

    def add(self, file: ResultFile) -> None:
        self.files.append(file)
        self.settings |= settings(file.context)
        self.rows |= file.rows


Topic = list[tuple[Run, Ladder]]  # one operation in one precision, in each run that has it


def _same_host(first: Context, second: Context) -> bool:
    """A name is not enough: virtual machines often all have the same one."""
    keys = ("host_name", "num_cpus")
    return "host_name" in first and all(first.get(key) == second.get(key) for key in keys)


@dataclass
class Machine:
    files: list[ResultFile] = field(default_factory=list)
    devices: Context = field(default_factory=dict)
    title: str = ""

    def accepts(self, file: ResultFile) -> bool:
        """Host names change with every container, so a shared folder counts as a shared host."""
        first = self.files[0]
        return not conflicts(self.devices, devices(file.context)) and (
            first.path.parent == file.path.parent or _same_host(first.context, file.context)
        )

    def add(self, file: ResultFile) -> None:
        self.files.append(file)
        self.devices |= devices(file.context)

    @property
    def device_names(self) -> str:
        return "; ".join(dict.fromkeys(self.devices.values()))

    @cached_property
    def runs(self) -> list[Run]:
        runs: list[Run] = []
        for file in self.files:
            run = next((run for run in runs if run.accepts(file)), None)
            if run is None:
                runs.append(run := Run())
            run.add(file)
        for run in runs:
            run.title = _run_title(run, runs)
        return sorted(runs, key=_precedence)

    @cached_property
    def topics(self) -> dict[str, Topic]:
        parts = [(run, ladder) for run in self.runs if not run.is_sweep for ladder in run.ladders]
        topics: dict[str, Topic] = {}
        for run, ladder in sorted(parts, key=lambda part: reading_order(part[1])):
            topics.setdefault(str(ladder), []).append((run, ladder))
        return topics

    @cached_property
    def sweeps(self) -> Topic:
        parts = [(run, ladder) for run in self.runs if run.is_sweep for ladder in run.ladders]
        return sorted(parts, key=lambda part: reading_order(part[1]))

    @cached_property
    def main_ladders(self) -> list[Ladder]:
        """Those whose kernels ran under the first run's settings, for pictures across suites."""
        first = self.runs[0].settings
        runs = (r for r in self.runs if {*conflicts(first, r.settings)} <= _BESIDE_THE_KERNEL)
        return [ladder for run in runs if not run.is_sweep for ladder in run.ladders]

    def description(self) -> list[Block]:
        """Every value that its files hold for each setting."""
        values: dict[str, dict[str, None]] = {}
        for file in self.files:
            context = settings(file.context) | {
                "commit": file.context.get("commit", ""),
                "date": file.context.get("date", "")[:10],
            }
            for key, value in context.items():
                if value:
                    values.setdefault(key, {})[value] = None

        def line(keys: Iterable[str], prefix: str = "") -> str:
            return "; ".join(
                f"{key.removeprefix(prefix).replace('_', ' ')} {' or '.join(values[key])}"
                for key in keys
                if key in values
            )

        keys = sorted(values, key=lambda key: (not key.endswith("_device"), key))
        lines = [
            f"{backend}: {line((key for key in keys if key.startswith(prefix)), prefix)}"
            for backend in BACKENDS
            if (prefix := f"{backend}_") + "device" in values
        ] or [line(("host_name", "num_cpus", "library_build_type"))]
        lines.append(line(key for key in keys if "blas" in key and "warning" not in key))
        lines.append(line(("input", "transfer", "options", "plans", "compiler", "commit", "date")))
        lines += dict.fromkeys(f"Warning: {w}" for f in self.files for w in f.warnings)
        return [Items([text for text in lines if text])]


def _precedence(run: Run) -> tuple[int, bool]:
    """The first run stands for its machine, so the default input comes before the others."""
    return (*_SUITES, run.suite).index(run.suite), run.settings.get("input", "uniform") != "uniform"


def _run_title(run: Run, runs: list[Run]) -> str:
    names = ", ".join(file.path.name for file in run.files)
    if not run.suite:
        return names
    subject = _subject(run.settings)
    topics = set(map(str, run.ladders))
    rivals = [
        other
        for other in runs
        if other is not run
        and _subject(other.settings) == subject
        and topics & set(map(str, other.ladders))
    ]
    differing = dict.fromkeys(
        key for other in rivals for key in conflicts(run.settings, other.settings)
    )
    detail = ", ".join(f"{key} {run.settings[key] or 'none'}" for key in differing) or names
    return f"{subject} ({detail})" if rivals else subject


def group_machines(files: Iterable[ResultFile]) -> list[Machine]:
    machines: list[Machine] = []
    for file in files:
        nearest_first = sorted(machines, key=lambda m: m.files[0].path.parent != file.path.parent)
        machine = next((machine for machine in nearest_first if machine.accepts(file)), None)
        if machine is None:
            machines.append(machine := Machine())
        machine.add(file)
    titles = [_machine_title(machine.devices) for machine in machines]
    for machine, title in zip(machines, titles, strict=True):
        ambiguous = titles.count(title) > 1
        machine.title = f"{title} ({machine.files[0].path.parent.name})" if ambiguous else title
    return machines


def _machine_title(named: Context) -> str:
    # PoCL's device is the CPU over again, under a longer name.
    if named.get("cpu_device", "\0") in named.get("opencl_device", ""):
        named = {key: value for key, value in named.items() if key != "opencl_device"}
    return next((value for key, value in named.items() if key != "num_cpus"), "Unnamed machine")
