"""Rule files such as CLAUDE.md: importing their sections, and exporting ours to AGENTS.md."""
