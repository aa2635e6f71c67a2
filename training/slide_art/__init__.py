"""Screenshots of the sliding-square puzzle in made-up styles, for training and for measuring."""
