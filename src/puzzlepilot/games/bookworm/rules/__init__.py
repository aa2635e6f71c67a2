"""The facts of Bookworm Adventures: its board, damage, treasures, refill, screen and Arena."""

from puzzlepilot.games.bookworm.rules.board import BookwormBoard

__all__ = ["BookwormBoard"]
