"""The command line. Commands that draw import matplotlib only once they are chosen."""

import argparse
import io
import math
import re
import signal
import sys
from pathlib import Path

from . import workload
from .compare import compare
from .document import Paragraph, markdown, one_line
from .machines import Machine, group_machines
from .ratings import audit
from .results import ReportError, load
from .spreadsheet import write_csv
from .tables import report


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"not a regular expression: {error}") from None


def _percentage(text: str) -> float:
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage, such as 10 or 2.5%")
    if 0 < value < 1 and not text.endswith("%"):
        raise argparse.ArgumentTypeError(f"{text} is ambiguous: write {text}% or {100 * value:g}%")
    return value / 100


def _distinct(paths: list[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


def _machines(arguments: argparse.Namespace) -> list[Machine]:
    files = [load(path, arguments.filter) for path in _distinct(arguments.files)]
    if not any(file.rows for file in files):
        raise ReportError(f"no row matches {arguments.filter.pattern}")
    return group_machines(file for file in files if file.rows)


def _table(arguments: argparse.Namespace) -> int:
    machines = _machines(arguments)
    if arguments.format == "csv":
        write_csv(machines, sys.stdout)
    else:
        sys.stdout.write(markdown(report(machines)))
    return 0


def _plot(arguments: argparse.Namespace) -> int:
    machines = _machines(arguments)
    from .site import write_site

    print(write_site(machines, arguments.out))
    return 0


def _workload(arguments: argparse.Namespace) -> int:
    file = load(arguments.file, arguments.filter)
    bills = workload.bills(file)
    for warning in file.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if arguments.out:
        from .plots.chart import Gallery
        from .plots.workload import workload_chart

        gallery = Gallery()
        for bill in bills:
            gallery.add("workload", workload_chart(bill))
        gallery.draw(arguments.out)
    if arguments.format == "csv":
        workload.write_csv(bills, sys.stdout)
    else:
        sys.stdout.write(markdown(block for bill in bills for block in workload.blocks(bill)))
    return 0


def _compare(arguments: argparse.Namespace) -> int:
    old, new = (load(path, arguments.filter) for path in (arguments.old, arguments.new))
    comparison = compare(old, new, arguments.threshold)
    sys.stdout.write(markdown(comparison.blocks))
    return comparison.status


def _audit(arguments: argparse.Namespace) -> int:
    result = audit(map(load, _distinct(arguments.files)))
    nothing = Paragraph("No row ran on a cold cache and a device whose rating is known.")
    sys.stdout.write(markdown(result.blocks() or [nothing]))
    return 1 if result.excesses else 0


def _trend(arguments: argparse.Namespace) -> int:
    from .trend import write_trend

    print(write_trend(arguments.file, arguments.filter, arguments.out))
    return 0


def _readme(arguments: argparse.Namespace) -> int:
    from .readme import is_current, write_readme

    if not arguments.check:
        print(write_readme(arguments.folder))
    elif not is_current(arguments.folder):
        print(f"{arguments.folder}/README.md is stale: run tools/report.py readme", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Tables, plots and regression checks from Google Benchmark JSON.",
        epilog="Exit status: 0 all well; 1 a regression, an impossible row or a stale README; "
        "2 a bad request, or a comparison with no verdict.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    table = commands.add_parser("table", help="means, crossovers and every row")
    table.set_defaults(run=_table)

    plot = commands.add_parser("plot", help="plots and tables, gathered in index.html")
    plot.set_defaults(run=_plot)

    whole = commands.add_parser("workload", help="a list of GEMMs: time by layer, and time saved")
    whole.add_argument("file", type=Path, metavar="RESULT.json")
    whole.add_argument("--out", type=Path, metavar="DIR", help="also draw it, into this folder")
    whole.set_defaults(run=_workload)

    gate = commands.add_parser("compare", help="fail if the new run is a regression")
    gate.add_argument("old", type=Path, metavar="OLD.json")
    gate.add_argument("new", type=Path, metavar="NEW.json")
    gate.add_argument(
        "--threshold",
        type=_percentage,
        default="10",
        metavar="PERCENT",
        help="the slowdown to tolerate beyond a row's noise (default: 10)",
    )
    gate.set_defaults(run=_compare)

    rated = commands.add_parser("audit", help="fail if a row is faster than its device is rated")
    rated.set_defaults(run=_audit)

    trend = commands.add_parser("trend", help="plot speedups over a result file's git history")
    trend.add_argument("file", type=Path, metavar="RESULT.json")
    trend.set_defaults(run=_trend)

    readme = commands.add_parser("readme", help="regenerate results/README.md and its plots")
    readme.add_argument("folder", type=Path, nargs="?", default="results", help="default: results")
    readme.add_argument("--check", action="store_true", help="write nothing; fail if it is stale")
    readme.set_defaults(run=_readme)

    for command in (table, whole):
        command.add_argument("--format", choices=("markdown", "csv"), default="markdown")
    for command in (table, plot, rated):
        command.add_argument("files", type=Path, nargs="+", metavar="RESULT.json")
    for command in (plot, trend):
        command.add_argument("--out", type=Path, required=True, metavar="DIR")
    for command in (table, plot, whole, gate, trend):
        command.add_argument(
            "--filter", type=_pattern, metavar="REGEX", help="only the rows whose names match"
        )
    return parser


def main(words: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    parser = _parser()
    arguments = parser.parse_args(words)
    try:
        return int(arguments.run(arguments))
    except ReportError as error:
        cause = str(error)
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ModuleNotFoundError as error:
        cause = f"plots need {error.name}: install python3-matplotlib, or pip install matplotlib"
    print(f"{parser.prog}: {one_line(cause)}", file=sys.stderr)
    return 2
