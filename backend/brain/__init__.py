"""Brain: a project memory for coding agents."""

from brain import compat

__version__ = "0.1.0"

compat.install()
