"""Released names that have moved."""

MOVED: dict[str, dict[str, str]] = {}
