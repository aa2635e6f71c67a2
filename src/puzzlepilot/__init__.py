"""Read a puzzle game off the screen, solve it and play it."""
