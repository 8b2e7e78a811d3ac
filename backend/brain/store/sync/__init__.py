"""Fetching from a store's remote, merging what came, and pushing."""
