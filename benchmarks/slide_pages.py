"""Screens of the sliding-square puzzle as web pages, which share no code with the training art."""

import colorsys
import random

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
TURNS = {"right": 0, "down": 90, "left": 180, "up": 270}
# Symbols in a box of -50 to 50, stroked with the current colour.
SOLID = 'fill="currentColor" stroke="none"'
KEYS = [
    '<circle cx="-17" r="11"/><path d="M-6 0H30M20 0V11M29 0V11"/>',
    f'<path {SOLID} fill-rule="evenodd" d="M-2 -5A15 15 0 1 0 -2 5H12V15H19V5H23V12H31V-5Z'
    'M-23 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0"/>',
    '<rect x="-30" y="-11" width="20" height="22" rx="6"/><path d="M-10 0H29V12M17 0V9"/>',
    f'<circle cx="-18" r="10"/><path d="M-8 0H30"/><path {SOLID} d="M14 0H29V15H14Z"/>',
]
LOCKS = [
    f'<rect {SOLID} x="-20" y="-5" width="40" height="31" rx="4"/>'
    '<path d="M-12 -5V-13a12 12 0 0 1 24 0V-5"/>',
    '<rect x="-19" y="-4" width="38" height="29" rx="3"/>'
    '<path d="M-11 -4V-14a11 11 0 0 1 22 0V-4M0 6V15"/>',
    f'<circle {SOLID} cy="-10" r="13"/><path {SOLID} d="M-4 -5H4L12 25H-12Z"/>',
    f'<circle {SOLID} cy="-9" r="14"/><rect {SOLID} x="-6" width="12" height="25" rx="2"/>',
]


def colour(hue: float, light: float, saturation: float) -> str:
    """A CSS colour from hue, lightness and saturation, each from 0 to 1."""
    return "#" + "".join(
        f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(hue % 1, light, saturation)
    )


def random_squares(rng: random.Random, rows: int, columns: int) -> list[dict]:
    """Squares at random places; the puzzle need not be solvable."""
    squares = [{"type": "player"}, {"type": "goal"}]
    squares += [
        {"type": "portal", "side": rng.choice(list(STEPS))} for _ in range(rng.randint(0, 4))
    ]
    antennas: list[list[str]] = []
    for group in range(rng.randint(0, 2)):
        while (sides := sorted(rng.sample(list(STEPS), rng.choice([1, 1, 2, 2, 3])))) in antennas:
            pass
        antennas.append(sides)
        squares += [{"type": "teleporter", "group": group, "antennas": sides} for _ in range(2)]
    for lock in range(rng.choice([0, 1, 1, 2, 3])):
        squares += [{"type": kind, "lock_id": lock} for kind in ("key", "lock")]
    squares += [{"type": "normal"} for _ in range(rng.randint(4, 14))]
    squares = squares[: rows * columns]
    for square, place in zip(squares, rng.sample(range(rows * columns), len(squares)), strict=True):
        square["pos"] = list(divmod(place, columns))
    return squares


def interface(rng: random.Random, phone: bool, width: int, height: int, foreground: str) -> str:
    """Bars, text and buttons, in the top and bottom 14% of the screen."""
    unit = height / (44 if phone else 36)

    def box(place: str, text: str = "", style: str = "") -> str:
        return (
            f'<div style="position:absolute;{place};font-size:{unit * 0.7}px;{style}">{text}</div>'
        )

    def icon(place: str, side: float, style: str = "") -> str:
        return box(place, "", f"width:{side}px;height:{side}px;border:{unit / 14}px solid;{style}")

    side = unit * rng.uniform(1.5, 2.6)
    button_style = rng.choice(
        [f"border:{max(1, unit / 12)}px solid", "background:#8884", "background:#37c;color:#fff"]
    )
    button_style += (
        f";border-radius:{rng.choice([0, 0.15, 0.25, 0.5]) * side}px;width:{side}px;height:{side}px"
    )
    button_style += f";display:grid;place-items:center;font-size:{side / 2}px"
    parts = [
        box(
            f"top:{unit * 2.4}px;width:100%;text-align:center",
            f"<b>LEVEL {rng.randint(1, 120)}</b><br>Moves: 0 &nbsp; Best: {rng.randint(4, 30)}",
        )
    ]
    signs = rng.sample("↶↻?☰⚙♪★", rng.randint(0, 4))
    gap = side * rng.uniform(1.3, 2.2)
    for index, sign in enumerate(signs):
        left = width / 2 + (index - (len(signs) - 1) / 2) * gap - side / 2
        parts.append(box(f"left:{left}px;bottom:{unit * 2.2}px", sign, button_style))
    if rng.random() < 0.5:
        parts.append(box(f"left:{unit}px;top:{unit * 2}px", rng.choice("←☰⌂"), button_style))
    if phone:
        parts += [
            box(f"left:{unit}px;top:{unit / 3}px", "12:07"),
            box(f"right:{unit}px;top:{unit / 3}px", "▂▄▆ 84% ▮"),
            box(f"left:25%;bottom:{unit / 2}px", "◁"),
            icon(f"left:48%;bottom:{unit / 2}px", unit * 0.8, "border-radius:50%"),
            icon(f"left:72%;bottom:{unit / 2}px", unit * 0.8),
        ]
    elif rng.random() < 0.7:
        bar = rng.choice(["background:#e8e8ec;color:#111", "background:#2b2b30;color:#eee"])
        title = box(f"left:{unit / 2}px;top:{unit / 3}px", "Squares — Browser")
        title += box(f"right:{unit * 4}px;top:{unit / 3}px", "—") + box(
            f"right:{unit / 2}px;top:{unit / 3}px", "✕"
        )
        title += icon(f"right:{unit * 2.2}px;top:{unit * 0.4}px", unit * 0.7)
        parts.append(box(f"top:0;width:100%;height:{unit * 1.5}px", title, bar))
        if rng.random() < 0.5:
            tasks = "".join(
                icon(
                    f"left:{unit * (0.5 + 1.7 * index)}px;top:{unit / 4}px",
                    unit * 1.1,
                    f"border:0;border-radius:15%;background:{colour(rng.random(), 0.5, 0.7)}",
                )
                for index in range(rng.randint(3, 8))
            )
            parts.append(box(f"bottom:0;width:100%;height:{unit * 1.6}px", tasks, bar))
    return f'<div style="color:{foreground};font-family:sans-serif">{"".join(parts)}</div>'


def screen(seed: int) -> tuple[str, tuple[int, int], int | None, list[dict]]:
    """A page, its size, its JPEG quality if it has one, and the squares on it."""
    rng = random.Random(seed)
    size = round(16 * (150 / 16) ** rng.random())
    pitch = size * rng.uniform(1.45, 2.2)
    phone = rng.random() < 0.4
    rows, columns = (
        (rng.randint(7, 12), rng.randint(5, 7))
        if phone
        else (rng.randint(5, 9), rng.randint(7, 13))
    )
    if size > 90:
        rows, columns = (7, 5) if phone else (5, 7)
    width = round(max(columns * pitch * rng.uniform(1.05, 1.3), 360 if phone else 800))
    height = round(max(rows * pitch / 0.7, width * (1.9 if phone else 0.56)))
    left, top = (width - columns * pitch) / 2, (height - rows * pitch) / 2
    dark, hue = rng.random() < 0.6, rng.random()
    light = rng.uniform(0.02, 0.22) if dark else rng.uniform(0.85, 0.99)
    background = colour(hue, light, rng.uniform(0, 0.6))
    other = colour(hue + 0.12, light + (0.14 if dark else -0.14), 0.5)
    paint = rng.choice(
        [
            background,
            background,
            f"linear-gradient({rng.randrange(360)}deg,{background},{other})",
            f"radial-gradient({other},{background})",
        ]
    )
    foreground = colour(
        rng.random(),
        rng.uniform(0.65, 0.97) if dark else rng.uniform(0.1, 0.4),
        rng.uniform(0, 0.8),
    )
    tints = [
        colour(hue + index / 5, 0.62 if dark else 0.42, 0.85) for index in rng.sample(range(5), 5)
    ]
    line = max(100 / size, rng.uniform(3, 9))
    radius = rng.choice([0, 0, 6, 12, 20])
    face = rng.choice(["none", "none", "none", "#8882"])
    key, lock, angle = rng.choice(KEYS), rng.choice(LOCKS), rng.choice([0, 0, -45, 45, 90, 135])
    inner, hollow, touching = rng.uniform(24, 36), rng.random() < 0.5, rng.random() < 0.35
    reach = min(rng.uniform(22, 38), 50 * (pitch / size - 1) - 2)
    detached, knob, dot = rng.random() < 0.35, rng.random() < 0.35, rng.random() < 0.5
    coloured, tinted_frames, ring = rng.random() < 0.6, rng.random() < 0.6, rng.uniform(18, 29)
    squares = random_squares(rng, rows, columns)
    several = sum(square["type"] == "key" for square in squares) > 1
    shapes = []
    for square in squares:
        kind, tint, symbol = square["type"], foreground, ""
        if kind == "player":
            tint = tints[3] if coloured else foreground
        elif kind == "goal":
            tint, symbol = tints[4] if coloured else foreground, f'<circle r="{ring}"/>'
        elif kind == "portal":
            shift = 50 - line / 2 - inner / 2 - (0 if touching else 11)
            symbol = (
                f'<rect transform="rotate({TURNS[square["side"]]})" '
                f'x="{shift - inner / 2}" y="{-inner / 2}" '
                f'width="{inner}" height="{inner}" {"" if hollow else SOLID}/>'
            )
        elif kind == "teleporter":
            symbol = f'<circle r="8" {SOLID}/>' if dot else ""
            for side in square["antennas"]:
                symbol += (
                    f'<g transform="rotate({TURNS[side]})">'
                    f'<path d="M{57 if detached else 49} 0H{50 + reach}"/>'
                )
                symbol += (
                    f'<circle cx="{45 + reach}" r="{line * 0.6 + 2.5}" {SOLID}/></g>'
                    if knob
                    else "</g>"
                )
        elif kind in ("key", "lock"):
            tint = tints[square["lock_id"]] if coloured or several else foreground
            symbol = lock if kind == "lock" else f'<g transform="rotate({angle})">{key}</g>'
            symbol = f'<g stroke-width="{min(max(line, 5), 7)}">{symbol}</g>'
        x, y = left + (square["pos"][1] + 0.5) * pitch, top + (square["pos"][0] + 0.5) * pitch
        frame = tint if tinted_frames or kind == "player" else foreground
        shapes.append(
            f'<g transform="translate({x} {y}) scale({size / 100})" color="{tint}" fill="none" '
            f'stroke="currentColor" stroke-width="{line}">'
            f'<rect x="{line / 2 - 50}" y="{line / 2 - 50}" '
            f'width="{100 - line}" height="{100 - line}" rx="{radius}" stroke="{frame}" '
            f'fill="{tint if kind == "player" else face}"/>{symbol}</g>'
        )
    grid = ""
    if rng.random() < 0.35:
        shift = rng.choice([0, 0, 0.5])  # between the squares, or through their middles
        path = "".join(
            f"M{left + (c + shift) * pitch} {top}v{rows * pitch}"
            for c in range(columns + (not shift))
        )
        path += "".join(
            f"M{left} {top + (r + shift) * pitch}h{columns * pitch}"
            for r in range(rows + (not shift))
        )
        grid = (
            f'<path d="{path}" stroke="{foreground}" opacity="{rng.uniform(0.07, 0.2)}" '
            f'stroke-width="{max(1, size / 50)}"/>'
        )
    blur = size * rng.uniform(0.04, 0.14)
    effect = rng.choice(
        [
            "none",
            "none",
            f"drop-shadow(0 0 {blur}px {foreground})"
            if dark
            else f"drop-shadow(0 {blur / 2}px {blur / 2}px #0006)",
        ]
    )
    svg = f'<svg width="{width}" height="{height}" style="position:absolute;filter:'
    page = (
        f'<meta charset="utf-8"><style>*{{box-sizing:border-box}}</style>'
        f'<body style="margin:0;overflow:hidden;height:{height}px;background:{paint}">'
        f'{svg}none">{grid}</svg>{svg}{effect}">{"".join(shapes)}</svg>'
        f"{interface(rng, phone, width, height, foreground)}"
    )
    return page, (width, height), rng.randint(55, 92) if rng.random() < 0.35 else None, squares
