"""Whatever the user hands us, as a stream of boards: pictures, board files, JSON Lines, text."""
