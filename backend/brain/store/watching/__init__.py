"""Noticing changed notes without a scan."""
