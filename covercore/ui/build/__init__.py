"""Build: draw, choose or upload a world."""
