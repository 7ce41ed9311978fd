"""The committed versions of a result file."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .results import ReportError, ResultFile, parse


@dataclass
class Version:
    commit: str
    date: str
    file: ResultFile


def _git(path: Path, *arguments: str) -> bytes:
    command = ["git", "--literal-pathspecs", "-C", str(path.parent), *arguments]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        raise ReportError(f"{path}: git: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def read_history(path: Path, pattern: re.Pattern[str] | None) -> tuple[list[Version], list[str]]:
    """Oldest first and through renames, with the reason for each version that cannot be read."""
    options = ("--follow", "--diff-filter=d", "--no-show-signature", "--name-only", "-z")
    log = _git(path, "log", *options, "--format=%h %cs", "--", path.name)
    fields = log.decode(errors="surrogateescape").split("\0")[:-1]
    if not fields:
        raise ReportError(f"{path} has never been committed")
    versions = []
    unreadable = []
    for header, name in zip(fields[-2::-2], fields[::-2], strict=True):
        commit, date = header.split()
        revision = f"{commit}:{name.removeprefix(chr(10))}"
        try:
            file = parse(Path(revision), _git(path, "show", revision), pattern)
            versions.append(Version(commit, date, file))
        except ReportError as error:
            unreadable.append(str(error))
    return versions, unreadable
