"""From conversations to lessons, and keeping what was learned small and true."""
