"""The names of keys, the same on every platform."""

from puzzlepilot._words import did_you_mean, quoted

MODIFIERS = ("ctrl", "shift", "alt", "super")
NAMED = ("up", "down", "left", "right", "enter", "space", "escape")
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 13))

_SPELLINGS = {"control": "ctrl", "option": "alt", "return": "enter", "esc": "escape"}
_SPELLINGS |= dict.fromkeys(("win", "windows", "cmd", "command", "meta"), "super")


def split_keys(text: str) -> tuple[str, ...]:
    """`Ctrl + N` as `("ctrl", "n")`: any modifiers, then one key. Raises `ValueError`."""
    words = text.lower().replace("+", " ").replace("-", " ").split()
    names = [_SPELLINGS.get(word.strip("<>"), word.strip("<>")) for word in words]
    known = (*MODIFIERS, *NAMED, *FUNCTION_KEYS)
    for name in names:
        if name not in known and not (len(name) == 1 and name.isascii() and name.isalnum()):
            hint = did_you_mean(name, (*known, "a letter", "a digit"))
            raise ValueError(f"{quoted(name)} is not a key{hint}")
    keys = [name for name in names if name not in MODIFIERS]
    if len(keys) != 1:
        raise ValueError(f"{quoted(text)} must name one key, as f2 and ctrl+alt+p do")
    return (*(modifier for modifier in MODIFIERS if modifier in names), keys[0])


def key_combination(text: str) -> str:
    """A parser for a setting that names keys."""
    return "+".join(split_keys(text))


def keysym_name(key: str) -> str:
    """The name that X11 and Wayland give this key."""
    special = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L", "super": "Super_L"}
    special |= {"enter": "Return", "space": "space"}
    return special.get(key) or (key if len(key) == 1 else key.capitalize())
