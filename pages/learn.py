"""Learn: Q-learning with each method's options, over many runs and inside one."""

from covercore.ui.learn.view import show_page

show_page()
