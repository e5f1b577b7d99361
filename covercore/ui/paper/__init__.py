"""Paper: each claim beside our measurement."""
