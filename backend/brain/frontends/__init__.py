"""Thin front ends: each translates one protocol and calls the core."""
