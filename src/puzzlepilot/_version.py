"""The version, in a module that the rest can import without importing `puzzlepilot` itself."""

__version__ = "0.1.0"
