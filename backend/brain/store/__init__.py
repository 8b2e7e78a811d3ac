"""The .brain folder: finding it, atomic writes, git history, and a catalog of its files."""
