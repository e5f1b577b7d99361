"""The paper's experiments, each ending in a claim with a computed verdict."""
