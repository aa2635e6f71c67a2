"""The dealer's former place. It is in `simulate`."""

from puzzlepilot.games.sigmar.simulate import deal

__all__ = ["deal"]
