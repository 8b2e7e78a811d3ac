"""What each agent host sends and accepts. One module per host; no memory logic."""
