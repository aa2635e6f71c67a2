"""Made-up Minesweeper skins. The shipped networks have seen these and no real game."""
