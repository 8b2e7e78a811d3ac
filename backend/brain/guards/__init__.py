"""Rules against commands, code and paths, judged by one engine for hooks, checks and editors."""
