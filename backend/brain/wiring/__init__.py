"""Connecting agent hosts to a project: adding and removing our hooks and MCP entries."""

from brain.agents.registry import HOSTS
from brain.wiring.detection import detect_hosts, hosts_named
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
