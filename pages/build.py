"""Build: draw a map, pick a standard graph, or bring your own, and take it to Explore."""

from covercore.ui.build.view import show_page

show_page()
