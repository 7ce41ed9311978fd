"""The `trend` command's report."""

import re
import sys
from pathlib import Path

from .document import Block, Items, Table, one_line
from .history import read_history
from .ladder import build_ladders
from .page import page
from .plots.chart import Gallery
from .plots.palette import assign_styles
from .plots.trend import trend_charts
from .results import ReportError
from .settings import conflicts, settings


def write_trend(path: Path, pattern: re.Pattern[str] | None, folder: Path) -> Path:
    versions, unreadable = read_history(path, pattern)
    notes = [f"Left out {reason}" for reason in unreadable]
    for note in notes:
        print(one_line(note), file=sys.stderr)
    contexts = [settings(version.file.context) for version in versions]
    changes = list(map(conflicts, contexts[:1] + contexts, contexts))
    breaks = [index for index, keys in enumerate(changes) if keys]
    styles = assign_styles(
        ladder for version in versions for ladder in build_ladders(version.file.rows.values())
    )
    gallery = Gallery()
    images = [gallery.add("trend", chart) for chart in trend_charts(versions, breaks, styles)]
    if not images:
        raise ReportError(f"{path}: no committed version has a selected row with a speedup")
    lines = [[v.commit, v.date, ", ".join(keys)] for v, keys in zip(versions, changes, strict=True)]
    commits = Table(["commit", "date", "settings that changed"], lines, range(0))
    blocks: list[Block] = [Items(notes), *images, commits]
    gallery.draw(folder)
    index = folder / "index.html"
    index.write_text(page(f"Speedups in {path}", blocks), encoding="utf-8")
    return index
