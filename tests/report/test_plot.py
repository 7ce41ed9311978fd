"""The `plot` command: what its pictures hold, and the page that gathers them."""

import itertools
import json
import math
import re

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from fixtures import entry, plain, write, write_machine
from ladder_report.machines import group_machines
from ladder_report.plots.chart import render
from ladder_report.results import load
from ladder_report.site import plan_site

HOSTILE = r"_<script>|$\broken$"


def figures_of(paths):
    _, gallery = plan_site(group_machines(map(load, paths)))
    return {chart.name: render(chart) for chart in gallery.charts.values()}


@pytest.fixture(scope="module")
def figures(tmp_path_factory):
    return figures_of(write_machine(tmp_path_factory.mktemp("machine")))


def visible_texts(figure):
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        texts += [axes.title, *axes.texts]
        for index, axis in enumerate((axes.xaxis, axes.yaxis)):
            low, high = sorted(axis.get_view_interval())
            ticks = axis.get_ticklabels()
            texts += [axis.label, *(t for t in ticks if low <= t.get_position()[index] <= high)]
    return [text for text in texts if text.get_text()]


def collisions(figure):
    """Texts that touch each other or leave the picture."""
    FigureCanvasAgg(figure).draw()
    boxes = [(text.get_text(), text.get_window_extent()) for text in visible_texts(figure)]
    frame = figure.bbox.padded(1)
    outside = [name for name, box in boxes if frame.count_contains(box.corners()) < 4]
    pairs = itertools.combinations(boxes, 2)
    return outside + [(a, b) for (a, first), (b, second) in pairs if first.overlaps(second)]


def test_every_kind_of_picture_is_drawn_with_nothing_overlapping(figures):
    assert {name: collisions(figure) for name, figure in figures.items()} == {
        "roofline f32": [],
        "gemm error": [],
        "Gemm, f32 scaling": [],
        "Gemm, f32, standard suite ladder": [],
        "Gemm, f32, standard suite transfers": [],
    }


def test_a_variant_keeps_its_own_colour(figures):
    colours = {}
    for figure in figures.values():
        [legend] = figure.legends
        for text, line in zip(legend.get_texts(), legend.get_lines(), strict=False):
            colours.setdefault(text.get_text().strip().removeprefix("Gemm "), set()).add(
                line.get_color()
            )
    ladder = [colours[name] for name in ("cublas", "naive", "tiled", "tuned", "split (emulated)")]
    assert [len(used) for used in ladder] == [1] * 5
    assert len(set.union(*ladder)) == 5


def test_scaling_curves_hold_the_measured_times(figures):
    cublas = figures["Gemm, f32 scaling"].axes[0].lines[0]
    sizes = list(range(32, 1249, 32))
    assert list(cublas.get_xdata()) == sizes
    assert list(cublas.get_ydata()) == pytest.approx([8e-6 + 2 * n**3 / 50e12 for n in sizes])


def test_each_expression_gets_its_own_scaling_curves(tmp_path):
    def run(text, seconds):
        entries = [entry(f"Expression.custom/cpu/tuned/f32/{n}", n * seconds, 2) for n in (8, 16)]
        return write(tmp_path / f"{text}.json", entries, suite="scaling", options=f"--expr={text}")

    figures = figures_of([run("a+b", 1), run("a-b", 3)])
    for text, times in (("a+b", [8, 16]), ("a-b", [24, 48])):
        (figure,) = (one for name, one in figures.items() if text in name)
        assert list(figure.axes[0].lines[0].get_ydata()) == pytest.approx(times)


def test_transfers_are_stacked_round_the_kernel(figures):
    upload, kernel, download = figures["Gemm, f32, standard suite transfers"].axes[0].patches[:3]
    assert upload.get_width() == pytest.approx(1e-5 + 8 * 256**2 / 6e9)
    assert kernel.get_x() == pytest.approx(upload.get_width())
    assert download.get_x() == pytest.approx(kernel.get_x() + 8e-6 + 2 * 256**3 / 50e12)


def test_the_roof_is_the_largest_copy_and_a_third_of_the_tensor_peak(figures):
    title = figures["roofline f32"].axes[0].get_title()
    assert title == "cuda, 3.00 TB/s\n60.0 TFLOP/s and 250 TFLOP/s"


def test_names_stay_text_in_the_pictures(tmp_path):
    entries = [entry(f"Gemm/cpu/{HOSTILE}/f32/{n}x{n}x{n}", n, 2) for n in (8, 16)]
    entries += [plain(HOSTILE, 5), plain(f"{HOSTILE}/8", 5), plain(f"{HOSTILE}/16", 9)]
    figures = figures_of([write(tmp_path / "r.json", entries)])
    assert len(figures) == 4
    for figure in figures.values():
        assert collisions(figure) == []
        assert any(HOSTILE in text.get_text() for text in visible_texts(figure))


def test_the_page_works_offline_and_keeps_machines_apart(report, tmp_path):
    entries = [entry(f"Gemm/cpu/{HOSTILE}/f32/8x8x8", 1, 2, flops=math.nan)]
    files = [
        write(tmp_path / f"{index}.json", entries, cuda_device=device)
        for index, device in enumerate(("../<script>", "..|<script>"))
    ]
    out = tmp_path / "new" / "folder"
    assert report("plot", *files, "--out", out).status == 0
    page = (out / "index.html").read_text()
    assert "<script" not in page
    assert page.count("<h2") == 2
    assert "&lt;script&gt;|$" in page
    links = [link for link in re.findall(r'(?:src|href)="([^"]*)"', page) if link[0] != "#"]
    assert set(links) == {path.name for path in out.glob("*.png")}
    assert len(set(links)) == 2
    assert "8x8x8" in (out / "tables.md").read_text()


@pytest.mark.parametrize(("cores", "order"), [(2, "cpu both gpu"), (16, "cpu gpu both")])
def test_a_gpu_only_file_stays_with_its_own_folder_when_hosts_share_a_name(tmp_path, cores, order):
    def file(name, folder, **context):
        path = tmp_path / folder / f"{name}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"context": {"host_name": "vm", **context}, "benchmarks": rows}))
        return load(path)

    rows = [entry("Gemm/cuda/tuned/f32/8x8x8", 1, 2)]
    files = {
        "cpu": file("cpu", "small", num_cpus=2, cpu_device="Small"),
        "both": file("both", "large", num_cpus=cores, cpu_device="Large", cuda_device="GPU"),
        "gpu": file("gpu", "large", num_cpus=cores, cuda_device="GPU"),
    }
    machines = group_machines(files[name] for name in order.split())
    assert [len(machine.files) for machine in machines] == [1, 2]


def test_a_run_of_errors_alone_still_gets_a_page(report, tmp_path):
    entries = [entry(f"Gemm/cpu/naive/f32/{n}x{n}x{n}", 1, error_occurred=True) for n in (8, 9)]
    assert report("plot", write(tmp_path / "r.json", entries), "--out", tmp_path).status == 0
    assert "Rows without a time" in (tmp_path / "index.html").read_text()


def test_an_unwritable_folder(report, tmp_path):
    path = write(tmp_path / "r.json", [plain("a", 1)])
    status, _, err = report("plot", path, "--out", path / "out")
    assert status == 2
    assert "Not a directory" in err
