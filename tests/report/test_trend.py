"""The `trend` command."""

import math

import pytest

from fixtures import commit_all, entry, git, write
from ladder_report.history import read_history
from ladder_report.plots.chart import render
from ladder_report.plots.palette import nth_style
from ladder_report.plots.trend import trend_charts


def rows(speedup):
    kept = [entry(f"Gemm/cpu/tuned/f32/8x8x{k}", 1, 2) for k in range(1, 30)]
    return [entry("Gemm/cpu/tuned/f32/9x9x9", 1, speedup), *kept]


@pytest.fixture
def history(tmp_path):
    """A file that improves, is renamed, loses a speedup, is damaged and changes device."""
    git(tmp_path, "init")
    first = write(tmp_path / "old name" / "gemm.json", rows(0.5))
    commit_all(tmp_path)
    write(first, rows(1.5))
    commit_all(tmp_path)
    path = first.parent.rename(tmp_path / "näme") / first.name
    commit_all(tmp_path)
    write(path, rows(None))
    commit_all(tmp_path)
    path.write_text(path.read_text()[:-9])
    commit_all(tmp_path)
    write(path, rows(4), cpu_device="Another")
    commit_all(tmp_path)
    return path


def test_the_line_follows_the_commits_through_a_rename(history):
    versions, unreadable = read_history(history, None)
    assert ["cut off" in reason for reason in unreadable] == [True]
    chart = next(trend_charts(versions, [], {"tuned": nth_style(0)}))
    line = render(chart).axes[0].lines[0]
    assert list(line.get_ydata()) == pytest.approx([0.5, 1.5, 1.5, math.nan, 4], nan_ok=True)


def test_the_page_says_what_changed(report, history, tmp_path):
    out = tmp_path / "out"
    status, _, err = report("trend", history, "--filter", "9x9x9", "--out", out)
    assert status == 0
    assert "Left out" in err
    assert (out / "index.html").read_text().count("<td>cpu_device</td>") == 1
    assert len(list(out.glob("*.png"))) == 1


def test_a_file_with_no_history(report, history, tmp_path):
    status, _, err = report("trend", write(tmp_path / "new.json", rows(1)), "--out", tmp_path)
    assert status == 2
    assert "never been committed" in err
