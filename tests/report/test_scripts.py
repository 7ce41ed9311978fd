"""The shell scripts behind the workflows, in a scratch checkout whose bench is a stand-in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fixtures import ROOT, commit_all, git
from ladder_report.results import load

CMAKE_PROJECT = """cmake_minimum_required(VERSION 4.4)
project(StandIn NONE)
add_custom_target(bench ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/bench bench)
"""


class Checkout:
    def __init__(self, root):
        self.root = root
        self.results = root / "results/box"
        self.summary = root / "summary.md"
        shutil.copytree(ROOT / "tools", root / "tools")
        (root / "CMakeLists.txt").write_text(CMAKE_PROJECT)
        self.set_bench()

    def set_bench(self, seconds=1, status=0, **context):
        (self.root / "bench").write_text(
            f"#!/usr/bin/env python3\nimport stand_in\nstand_in.run({seconds}, {status}, {context})"
        )
        (self.root / "bench").chmod(0o755)

    def plan(self, text):
        self.results.mkdir(parents=True, exist_ok=True)
        (self.results / "suites").write_text(text)

    def run(self, script, *arguments):
        environment = os.environ | {"GITHUB_STEP_SUMMARY": str(self.summary), "BENCH": ""}
        environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
        environment["PYTHONPATH"] = str(Path(__file__).parent)
        command = [self.root / "tools" / script, *arguments]
        return subprocess.run(command, env=environment, cwd=self.root, check=False).returncode

    def files(self):
        return {path.name: path.read_bytes() for path in self.results.iterdir()}


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "a checkout")


@pytest.fixture
def measured(checkout):
    checkout.plan("standard\n")
    assert checkout.run("build-bench", ".", "build") == 0
    assert checkout.run("measure-machine", "results/box/suites", "results/box") == 0
    return checkout


def test_refresh_follows_the_suites_file_and_writes_the_page(checkout, report):
    checkout.plan("# note\r\nstandard\r\n\r\ngemm.standard --input=normal\r\ntranspose.large")
    (checkout.results / "gemm.scaling.json").write_text("no longer listed")
    assert checkout.run("refresh-results", "box") == 0
    files = {path.stem: load(path) for path in checkout.results.glob("*.json")}
    assert {
        name: (file.context["suite"], file.context["input"], len(file.rows))
        for name, file in files.items()
    } == {
        "gemm.standard": ("standard", "normal", 1),
        "transpose.standard": ("standard", "", 1),
        "transpose.large": ("large", "", 1),
    }
    assert report("readme", checkout.results.parent, "--check").status == 0


@pytest.mark.parametrize("fault", [{"status": 1}, {"status": 130}, {"warning_core": "Too old."}])
def test_refresh_keeps_the_old_files_unless_the_run_is_clean(measured, fault):
    before = measured.files()
    measured.set_bench(seconds=3, **fault)
    assert measured.run("refresh-results", "box") == 1
    assert measured.files() == before


@pytest.mark.parametrize("plan", ["", "gem.standard", "standard --require=absent"])
def test_refresh_keeps_the_old_files_after_a_bad_plan(measured, plan):
    measured.plan(plan)
    before = measured.files()
    assert measured.run("refresh-results", "box") == 1
    assert measured.files() == before


def test_a_line_takes_a_value_from_the_environment_or_is_skipped(measured, monkeypatch):
    measured.plan("standard\ngemm.sweep.theirs --input=$THEIRS\n")
    monkeypatch.setenv("THEIRS", "a path; $(with) 'anything'")
    assert measured.run("refresh-results", "box") == 0
    context = load(measured.results / "gemm.sweep.theirs.json").context
    assert (context["suite"], context["input"]) == ("sweep", "a path; $(with) 'anything'")

    monkeypatch.delenv("THEIRS")
    before = measured.files()
    assert measured.run("refresh-results", "box") == 0
    assert measured.files() == before
    assert measured.run("check-machine", "box", "nightly") == 0
    assert "Skipped" in measured.summary.read_text().partition("## box/gemm.sweep.theirs")[2]


@pytest.mark.parametrize(
    "plan",
    ["standard --input=$SET2\ngemm.large\n", "standard\ngemm.standard --input=$SET2\ngemm.large\n"],
)
def test_a_skipped_line_keeps_its_files(measured, monkeypatch, plan):
    measured.plan(plan)
    monkeypatch.setenv("SET2", "normal")
    assert measured.run("refresh-results", "box") == 0
    before = measured.files()
    monkeypatch.delenv("SET2")
    assert measured.run("refresh-results", "box") == 0
    assert measured.files() == before
    assert load(measured.results / "gemm.standard.json").context["input"] == "normal"


def test_an_impossible_rate_fails_both_scripts(measured):
    measured.set_bench(seconds=1e-15, cpu_device="NVIDIA H100 80GB HBM3", cpu_cache="cold")
    assert measured.run("refresh-results", "box") == 1
    assert measured.run("measure-machine", "results/box/suites", "results/box") == 0
    assert measured.run("check-machine", "box", "nightly") == 1


def test_refresh_stays_inside_results(checkout):
    assert checkout.run("refresh-results", "../tools") == 2


@pytest.mark.parametrize(
    ("bench", "flags", "status", "words"),
    [
        ({}, [], 0, "Passed"),
        ({"seconds": 2}, [], 1, "2.00× slower"),
        ({"cuda_device": "Another"}, [], 2, "Cannot compare"),
        ({}, ["--require=absent"], 2, "No such file"),
    ],
)
def test_a_machine_is_checked_against_its_committed_files(measured, bench, flags, status, words):
    measured.set_bench(**bench)
    assert measured.run("check-machine", "box", "nightly", *flags) == status
    assert words in measured.summary.read_text().partition("## box/transpose.standard.json")[2]


@pytest.mark.parametrize(
    ("bench", "status", "words"),
    [({}, 0, "Passed"), ({"seconds": 2}, 1, "2.00× slower"), ({"status": 1}, 1, "errored")],
)
def test_the_working_tree_is_compared_with_its_base(checkout, bench, status, words):
    git(checkout.root, "init")
    commit_all(checkout.root)
    checkout.set_bench(commit="head", **bench)
    commit_all(checkout.root)
    assert checkout.run("compare-commits", "HEAD^1") == status
    assert words in checkout.summary.read_text()


def test_a_build_recovers_from_a_failed_configuration(checkout):
    (checkout.root / "CMakeLists.txt").write_text(CMAKE_PROJECT + "find_package(Absent REQUIRED)")
    assert checkout.run("build-bench", ".", "build") != 0
    (checkout.root / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    assert checkout.run("build-bench", ".", "build") == 0


def test_run_reports_only_what_it_has_just_measured(checkout):
    (checkout.root / "tools/setup").write_text("#!/bin/sh\n")
    page = checkout.root / "build/report/index.html"
    assert checkout.run("run") == 0
    page.unlink()
    assert checkout.run("run", "--benchmark_list_tests=true") == 0
    assert checkout.run("run", "--require=absent") == 2
    assert not page.exists()
    assert len(load(checkout.root / "build/quick.json").rows) == 2
