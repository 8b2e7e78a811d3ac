"""Agents' rule files: importing their sections, and exporting ours to AGENTS.md."""
