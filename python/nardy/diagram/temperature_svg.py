"""The 36 throws as a grid, each coloured by how far its equity lies from the mean."""

from nardy._support.text import element, markup

_WIDTH = 132
_HEIGHT = 84
_MARGIN = 28
# Luck of this size gets the full colour, unless a roll has more.
_LEAST_SCALE = 0.3


def heat(luck: float, widest: float) -> tuple[int, int, int]:
    """Red for a good roll and blue for a bad one, pale enough for dark text."""
    strength = abs(luck) / max(widest, _LEAST_SCALE)
    full = (240, 110, 80) if luck > 0 else (100, 160, 230)
    red, green, blue = (round(255 + strength * (part - 255)) for part in full)
    return red, green, blue


def temperature_svg(rolls: dict[tuple[int, int], tuple[str, float]], mean: float) -> str:
    """`rolls` has each roll's play and equity."""
    widest = max(abs(equity - mean) for _, equity in rolls.values())
    width = _MARGIN + 6 * _WIDTH + 2
    height = 2 * _MARGIN + 6 * _HEIGHT
    shapes = [element("rect", width=width, height=height, fill="white")]
    for first in range(1, 7):
        y = _MARGIN + (first - 1) * _HEIGHT
        shapes.append(element("text", text=first, x=_MARGIN // 2, y=y + _HEIGHT // 2 + 5, font_size=16))
        shapes.append(element("text", text=first, x=_MARGIN + (2 * first - 1) * _WIDTH // 2, y=19, font_size=16))
        for second in range(1, 7):
            play, equity = rolls[max(first, second), min(first, second)]
            x = _MARGIN + (second - 1) * _WIDTH
            fill = f"rgb{heat(equity - mean, widest)}"
            parts = play.split() or ["no move"]
            shapes.append(element("rect", x=x, y=y, width=_WIDTH, height=_HEIGHT, fill=fill, stroke="#999"))
            shapes.append(element("text", text=f"{equity:+.3f}", x=x + _WIDTH // 2, y=y + 28, font_size=18))
            for line, words in enumerate(filter(None, (parts[:2], parts[2:]))):
                shapes.append(element("text", text=" ".join(words), x=x + _WIDTH // 2, y=y + 52 + 16 * line))
    shapes.append(element("text", text=f"Mean {mean:+.3f}", x=width // 2, y=height - 9, font_size=14))
    picture = element(
        "svg", element("title", text="Equity after each roll"), *shapes, xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}", width=width, height=height, role="img", font_family="sans-serif", font_size=12,
        text_anchor="middle", fill="#222",
    )  # fmt: skip
    return markup(picture)
