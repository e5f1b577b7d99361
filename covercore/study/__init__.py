"""The study: its model, the commands that change it, its sources, saving and replay."""
