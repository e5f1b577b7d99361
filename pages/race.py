"""Race: two random walkers, without and with options, each trying to see every state."""

from covercore.ui.race.view import show_page

show_page()
