"""The profiles that all property tests share: `quick` is the default, and `make fuzz` is long."""

import os

from hypothesis import HealthCheck, settings

_BOTH = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}


def register_profiles():
    settings.register_profile("quick", derandomize=True, max_examples=60, **_BOTH)
    examples = int(os.environ.get("EXAMPLES") or 5000)
    settings.register_profile("fuzz", derandomize=False, max_examples=examples, **_BOTH)
    settings.load_profile("quick")


def costly():
    """For a property that starts programs or writes a store for every example."""
    return settings(max_examples=max(settings.default.max_examples // 10, 10))
