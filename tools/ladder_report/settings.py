"""What a run's context says about its machine, and whether two runs can be compared."""

from .rows import BACKENDS

Context = dict[str, str]

# Keys that change from run to run on one machine. Any other key of ours is a setting.
_INCIDENTAL = {"date", "host_name", "executable", "mhz_per_cpu", "cpu_scaling_enabled", "commit"}
_HOST = ("host_name", "num_cpus")


def devices(context: Context) -> Context:
    """The devices that ran. Another project's file names only its host."""
    named = {key: context[key] for backend in BACKENDS if (key := f"{backend}_device") in context}
    return named or {key: context[key] for key in _HOST if key in context}


def settings(context: Context) -> Context:
    """All that must agree before times are compared, devices first."""
    return devices(context) | {
        key: value
        for key, value in context.items()
        if key not in _INCIDENTAL and not key.startswith("warning_")
    }


def conflicts(first: Context, second: Context) -> list[str]:
    """The keys that both have, with different values."""
    return [key for key, value in first.items() if second.get(key, value) != value]


def warnings(context: Context) -> list[str]:
    return [value for key, value in context.items() if key.startswith("warning_")]
