"""Paper: each of its tables, figures and theorems, with our measurement and a verdict."""

from covercore.ui.paper.view import show_page

show_page()
