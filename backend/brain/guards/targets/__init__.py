"""What a guard can stop. Each module is named after its key, and is loaded only when it is used.

`find(rule, step)` yields what the step would do that the target describes. A target that concerns
code also has `in_text(rule, path, text, lines)`, for the editor and `brain check`.
"""
