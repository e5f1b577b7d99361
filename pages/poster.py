"""Poster mode: a show that loops until someone touches it, and then the challenge."""

from covercore.ui.poster.view import show_page

show_page()
