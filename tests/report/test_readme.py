"""The `readme` command, and the committed page."""

import pytest

from fixtures import GEMM_MODEL, ROOT, entry, gemm_entries, table_lines, write


@pytest.mark.skipif(not any(ROOT.glob("results/*/*.json")), reason="this checkout has no results")
def test_the_committed_page_is_current(report):
    assert report("readme", ROOT / "results", "--check") == (0, "", "")


def machine_tables(folder):
    return table_lines((folder / "README.md").read_text().partition("The files are in")[2])


def test_a_changed_result_or_a_lost_plot_makes_the_page_stale(report, tmp_path):
    def stale():
        return report("readme", tmp_path, "--check").status == 1

    def measure(seconds):
        write(tmp_path / "box/gemm.standard.json", [entry("Gemm/cpu/tuned/f32/8x8x8", seconds, 2)])

    measure(1)
    assert stale()
    (tmp_path / "plots").mkdir()
    (tmp_path / "plots/of-a-removed-machine.png").touch()
    assert report("readme", tmp_path).status == 0
    assert not stale()
    measure(1.1)
    assert stale()
    measure(1)
    [plot] = (tmp_path / "plots").iterdir()
    plot.unlink()
    assert stale()


def test_the_best_plain_rung_stands_beside_an_emulated_one(report, tmp_path):
    entries = list(gemm_entries([(1024, 1024, 1024)], {"cuda": GEMM_MODEL["cuda"]}))
    write(tmp_path / "box/gemm.standard.json", entries)
    report("readme", tmp_path)
    header, _, line, *_ = machine_tables(tmp_path)
    assert header == ["shape", "cuda cublas", "cuda tuned", "cuda split (emulated)"]
    assert line == ["1024x1024x1024", "50.9 µs", "49.7 µs, 1.02×", "17.3 µs, 2.94×"]


def test_the_best_rung_is_neither_the_widest_nor_a_specialist(report, tmp_path):
    times = {"flat": (9, 9, 9, 9), "tiny": (0.1,), "tuned": (1, 1, 1)}
    entries = [
        entry(f"Transpose/cpu/{variant}/f32/8x{n}", time)
        for variant, series in times.items()
        for n, time in enumerate(series, 1)
    ]
    write(tmp_path / "box/transpose.standard.json", entries)
    report("readme", tmp_path)
    assert machine_tables(tmp_path)[0] == ["shape", "cpu tuned"]


def test_the_default_input_comes_first(report, tmp_path):
    for name, seconds in (("decaying", 3), ("uniform", 1)):
        rows = [entry("Gemm/cpu/tuned/f32/8x8x8", seconds)]
        write(tmp_path / f"box/gemm.standard.{name}.json", rows, input=name)
    report("readme", tmp_path)
    page = (tmp_path / "README.md").read_text()
    assert page.index("#### standard suite (input uniform)") < page.index("(input decaying)")


def test_a_folder_without_results_is_refused(report, tmp_path):
    assert report("readme", tmp_path).status == 2
    assert list(tmp_path.iterdir()) == []


def test_cublas_best_stands_beside_the_best_rung_and_not_in_its_place(report, tmp_path):
    rates = {"cublas": 4e12, "cublas_best": 8e12, "naive": 1e12, "tuned": 6e12}
    model = {"cuda": {variant: (0, rate) for variant, rate in rates.items()}}
    write(tmp_path / "box/gemm.standard.json", list(gemm_entries([(64, 64, 64)], model)))
    assert report("readme", tmp_path).status == 0
    header = machine_tables(tmp_path)[0]
    assert header == ["shape", "cuda cublas", "cuda cublas_best", "cuda tuned"]
