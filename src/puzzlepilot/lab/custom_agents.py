"""The user's own agents, named `module:name` or `path/to/file.py:name`."""

import hashlib
import logging
import sys
import traceback
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from puzzlepilot._words import did_you_mean, quoted
from puzzlepilot.errors import InputError

_log = logging.getLogger(__name__)


def is_custom(agent: str) -> bool:
    """Whether this names a function of the user's, and not one of the game's agents."""
    return ":" in agent or agent.endswith(".py")


def load(agent: str) -> Any:
    """The function that this names. Raises `InputError` if there is none."""
    module, name = _module(agent), agent.rpartition(":")[2]
    try:
        found = attrgetter(name)(module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value)]
        hint = did_you_mean(name, known) if known else ""
        raise InputError(f"agent {agent}: {module.__name__} has no {name!r}{hint}") from None
    if not callable(found):
        raise InputError(f"agent {agent}: an agent is a function, not {quoted(found)}")
    return found


def source_file(agent: str) -> Path | None:
    file = getattr(_module(agent), "__file__", None)
    return Path(file) if file and Path(file).is_file() else None


def fingerprint(agent: str) -> str:
    """A hash of the agent's file, so that the games of two versions of it are never mixed."""
    file = source_file(agent)
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file else ""


def describe(error: BaseException) -> str:
    """An exception in one line, with the last place outside our own code that it passed."""
    _log.info("%s", "".join(traceback.format_exception(error)).rstrip())
    ours = str(Path(__file__).parents[1])
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((ours, sys.base_prefix + "/lib", "<"))
    ]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{where}".split())


def _module(agent: str) -> ModuleType:
    """Import the agent's module, from its file or from the current folder."""
    (name, _, function), folder = agent.rpartition(":"), Path.cwd()
    if not (name and function.replace(".", "_").isidentifier()) or agent.endswith(".py"):
        raise InputError(f"agent {agent}: write module:name, or file.py:name")
    file = Path(name).expanduser() if name.endswith(".py") else None
    if file:
        name, folder = file.stem, file.parent.resolve()
    # An installed command does not look in the current folder by itself.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        module = import_module(name)
    except (Exception, SystemExit) as error:
        if file and not file.is_file():
            raise InputError(f"agent {agent}: there is no file {file}") from None
        raise InputError(f"agent {agent} does not load: {describe(error)}") from None
    found = Path(getattr(module, "__file__", None) or "")
    # A cluster's worker has no such file, only the copy that it was sent.
    if (
        file
        and file.is_file()
        and not (found.is_file() and found.read_bytes() == file.read_bytes())
    ):
        raise InputError(f"agent {agent}: another module is called {name!r}; rename the file")
    return module
