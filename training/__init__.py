"""The commands that rebuild the shipped weights. They need the `weights` extra."""
