#!/usr/bin/env python3
"""Tables, plots and regression checks from Google Benchmark result files."""

import sys

from ladder_report.cli import main

if __name__ == "__main__":
    sys.exit(main())
