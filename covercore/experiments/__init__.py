"""Work made of many runs: the paper's claims, comparisons and the league."""
