"""Answers the scripts as bench would, with two rows of a chosen speed."""

import argparse
import re
import sys
from pathlib import Path

from fixtures import entry, write

NAMES = ("Gemm.bias/cpu/tuned/f32/8x8x8", "Transpose/cpu/tuned/f32/8x8")
FLAGS = ("suite", "require", "input", "benchmark_out", "benchmark_filter", "benchmark_list_tests")


def run(seconds, status, context):
    parser = argparse.ArgumentParser()
    for flag in FLAGS:
        parser.add_argument(f"--{flag}", default="")
    flags, _ = parser.parse_known_args()
    if flags.require == "absent":
        sys.exit(2)
    rows = [
        entry(name, seconds, 2, flops=1 / seconds, error_occurred=status == 1) for name in NAMES
    ]
    rows = [row for row in rows if re.search(flags.benchmark_filter, row["name"])]
    if flags.benchmark_list_tests:
        print(*(row["name"] for row in rows), sep="\n")
    else:
        write(Path(flags.benchmark_out), rows, suite=flags.suite, input=flags.input, **context)
        sys.exit(status)
