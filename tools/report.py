#!/usr/bin/env python3
"""Tables, plots and regression checks from Google Benchmark result files."""

import sys
from importlib.util import find_spec
from pathlib import Path

from ladder_report.cli import main

if __name__ == "__main__":
    if not find_spec("matplotlib"):  # tools/setup puts it into the checkout's .venv
        packages = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
        sys.path.insert(1, str(Path(__file__).resolve().parents[1] / packages))
    sys.exit(main())
