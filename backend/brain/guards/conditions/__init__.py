"""When a guard applies. Each module is named after its key, and is loaded only when it is used.

`holds(value, violation, step)` says whether the condition is met. A fact that an example leaves
open is None, and counts as meeting it.
"""
