import csv
import io

import pytest

from fixtures import entry, write

LAYERS = (
    "up\tGemm.NT/f32/8x9x10\t100\n=down|\tGemm.NT/f32/8x9x10\t20\nhead\tGemm/f16/2x3x4x5\t3\n"
    "gate\tno kernel for f8\t7\n"
)


@pytest.fixture
def result(tmp_path):
    rows = [
        entry("Gemm.NT/cuda/cublas/f32/8x9x10", 9e-3),
        entry("Gemm.NT/cuda/tuned/f32/8x9x10", 0.5e-3, 4e-3),
        entry("Gemm.NT/cuda/split/f32/8x9x10", 1e-3, 4e-3),
        entry("Gemm/cuda/tensor/f16/2x3x4x5", 3e-3, 2e-3),
        entry("Gemm.NT/cpu/tuned/f32/8x9x10", 5e-3, 4e-3),
    ]
    return write(tmp_path / "model.json", rows, workload=LAYERS)


def test_it_adds_up_the_top_rung_and_says_what_is_missing(report, result):
    status, out, _ = report("workload", result)
    assert status == 0
    assert "123 calls take the vendor 486 ms, and our kernels 129 ms: 357 ms (73%) saved." in out
    assert "120 calls take the vendor 480 ms, and our kernels 600 ms: 120 ms (25%) lost." in out
    assert "leaves out 7 calls" in out
    assert "leaves out 10 calls" in out
    assert "=down\\|" in out


def test_the_csv_has_every_layer_as_text(report, result):
    lines = list(csv.DictReader(io.StringIO(report("workload", result, "--format=csv").out)))
    on_cuda = [line for line in lines if line["backend"] == "cuda"]
    assert [line["layer"] for line in on_cuda] == ["up", "'=down|", "head", "gate"]
    assert float(on_cuda[2]["saved_s"]) == pytest.approx(-3e-3)
    assert on_cuda[3]["ours_s"] == ""


def test_each_back_end_gets_a_picture(report, result, tmp_path):
    assert report("workload", result, "--out", tmp_path / "pictures").status == 0
    names = sorted(path.name for path in (tmp_path / "pictures").iterdir())
    assert names == ["workload-cpu.png", "workload-cuda.png"]


def test_a_list_that_ran_in_two_precisions_has_two_totals(report, tmp_path):
    rows = [entry("Gemm/cpu/tuned/f32/8x8x8", 1, 2), entry("Gemm/cpu/tuned/f64/8x8x8", 3, 4)]
    layers = "up\tGemm/f32/8x8x8\t5\nup\tGemm/f64/8x8x8\t5\n"
    path = write(tmp_path / "two.json", rows, workload=layers, workload_precisions="2")
    out = report("workload", path, "--out", tmp_path / "pictures").out
    assert "5 calls take the vendor 10.0 s" in out.partition("cpu f64")[0]
    assert "5 calls take the vendor 20.0 s" in out.partition("cpu f64")[2]
    assert len(list((tmp_path / "pictures").iterdir())) == 2
    mixed = write(tmp_path / "mixed.json", rows, workload=layers)
    assert "10 calls take the vendor 30.0 s" in report("workload", mixed).out


def test_a_run_that_ended_early_says_so(report, tmp_path):
    path = write(tmp_path / "cut.json", [entry("Gemm/cpu/tuned/f32/8x8x8", 1, 2)], rows="3")
    assert "ended 2 row(s) early" in report("workload", path).err
    assert "ended 2 row(s) early" in report("table", path).out


def test_a_run_with_no_list_counts_each_problem_once(report, tmp_path):
    path = write(tmp_path / "plain.json", [entry("Gemm/cpu/tuned/f32/8x8x8", 1e-3, 2e-3)])
    assert "take the vendor 2.00 ms" in report("workload", path).out


@pytest.mark.parametrize(
    ("name", "context", "cause"),
    [("naive", {}, "no GEMM row"), ("tuned", {"workload": "a\tb"}, "damaged")],
)
def test_a_file_that_cannot_answer_is_refused(report, tmp_path, name, context, cause):
    rows = [entry(f"Gemm/cpu/{name}/f32/8x8x8", 1e-3, 2e-3)]
    status, _, err = report("workload", write(tmp_path / "bad.json", rows, **context))
    assert status == 2
    assert cause in err
