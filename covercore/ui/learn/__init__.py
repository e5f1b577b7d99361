"""Learn: Q-learning over many runs, and inside one."""
