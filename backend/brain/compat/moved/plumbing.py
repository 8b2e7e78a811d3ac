"""Released names that have moved."""

MOVED: dict[str, dict[str, str]] = {
    "brain.learn.shell_commands": {
        "plain": "brain.learn.retries:without_paging",
        "error_line": "brain.learn.error_lines",
        "*": "brain.learn.retries",
    },
}
