"""The `compare` command."""

import json
import math

import pytest

from fixtures import entry, plain, sections, table_lines

TUNED = "Gemm/cpu/tuned/f32/8x8x8"
STEADY = plain("steady", 5)


def test_units_are_converted(compare):
    status, out, _ = compare([plain("a", 1000, "ns")], [plain("a", 2, "us")])
    assert status == 1
    assert ["a", "1.00 µs", "2.00 µs", "+100.0%", "2.00× slower"] in table_lines(out)


@pytest.mark.parametrize(
    ("time", "options", "status"),
    [
        (110, [], 0),
        (111, [], 1),
        (111, ["--threshold", "20"], 0),
        (103, ["--threshold=2.5%"], 1),
        (100, ["--threshold=0.1"], 2),
        (100, ["--threshold=-5"], 2),
        (100, ["--threshold=nan"], 2),
    ],
)
def test_threshold(compare, time, options, status):
    assert compare([plain("a", 100)], [plain("a", time)], *options).status == status


@pytest.mark.parametrize(
    ("time", "baseline", "section"),
    [
        (1.3, 2.0, "Regressions"),
        (2.6, 3.0, "Regressions"),
        (1.3, 2.6, "Warnings"),
        (1.0, 1.0, "Warnings"),
        (1.0, 4.0, "Warnings"),
        (0.5, 1.0, "Warnings"),
        (0.7, 2.0, "Improvements"),
        (1.05, 2.0, None),
    ],
)
def test_a_row_is_judged_beside_its_baseline(compare, time, baseline, section):
    status, out, _ = compare([entry(TUNED, 1, 2)], [entry(TUNED, time, baseline)])
    assert sections(out) == ({section: [TUNED]} if section else {})
    assert status == (section == "Regressions")


@pytest.mark.parametrize(("time", "status"), [(1.15, 0), (3, 1)])
def test_noise_widens_the_threshold(compare, time, status):
    old, new = (entry(TUNED, seconds, 2, noise=0.3) for seconds in (1, time))
    assert compare([old], [new]).status == status


def drifting_runs(slowdowns, drift, seconds=1, backend="cpu"):
    """Unchanged kernels whose baselines scatter, and one kernel with a slowdown for each shape."""
    old, new = [], []
    for index in range(20):
        name = f"Transpose/{backend}/rung{index}/f32/8x8"
        factor = (1 + drift) ** (index % 3 - 1)
        old.append(entry(name, 1, 2))
        new.append(entry(name, factor, 2 * factor))
    for k, slowdown in enumerate(slowdowns, 1):
        old.append(entry(f"Gemm/{backend}/tuned/f32/8x8x{k}", seconds, 2))
        new.append(entry(f"Gemm/{backend}/tuned/f32/8x8x{k}", slowdown * seconds, 2))
    return old, new


@pytest.mark.parametrize(
    ("slowdowns", "drift", "regressions"),
    [
        ((1.3, 1), 0.01, 1),
        ((1.3, 1), 0.2, 0),
        ((1.3,), 0.2, 0),
        ((1.3, 1.3, 1, 1, 1), 0.2, 0),
        ((1.3, 1.3), 0.2, 2),
        ((1.3, 1.3, 1), 0.2, 2),
        ((2, 1), 0.2, 1),
        ((2.2, 1), 5, 1),
    ],
)
def test_on_a_drifting_machine_a_lone_row_needs_more(compare, slowdowns, drift, regressions):
    out = compare(*drifting_runs(slowdowns, drift)).out
    assert len(sections(out).get("Regressions", [])) == regressions
    assert "Gemm/cpu/tuned/f32/8x8x1" in out


@pytest.mark.parametrize(("slowdowns", "status"), [((1.6, 1), 0), ((1.3, 1.3), 1), ((3, 1), 1)])
def test_a_lone_row_under_a_microsecond_needs_more_still(compare, slowdowns, status):
    assert compare(*drifting_runs(slowdowns, 0.01, seconds=1e-7)).status == status


@pytest.mark.parametrize(("slowdowns", "status"), [((1.3, 1.3), 0), ((1.6, 1.6), 1)])
def test_short_rows_agree_by_chance_on_a_drifting_machine(compare, slowdowns, status):
    assert compare(*drifting_runs(slowdowns, 0.5, seconds=1e-7)).status == status


@pytest.mark.parametrize(
    ("device", "drift", "seconds", "status"),
    [
        ("pthread-Test", 0.5, 3e-6, 0),
        ("pthread-Test", 0.5, 3e-5, 1),
        ("pthread-Test", 0.01, 3e-6, 1),
        ("Test GPU", 0.5, 3e-6, 1),
    ],
)
def test_a_busy_cpus_opencl_may_be_slow_to_wake(compare, device, drift, seconds, status):
    runs = drifting_runs((8, 1), drift, seconds, "opencl")
    assert compare(*runs, both={"opencl_device": device}).status == status


def test_no_noise_excuses_a_tenfold_slowdown(compare):
    old, new = (entry(TUNED, seconds, 2, noise=50) for seconds in (1, 10))
    assert compare([old], [new]).status == 1


@pytest.mark.parametrize(
    "name",
    [
        "Gemm/cpu/openblas/f32/8x8x8",
        "Gemm/opencl/clblast_tuned/f32/8x8x8",
        "Gemm/cuda/cublas_best/f32/8x8x8",
        "Peak.fma/cuda/tuned/f32/4",
    ],
)
def test_a_slower_vendors_row_or_ceiling_only_warns(compare, name):
    status, out, _ = compare([entry(name, 1)], [entry(name, 10)])
    assert (status, sections(out)) == (0, {"Warnings": [name]})


@pytest.mark.parametrize("name", [TUNED, "Gemm/cpu/openblas/f32/8x8x8"])
@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"error_occurred": True, "error_message": "bad element"}, "errored: bad element"),
        ({"skipped": True, "skip_message": "no room"}, "was skipped: no room"),
        ({"real_time": math.nan, "median_s": math.nan}, "has no time"),
        (None, "vanished"),
    ],
)
def test_a_measured_row_that_is_lost_fails(compare, name, fields, reason):
    new = [entry(name, 0.001, **fields)] if fields else []
    status, out, _ = compare([STEADY, entry(name, 1)], [STEADY, *new])
    assert (status, sections(out)) == (1, {"Regressions": [name]})
    assert reason in out


def test_rows_that_had_no_time_before(compare):
    broken = {name: plain(name, 0, error_occurred=True) for name in ("still", "mended", "born")}
    old = [broken["still"], broken["mended"]]
    new = [broken["still"], plain("mended", 1), broken["born"], plain("fresh", 1)]
    assert sections(compare(old, new).out) == {
        "Regressions": ["born"],
        "Warnings": ["still"],
        "Improvements": ["mended"],
        "New rows": ["fresh"],
    }


@pytest.mark.parametrize(
    ("precision", "before", "after", "status"),
    [
        ("f32", 2e-7, 3e-4, 1),
        ("f32", 2e-7, 3e-7, 0),
        ("f32", 0, 1e-8, 0),
        ("f32", 0, 1e-6, 1),
        ("f64", 1e-16, 1e-8, 1),
        ("f32", 2e-7, math.nan, 0),
    ],
)
def test_lost_accuracy_fails_even_a_faster_row(compare, precision, before, after, status):
    name = f"Gemm/cpu/tuned/{precision}/8x8x8"
    answer = compare([entry(name, 1, 2, error=before)], [entry(name, 0.5, 2, error=after)])
    assert answer.status == status
    assert ("lost accuracy" in answer.out) == bool(status)


def test_a_missing_baseline_leaves_plain_times(compare):
    new = entry(TUNED, 2, baseline_s=math.nan, speedup=math.inf)
    assert compare([entry(TUNED, 1, 2)], [new]).status == 1


@pytest.mark.parametrize("key", ["cuda_device", "cuda_cache", "cpu_threads", "input", "compiler"])
def test_different_settings_give_the_table_and_no_verdict(compare, key):
    status, out, _ = compare([entry(TUNED, 1, 2)], [entry(TUNED, 3, 2)], **{key: "other"})
    assert status == 2
    assert out.startswith("Cannot compare")
    assert out.index(f"- {key}: ") < out.index(TUNED)
    assert "+200.0%" in out
    assert "slower" not in out


@pytest.mark.parametrize(
    ("before", "after", "suite", "status"),
    [
        ("--beta=1", "--beta=1.0", "custom", 0),
        ("--alpha=-0.5 --beta=100", "--alpha=-.50 --beta=+1e2", "custom", 0),
        ("--beta=2 --beta=1", "--beta=1", "custom", 0),
        ("--alpha=1.0 --beta=0 --trans=NN", "", "custom", 0),
        ("--expr=a*k --let=k=2", "--expr=a*k --let=k=2.0", "custom", 0),
        ("--beta=0", "", "sweep", 2),
        ("--beta=1", "--beta=1.01", "custom", 2),
        ("--beta=1", "--beta=-1", "custom", 2),
        ("--beta=2", "--alpha=2", "custom", 2),
        ("--expr=x1", "--expr=x01", "custom", 2),
        ("--expr=a --expr=b", "--expr=b", "custom", 2),
    ],
)
def test_options_are_compared_by_their_meaning(compare, before, after, suite, status):
    both = {"options": before, "suite": suite}
    assert compare([STEADY], [STEADY], both=both, options=after).status == status


@pytest.mark.parametrize(("after", "status"), [("a\tlda=8\nb\tlda=9\n", 0), ("a\tlda=9\n", 2)])
def test_a_list_may_grow_but_its_strides_must_agree(compare, after, status):
    both = {"workload_details": "a\tlda=8\n"}
    assert compare([STEADY], [STEADY], both=both, workload_details=after).status == status


@pytest.mark.parametrize(("name", "digest", "status"), [("./a", "01", 0), ("a", "02", 2)])
def test_own_matrices_are_known_by_their_values(compare, name, digest, status):
    both = {"options": "--matrices=a,b", "operands": "01"}
    after = {"options": f"--matrices={name},b", "operands": digest}
    assert compare([STEADY], [STEADY], both=both, **after).status == status


def test_stored_plans_are_not_compared_with_the_selectors(compare):
    status, out, _ = compare([STEADY], [STEADY], plans="mine.tsv")
    assert status == 2
    assert "- plans: " in out


def test_commit_date_and_host_may_differ(compare):
    rows = [entry(TUNED, 1, 2)]
    assert compare(rows, rows, commit="f00", date="2030", host_name="elsewhere").status == 0


def test_another_projects_machine_is_known_by_its_host(report, tmp_path):
    for host in ("one", "two"):
        document = {"context": {"host_name": host}, "benchmarks": [STEADY]}
        (tmp_path / host).write_text(json.dumps(document))
    assert report("compare", tmp_path / "one", tmp_path / "two").status == 2


def test_no_row_in_common(compare):
    status, _, err = compare([plain("a", 1)], [plain("b", 1)])
    assert status == 2
    assert all(text in err for text in ("old.json", "new.json", "no row in common"))


def test_filter_compares_part_of_a_file(compare):
    assert compare([STEADY, plain("other", 1)], [STEADY], "--filter", "steady").status == 0
