"""Everything that puzzlepilot raises on purpose. Each message is one line that names the cause."""


class PuzzlePilotError(Exception):
    """The base of all our errors."""


class InputError(PuzzlePilotError, ValueError):
    """A file, picture or setting cannot be used."""


class BoardError(InputError):
    """A board is malformed.

    `where` is the path to the offending value in the board's JSON, such as `("squares", 3)`.
    When the board came from a file, the message then gains that value's line number.
    """

    def __init__(self, message: str, where: tuple[str | int, ...] = ()) -> None:
        super().__init__(message)
        self.where = where


class NoBoardError(InputError):
    """The picture shows no board."""


class OutputError(PuzzlePilotError):
    """A result cannot be written."""


class SetupError(PuzzlePilotError):
    """Something must be installed or allowed first: an extra, a display, a permission."""
