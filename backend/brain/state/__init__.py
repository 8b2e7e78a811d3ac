"""What belongs to one user on one machine: settings, usage and background jobs."""
