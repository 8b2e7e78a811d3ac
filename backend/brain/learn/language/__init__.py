"""What the wording of a message says: pure functions over English and Japanese text."""
