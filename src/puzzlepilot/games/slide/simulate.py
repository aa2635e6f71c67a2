"""Dealt puzzles, and a playable copy of the game."""

from __future__ import annotations

from puzzlepilot.games.slide.deal import deal_puzzle
from puzzlepilot.games.slide.rules import SlideBoard


def deal(seed: int, length: int = 12) -> SlideBoard:
    return deal_puzzle(seed, length)
