"""Draw a figure as SVG. Series differ in shape as well as colour, so they survive a monochrome printer."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10
from textwrap import wrap

from quizgen.problem.model import Figure, Series

WIDTH = 440
TYPST_FONTS = "Libertinus Serif"  # Typst has it built in
_LEFT, _RIGHT, _TOP, _BOTTOM, _LEGEND_ROW = 68, 426, 12, 232, 19
_FONT_SIZE, _LINE, _MOST_LINES = 13, 15, 3
_COLOURS = ("#1f4e8c", "#b4500a", "#17653a", "#6b3fa0")
_INK, _GRID = "#1c2330", "#e3e7ee"


class _Axis:
    """A linear scale between round numbers."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        low, high = min(values), max(values)
        span = high - low or abs(high) or 1
        power = 10.0 ** floor(log10(span / 6))
        self.step = next(size * power for size in (1, 2, 5, 10) if span / (size * power) <= 7)
        if all(value == int(value) for value in values):
            self.step = max(self.step, 1)
        self.low, self.high = low - span * 0.06, high + span * 0.06
        self.start, self.end = start, end

    def __call__(self, value: float) -> str:
        return f"{self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start):.1f}"

    def ticks(self, decimal_mark: str) -> list[tuple[str, str]]:
        places = max(0, -floor(log10(self.step) + 1e-9))
        values = (i * self.step for i in range(ceil(self.low / self.step), floor(self.high / self.step) + 1))
        return [(self(value), f"{value:.{places}f}".replace("-", "−").replace(".", decimal_mark)) for value in values]


def _width(text: str) -> float:
    """A generous estimate, since the font is the reader's."""
    return _FONT_SIZE * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in " fijlrtI().,:;'-/":
        return 0.37
    if letter in "mwMW%@" or not letter.isascii():
        return 1.05
    return 0.64 if letter.islower() or letter.isdigit() else 0.85


def _lines(title: str, room: int) -> list[str]:
    """A long title is broken into lines of about equal length."""
    if _width(title) <= room:
        return [title]
    count, letters = min(ceil(_width(title) / room), _MOST_LINES), len(title)
    wrappings = (wrap(title, size) for size in range(letters // count, letters + 1))
    return next(lines for lines in wrappings if len(lines) <= count)


def _text(line: str, room: int, position: str) -> str:
    """In smaller type, if it would not fit the room."""
    width = _width(line)
    size = f' font-size="{_FONT_SIZE * room / width:.2f}"' if width > room else ""
    return f"<text {position}{size}>{escape(line)}</text>"


def figure_svg(figure: Figure, fonts: str = "Helvetica, Arial, sans-serif") -> str:
    points = [point for series in figure.series for point in series.points]
    y = _Axis([point[1] for point in points], _BOTTOM, _TOP)
    y_ticks, y_room = y.ticks(figure.decimal_mark), _TOP + _BOTTOM - 8
    y_title = _lines(figure.y_label, y_room)
    digits = max((len(text) for _, text in y_ticks), default=0)
    edge = max(_LEFT, _LINE * len(y_title) + 12 + min(8 * digits, 160))  # of the plot, clear of the title and ticks
    x, x_room = _Axis([point[0] for point in points], edge, _RIGHT), WIDTH - edge
    x_title = _lines(figure.x_label, x_room)
    foot = _BOTTOM + 31 + _LINE * len(x_title)
    named = [(series, _COLOURS[i % len(_COLOURS)]) for i, series in enumerate(figure.series) if series.label]
    height = foot + _LEGEND_ROW * ceil(len(named) / 2)
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" '
        f'role="img" aria-label="{escape(figure.alt)}" font-family="{fonts}" font-size="{_FONT_SIZE}" '
        f'fill="{_INK}"><rect width="{WIDTH}" height="{height}" fill="#fff"/>'
    ]
    for position, text in y_ticks:
        svg.append(f'<path d="M{edge} {position}H{_RIGHT}" stroke="{_GRID}"/>')
        svg.append(f'<text x="{edge - 6}" y="{position}" dy="4" text-anchor="end">{text}</text>')
    for position, text in x.ticks(figure.decimal_mark):
        svg.append(f'<path d="M{position} {_BOTTOM}v4" stroke="{_INK}"/>')
        svg.append(f'<text x="{position}" y="{_BOTTOM + 18}" text-anchor="middle">{text}</text>')
    svg.append(f'<path d="M{edge} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="{_INK}"/>')
    for i, line in enumerate(x_title):
        place = f'x="{(edge + _RIGHT) // 2}" y="{_BOTTOM + 37 + i * _LINE}"'
        svg.append(_text(line, x_room, f'{place} text-anchor="middle"'))
    for i, line in enumerate(y_title):
        place = f'transform="translate({_FONT_SIZE + i * _LINE} {(_TOP + _BOTTOM) // 2}) rotate(-90)"'
        svg.append(_text(line, y_room, f'{place} text-anchor="middle"'))
    for i, series in enumerate(figure.series):
        svg.append(_marks(series, [(x(a), y(b)) for a, b in series.points], _COLOURS[i % len(_COLOURS)]))
    for i, (series, colour) in enumerate(named):
        left, level = 20 + i % 2 * 210, foot + 8 + i // 2 * _LEGEND_ROW
        along = (left + 11,) if series.style in ("dots", "rings") else (left, left + 22)
        svg.append(_marks(series, [(str(position), str(level)) for position in along], colour))
        room = 176 if len(named) > 1 else WIDTH - 56
        svg.append(_text(series.label, room, f'x="{left + 31}" y="{level + 4}"'))
    return "".join(svg) + "</svg>"


def _marks(series: Series, points: Sequence[tuple[str, str]], colour: str) -> str:
    line = dots = ""
    if series.style in ("line", "dashed", "joined"):
        dashes = ' stroke-dasharray="6 4"' if series.style == "dashed" else ""
        path = "M" + "L".join(f"{x} {y}" for x, y in points)
        line = f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.8"{dashes}/>'
    if series.style in ("dots", "rings", "joined"):
        is_ring = series.style == "rings"
        paint = f'fill="none" stroke="{colour}" stroke-width="1.8"' if is_ring else f'fill="{colour}"'
        circles = "".join(f'<circle cx="{x}" cy="{y}" r="{6 if is_ring else 3.5}"/>' for x, y in points)
        dots = f"<g {paint}>{circles}</g>"
    return line + dots
