"""Beat the algorithm: pairs placed by hand against a method."""
