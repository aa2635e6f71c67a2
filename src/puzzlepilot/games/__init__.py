"""The games that come with puzzlepilot. Each is found through its entry point."""
