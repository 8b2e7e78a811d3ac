"""Work that Claude Code does unattended, each task on a branch of its own."""
