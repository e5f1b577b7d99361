"""Compare: methods side by side."""
