"""Word lists: their files, the index that searches them, and the words that the game rejected."""
