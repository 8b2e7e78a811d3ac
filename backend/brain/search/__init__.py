"""Text analysis, the keyword and vector indexes, and ranking."""
