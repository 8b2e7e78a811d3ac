"""The language server: one small module for each feature, listed in `server`."""
