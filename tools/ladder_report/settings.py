"""What a run's context says about its machine, and whether two runs can be compared."""

import re
from decimal import Decimal

from .rows import BACKENDS

Context = dict[str, str]

# Keys that change from run to run on one machine. Any other key of ours is a setting.
_INCIDENTAL = {
    *("date", "host_name", "executable", "mhz_per_cpu", "cpu_scaling_enabled", "commit", "rows"),
    *("workload", "workload_precisions"),
}
_HOST = ("host_name", "num_cpus")

_NUMBER = re.compile(r"(?<![\w.])(?:(?<==)\+)?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,4})?", re.I | re.A)
_LAST_ONE_COUNTS = ("--alpha", "--beta", "--trans", "--bias", "--activation")
_DEFAULTS = {"--alpha=1", "--beta=0", "--trans=NN", "--activation=none"}


def devices(context: Context) -> Context:
    """The devices that ran. Another project's file names only its host."""
    named = {key: context[key] for backend in BACKENDS if (key := f"{backend}_device") in context}
    return named or {key: context[key] for key in _HOST if key in context}


def opencl_is_cpu(context: Context) -> bool:
    """By the names that PoCL and Intel's runtime give a processor."""
    return bool(re.search("cpu|pthread|processor", context.get("opencl_device", ""), re.I))


def settings(context: Context) -> Context:
    """All that must agree before times are compared, devices first."""
    found = devices(context)
    if "result_format" in context:  # a run with no plans does not write the key
        found["plans"] = ""
    return found | {
        key: value
        for key, value in context.items()
        if key not in _INCIDENTAL and not key.startswith("warning_")
    }


def _options(context: Context, has_digest: bool) -> list[str]:
    """What the flags ask for, however they were spelt."""
    text = _NUMBER.sub(lambda match: str(Decimal(match[0]).normalize()), context["options"])
    flags: dict[str, list[str]] = {}
    for word in re.split(r" (?=--[a-z])", text):
        name = word.partition("=")[0]
        flags[name] = [word] if name in _LAST_ONE_COUNTS else [*flags.get(name, []), word]
    if has_digest:  # the values count, and not where they lay
        flags.pop("--matrices", None)
    # A sweep draws at random what no flag fixes.
    idle = {""} if context.get("suite") == "sweep" else {"", *_DEFAULTS}
    return [word for name in sorted(flags) for word in flags[name] if word not in idle]


def _details(text: str) -> Context:
    return dict(line.partition("\t")[::2] for line in text.splitlines())


def conflicts(first: Context, second: Context) -> list[str]:
    """The keys that both have, with different meanings."""

    def differs(key: str) -> bool:
        if key == "options":
            has_digest = "operands" in first and "operands" in second
            return _options(first, has_digest) != _options(second, has_digest)
        if key == "workload_details":  # a list may gain or lose problems
            old, new = _details(first[key]), _details(second[key])
            return any(new.get(problem, details) != details for problem, details in old.items())
        return True

    return [key for key, value in first.items() if second.get(key, value) != value and differs(key)]


def warnings(context: Context) -> list[str]:
    return [value for key, value in context.items() if key.startswith("warning_")]
