"""What the games draw with, and the pictures that all of them share."""
