from typing import NamedTuple

import pytest

from ladder_report.cli import main


class Answer(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def report(capsys):
    """Runs the command line in this process."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as refusal:
            status = refusal.code
        return Answer(status, *capsys.readouterr())

    return run
