"""Comparing agents over many seeded games. `puzzlepilot.study` says what a game supplies."""
