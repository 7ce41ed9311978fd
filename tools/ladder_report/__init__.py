"""The modules of tools/report.py. Only `plots` needs more than the standard library."""
