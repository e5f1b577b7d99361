"""Compare: any methods side by side, on one world with one budget."""

from covercore.ui.compare.view import show_page

show_page()
