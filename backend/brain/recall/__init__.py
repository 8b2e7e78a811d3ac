"""What to tell an agent, when, and within which budget."""
