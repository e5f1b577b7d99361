"""Share: links, saved studies and exports."""
