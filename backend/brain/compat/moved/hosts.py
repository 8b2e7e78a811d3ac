"""Released names that have moved."""

MOVED: dict[str, dict[str, str]] = {
    "brain.agents.hosts": {
        "Host": "brain.compat.hosts:HookReader",
        "host_of": "brain.agents.registry",
    },
    "brain.agents.rule_files": {
        "CLAUDE_LOCAL_FILE": "brain.hosts.claude:LOCAL_RULE_FILE",
        "claude_memory_folder": "brain.hosts.claude:notes_folder",
    },
    "brain.wiring.config": {"Host": "brain.agents.host"},
    "brain.wiring.hosts": {
        "HOSTS": "brain.agents.registry",
        "detect_hosts": "brain.wiring.detection",
        "hosts_named": "brain.wiring.detection",
    },
}
for _name in ("claude", "copilot", "cursor"):
    _package = f"brain.hosts.{_name}"
    MOVED |= {
        f"brain.agents.{_name}": {"*": _package},
        f"brain.agents.transcripts.{_name}": {"NAME": _package, "*": f"{_package}.transcripts"},
        f"brain.wiring.hosts.{_name}": {"HOST": _package, "*": f"{_package}.config"},
    }
