"""Screenshots of Minesweeper for the reader to learn from, most of them in made-up skins."""
