"""What to tell an agent, and within which budget."""
