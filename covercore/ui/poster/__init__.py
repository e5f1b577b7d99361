"""Poster: a looping show made of the race and the challenge."""
