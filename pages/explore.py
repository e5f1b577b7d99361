"""Explore: add options step by step, and watch the spectrum, the walk and learning respond."""

from covercore.ui.explore.view import show_page

show_page()
