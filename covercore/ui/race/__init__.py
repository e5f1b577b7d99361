"""Race: two random walks, without and with options."""
