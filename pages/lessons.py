"""Lessons: short guided tours, from a random walk to options that help an agent learn."""

from covercore.ui.lessons.view import show_page

show_page()
