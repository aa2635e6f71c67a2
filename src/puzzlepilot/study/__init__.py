"""What a game declares so that its agents can be compared, and the results that come back."""
