"""Released names that have moved."""

MOVED: dict[str, dict[str, str]] = {
    "brain.frontends.mcp.knowledge_tools": {"GuardArgument": "brain.frontends.mcp.guard_argument"},
    "brain.guards.checking": {"check_removal": "brain.compat.guards"},
    "brain.guards.engine": {"MAX_FILE_BYTES": "brain.guards.project_facts"},
}
