"""Inline SVG charts. Across, all is in percent, so a chart fits any width while its text keeps its size."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import pairwise

STYLE = """
.plot { padding: 1.5rem .75rem 1.75rem 2.9rem; }
svg { display: block; width: 100%; overflow: visible; }
svg text { fill: var(--muted); font-size: 12px; }
.grid { stroke: var(--rule); }
.first { color: var(--first); } .second { color: var(--second); } .faint { color: var(--faint); }
rect, circle { fill: currentColor; }
.curve, .marker { stroke: currentColor; stroke-width: 2; stroke-linecap: round; }
.marker { stroke-width: 1.5; stroke-dasharray: 4 4; }
.bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: .2rem .75rem; align-items: center; }
.bars b { font-weight: 500; text-align: right; font-variant-numeric: tabular-nums; }
.bars small { grid-column: 2 / -1; margin: -.2rem 0 .3rem; }
"""
_HEIGHT = 170

Tick = tuple[float, str]  # a share of the axis, and its label


def bars(rows: Sequence[tuple[str, int, str]]) -> str:
    """Each row is a name, a count and a remark."""
    most = max([1, *(count for _, count, _ in rows)])
    drawn = (
        f'<bdi>{escape(name)}</bdi><svg height="14" class="first" aria-hidden="true">'
        f'<rect width="{count / most:.2%}" height="14" rx="2"/></svg><b>{count:,}</b>'
        + (remark and f"<small>{escape(remark)}</small>")
        for name, count, remark in rows
    )
    return f'<div class="bars">{"".join(drawn)}</div>'


def histogram(counts: Sequence[int], threshold: float) -> str:
    """Equal bins from 0 to 1. Heights are logarithmic, as a confident classifier puts nearly all in the first."""
    decades = len(str(max(counts)))

    def share(count: int) -> float:
        return (math.log10(count) + 0.25) / (decades + 0.25)  # so that a count of 1 shows

    marks = []
    for place, count in enumerate(counts):
        low, high = place / len(counts), (place + 1) / len(counts)
        edge = high - 0.1 / len(counts)  # leaves a gap before the next bar
        cut = min(max(threshold, low), edge)
        for left, right, colour in ((low, cut, "faint"), (cut, edge, "first")):
            if count and right > left:
                marks.append(
                    f'<rect class="{colour}" x="{left:.2%}" width="{right - left:.2%}" y="{1 - share(count):.2%}" '
                    f'height="{share(count):.2%}"><title>{low:.2f} to {high:.2f}: {count:,}</title></rect>'
                )
    anchor = "start" if threshold < 0.2 else "end" if threshold > 0.8 else "middle"
    marks.append(_line("marker", threshold, 0, threshold, 1))
    marks.append(f'<text x="{threshold:.2%}" y="-8" text-anchor="{anchor}">threshold {threshold:g}</text>')
    across = [(step / 5, f"{step / 5:g}") for step in range(6)]
    up = [(share(10**power), f"{10 ** (power % 3)}{['', 'k', 'M', 'G'][power // 3]}") for power in range(decades + 1)]
    return _plot("Histogram of scores", marks, across, up)


def curves(description: str, series: Mapping[str, Mapping[int, float]], marked: int | None) -> str:
    """`series` maps a colour's class to its values by epoch. The epoch `marked` gets a line."""
    epochs = sorted({epoch for values in series.values() for epoch in values})
    levels = _levels([value for values in series.values() for value in values.values()])

    def x(epoch: int) -> float:
        return (epoch - epochs[0] + 0.5) / (epochs[-1] - epochs[0] + 1)

    def y(value: float) -> float:
        return (value - levels[0]) / (levels[-1] - levels[0])

    marks = [_line("marker faint", x(marked), 0, x(marked), 1)] if marked and marked in epochs else []
    for colour, values in series.items():
        points = [(x(epoch), y(value)) for epoch, value in values.items()]
        marks += [_line(f"curve {colour}", *start, *end) for start, end in pairwise(points)]
        marks += [f'<circle class="{colour}" cx="{left:.2%}" cy="{1 - up:.2%}" r="2.5"/>' for left, up in points]
    across = [(x(epoch), str(epoch)) for epoch in epochs[:: math.ceil(len(epochs) / 10)]]
    return _plot(description, marks, across, [(y(level), f"{level:g}") for level in levels])


def _levels(values: Sequence[float]) -> list[float]:
    """A few round numbers that enclose the values."""
    low, high = min(values), max(values)
    rough = max(high - low, 0.04) / 4
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [step * place for place in range(math.floor(low / step), math.floor(high / step) + 2)]


def _line(classes: str, x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line class="{classes}" x1="{x1:.2%}" y1="{1 - y1:.2%}" x2="{x2:.2%}" y2="{1 - y2:.2%}"/>'


def _plot(description: str, marks: Iterable[str], across: Sequence[Tick], up: Sequence[Tick]) -> str:
    axes = [
        *(_line("grid", 0, at, 1, at) for at, _ in up),
        *(f'<text x="-8" y="{1 - at:.2%}" dy="4" text-anchor="end">{label}</text>' for at, label in up),
        *(f'<text x="{at:.2%}" y="100%" dy="18" text-anchor="middle">{label}</text>' for at, label in across),
    ]
    svg = f'<svg height="{_HEIGHT}" role="img" aria-label="{escape(description)}">{"".join([*axes, *marks])}</svg>'
    return f'<div class="plot">{svg}</div>'
