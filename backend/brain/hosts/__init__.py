"""One module or package for each agent host, with its record as `HOST`.

`brain.agents.registry` loads them by name. Every hook loads each `__init__`, so transcripts and
config files are in modules that it imports only when asked.
"""
