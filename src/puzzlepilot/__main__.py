"""`python -m puzzlepilot`."""

from puzzlepilot.cli.main import main

if __name__ == "__main__":
    main()
