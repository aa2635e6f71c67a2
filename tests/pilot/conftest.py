from tests.support.lamps import only_lamps

__all__ = ["only_lamps"]
