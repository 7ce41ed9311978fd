"""The `table` command."""

import csv
import io
import shutil
import subprocess
import sys

import pytest

from fixtures import ROOT, entry, plain, table_lines, write
from ladder_report import units
from ladder_report.means import describe_problems
from ladder_report.rows import Problem


@pytest.fixture
def table(report, tmp_path):
    def run(entries, *options, **context):
        status, out, err = report("table", write(tmp_path / "r.json", entries, **context), *options)
        assert (status, err) == (0, "")
        return out

    return run


def gemm(backend, variant, n, seconds, baseline=None, precision="f32", **fields):
    name = f"Gemm/{backend}/{variant}/{precision}/{n}x{n}x{n}"
    return entry(name, seconds, baseline, **fields)


def test_a_row_shows_every_figure(table):
    figures = {"flops": 5.2e13, "peak_fraction": 0.81, "error": 2.04e-7, "end_to_end_s": 4e-3}
    out = table([gemm("cpu", "openblas", 8, 2e-3), gemm("cuda", "tuned", 8, 2e-5, 3e-5, **figures)])
    assert [
        *("8x8x8", "cuda", "tuned", "20.0 µs", "52.0 TFLOP/s", "81%", "2.0e-7", "1.50×"),
        *("100×", "4.00 ms", "▼ 0.500×", "1.0%"),
    ] in table_lines(out)


def test_the_mean_is_geometric_and_the_loss_is_named(table):
    out = table([gemm("cuda", "tuned", 8, 1, 8), gemm("cuda", "tuned", 16, 1, 0.5)])
    assert "The means cover 8x8x8, 16x16x16." in out
    assert table_lines(out)[2][3:] == [
        *("2.00×", "1 of 2", "▼ 0.500× at 16x16x16", "8.00× at 8x8x8", "all 2")
    ]


def test_a_mean_over_fewer_shapes_names_them(table):
    runs = {"tuned": (1, 2, 3), "tiled": (1, 2), "naive": (1,)}
    out = table([gemm("cuda", variant, n, 1, 2) for variant, sizes in runs.items() for n in sizes])
    assert [line[-1] for line in table_lines(out)[2:5]] == ["all 3", "all but 3x3x3", "only 1x1x1"]


def test_means_against_the_cpu_library(table):
    entries = [gemm("cpu", "openblas", n, 8) for n in (1, 2)]
    entries += [gemm("cuda", "tuned", 1, 1, end_to_end_s=16)]
    entries += [gemm("cuda", "tuned", 2, 4, end_to_end_s=64)]
    assert ["cuda", "tuned", "4.00×", "▼ 0.250×", "all 2"] in table_lines(table(entries))


def test_precisions_never_meet(table):
    out = table([gemm("cpu", "openblas", 8, 1), gemm("cuda", "tuned", 8, 1, 2, precision="f16")])
    assert "Gemm, f16" in out
    assert "vs CPU" not in out


def test_shape_lists_are_short_but_whole():
    sizes = [1, 2, 3, 4, 5, 6, 7, 16, 32, 48]
    problems = [Problem(flavour, str(n)) for flavour in ("add", "mul") for n in sizes]
    assert describe_problems([*problems, Problem("", "3x4")]) == (
        "add, mul at 1, 2, …, 7, 16, 32, 48; 3x4"
    )


@pytest.mark.parametrize(
    ("kernel", "whole", "sentence"),
    [
        ("-+++", "---+", "from n = 64 by kernel time, from n = 128 with transfers"),
        ("+-++", "----", "from n = 96 by kernel time, never in this range with transfers"),
        ("++++", "-++-", "from n = 32 by kernel time, at only 2 of 4 sizes (the last is n = 96)"),
    ],
)
def test_crossover(table, kernel, whole, sentence):
    time = {"+": 0.5, "-": 2}
    entries = []
    for n, alone, moved in zip((32, 64, 96, 128), kernel, whole, strict=True):
        entries += [gemm("cpu", "openblas", n, 1)]
        entries += [gemm("cuda", "tuned", n, time[alone], end_to_end_s=time[moved])]
    assert f"cuda tuned, n = 32 to 128: faster than the CPU {sentence}" in table(entries[::-1])


def test_a_weak_cpu_baseline_does_not_flatter_the_crossover(table):
    times = {("cpu", "openblas"): 9, ("cpu", "tuned"): 1, ("cuda", "tuned"): 3}
    out = table([gemm(*rung, n, time) for n in (1, 2, 3) for rung, time in times.items()])
    library, fastest = out.split("against the fastest CPU variant")
    assert "from n = 1 by kernel time" in library
    assert "never in this range by kernel time" in fastest


def test_emulation_throttling_errors_and_warnings_are_shown(table):
    wrong = gemm("cuda", "naive", 8, 1e-9, error_occurred=True, error_message="element 3 is off")
    split = gemm("cuda", "split", 8, 1, 4, emulated=1, throttled=1)
    out = table([split, wrong], warning_core="An old core.")
    assert "1.00 s†" in out
    assert "split (emulated)" in out
    assert "errored: element 3 is off" in out
    assert "Warning: An old core." in out
    assert "1.00 ns" not in out


def test_an_ungated_time_is_marked(table):
    rows = [gemm("cuda", "tuned", 8, 1, 4, ungated=1), gemm("cuda", "naive", 8, 2, 4, ungated=0)]
    assert [line[3] for line in table_lines(table(rows))[-2:]] == ["1.00 s‡", "2.00 s"]


@pytest.mark.parametrize(
    ("difference", "compared"),
    [({}, True), ({"input": "normal"}, False), ({"cpu_device": "Other"}, False)],
)
def test_files_are_joined_only_where_settings_agree(report, tmp_path, difference, compared):
    cpu = write(tmp_path / "cpu.json", [gemm("cpu", "openblas", 8, 1)], **difference)
    gpu = write(tmp_path / "gpu.json", [gemm("cuda", "tuned", 8, 1, 2)])
    assert ("vs CPU" in report("table", cpu, gpu).out) == compared


def test_the_same_row_in_two_files_is_shown_twice(report, tmp_path):
    files = [write(tmp_path / f"{t}.json", [gemm("cpu", "tuned", 8, t)]) for t in (3, 7)]
    out = report("table", *files).out
    assert all(text in out for text in ("3.00 s", "7.00 s", "(3.json)", "(7.json)"))


def test_one_file_under_two_names_counts_once(report, tmp_path):
    file = write(tmp_path / "a.json", [gemm("cpu", "tuned", 8, 3)])
    (link := tmp_path / "b.json").symlink_to(file)
    assert report("table", file, link).out == report("table", file).out


def test_filter(table, report, tmp_path):
    out = table([gemm("cuda", "tuned", n, 1, 2) for n in (8, 16)], "--filter", "16x")
    assert "The means cover 16x16x16." in out
    assert report("table", tmp_path / "r.json", "--filter", "absent").status == 2
    assert report("table", tmp_path / "r.json", "--filter", "(").status == 2


def test_names_stay_text(table):
    out = table([plain("<script>a|b $x$ *c* [d](e) _f_ g_h\nnext \ud800", 10)])
    assert table_lines(out)[2] == [
        r"&lt;script&gt;a\|b \$x\$ \*c\* \[d\](e) \_f\_ g_h next",
        "10.0 ns",
        "10.0 ns",
    ]


def test_csv_holds_unrounded_numbers_and_no_formula(table):
    entries = [gemm("cpu", "openblas", 8, 1), gemm("cuda", "tuned", 8, 0.125, 0.5, label='a,"b"')]
    out = table([*entries, plain("=1+1", 1)], "--format", "csv")
    _, tuned, foreign = csv.DictReader(io.StringIO(out))
    expected = {"median_s": "0.125", "speedup": "4.0", "speedup_over_cpu": "8.0", "error": ""}
    assert tuned.items() >= (expected | {"shape": "8x8x8", "label": 'a,"b"'}).items()
    assert foreign["name"] == "'=1+1"


@pytest.mark.parametrize(
    ("value", "text"),
    [(999.4e-6, "999 µs"), (999.6e-6, "1.00 ms"), (99.96e-9, "100 ns"), (4000, "4,000 s")],
)
def test_rounding_carries_into_the_unit(value, text):
    assert units.seconds(value) == text


def test_table_and_compare_need_only_the_standard_library(tmp_path):
    path = write(tmp_path / "r.json", [gemm("cpu", "tuned", 8, 1e-6)])
    tools = shutil.copytree(ROOT / "tools", tmp_path / "tools")

    def bare(*words):
        command = [sys.executable, "-S", tools / "report.py", *words]
        return subprocess.run(
            command,
            env={"PYTHONIOENCODING": "ascii"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    assert "1.00 µs" in bare("table", path).stdout
    assert "Passed" in bare("compare", path, path).stdout
    refusal = bare("plot", path, "--out", tmp_path)
    assert refusal.returncode == 2
    assert "install python3-matplotlib" in refusal.stderr
