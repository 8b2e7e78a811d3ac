"""Reading each host's transcripts as plain turns."""
