"""Released names that have moved."""

MOVED: dict[str, dict[str, str]] = {
    "brain.anchors.attach": {"*": "brain.api.attaching"},
    "brain.anchors.renames": {"*": "brain.api.renames"},
    "brain.frontends.lsp.curating": dict.fromkeys(
        ("pin", "undo_forget", "restore_version"), "brain.compat.curating"
    ),
    "brain.learn.capture": {"*": "brain.api.learning"},
    "brain.learn.filing": {"*": "brain.api.lessons"},
    "brain.learn.forgetting": {"*": "brain.api.forgetting"},
    "brain.learn.review": {"*": "brain.api.reviewing"},
    "brain.learn.saving": {
        "*": "brain.compat.saving",
        "as_proposed": "brain.api.proposals",
        "with_inferred_guard": "brain.api.changing",
    },
    "brain.recall.lookup": {"*": "brain.api.finding"},
    "brain.service.history": {"*": "brain.api.history"},
    "brain.service.modes": {"*": "brain.api.moving"},
    "brain.service.syncing": {"*": "brain.api.syncing"},
}
