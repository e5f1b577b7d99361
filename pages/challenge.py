"""Beat the algorithm: place a few pairs by hand, then see the algorithm's own."""

from covercore.ui.challenge.view import show_page

show_page()
