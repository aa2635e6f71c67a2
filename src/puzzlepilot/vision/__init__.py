"""What the readers share: pictures in, small networks, and what the user has taught."""
