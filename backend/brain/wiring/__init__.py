"""Connecting agent hosts to a project: their hooks and MCP entries, and taking them back."""

from brain.wiring.hosts import HOSTS, detect_hosts, hosts_named
from brain.wiring.install import Change, Report, unwire, wire, wired_hosts

__all__ = [
    "HOSTS",
    "Change",
    "Report",
    "detect_hosts",
    "hosts_named",
    "unwire",
    "wire",
    "wired_hosts",
]
