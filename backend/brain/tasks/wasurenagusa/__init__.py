"""Carrying on where wasurenagusa's scheduler left off. Only its `tasks.md` is ever written."""
