"""Memories against source code: symbols, fingerprints and staleness."""
