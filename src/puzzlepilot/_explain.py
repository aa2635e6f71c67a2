"""Any exception as the one line that the user is shown."""

import logging

from puzzlepilot._files import reason
from puzzlepilot.errors import PuzzlePilotError

_log = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    """The message. For an error that we did not expect, the traceback is logged too."""
    if isinstance(error, PuzzlePilotError):
        return str(error)
    _log.info("the fault in full:", exc_info=error)
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if isinstance(error, OSError):
        return f"{error.filename}: {reason(error)}" if error.filename else reason(error)
    return f"a fault in puzzlepilot ({type(error).__name__}: {error}); --verbose shows where"
