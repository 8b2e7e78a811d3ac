"""Running git, and the repository that holds a store. Hooks import `checkout` alone."""
