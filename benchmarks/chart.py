"""The chart for the docs: throughput and idle latency, as an SVG."""

import statistics
from contextlib import suppress
from html import escape

from benchmarks.contenders import CEILING, PEERS, SAYSO
from benchmarks.report import number
from benchmarks.results import Results

WIDTH, MARGIN, BARS_AT, LONGEST_BAR, ROW = 720, 20, 180, 460, 28

_OTHERS = {peer: peer for peer in PEERS} | {"asyncpg (ceiling)": CEILING}
_PANELS = {
    ("Turns a second (more is better)", "turns/s"): {
        "Sayso, by stream": ("throughput", SAYSO),
        "Sayso, by websocket": ("sockets", SAYSO),
        **{label: ("throughput", name) for label, name in _OTHERS.items()},
    },
    ("Idle median from turn to reply, in ms (less is better)", "median ms"): {
        SAYSO: ("latency", SAYSO),
        **{label: ("latency", name) for label, name in _OTHERS.items()},
    },
}
# It paints its own ground, since a page's theme need not be the system's.
_STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.title { font-weight: 600 } .foot { font-size: 12px }
.ground { fill: #ffffff } .ours { fill: #2f7de1 } .theirs { fill: #8c959f } line { stroke: #1f2328 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .ground { fill: #0d1117 } line { stroke: #e6edf3 }
}"""


def chart(results: Results) -> str | None:
    """None if nothing that it shows was measured."""
    shapes, spoken, y = [], [], 4
    for (title, quantity), sources in _PANELS.items():
        bars = {}
        for label, (measure, subject) in sources.items():
            with suppress(KeyError):
                bars[label] = results.runs(measure, subject, quantity)
        if not bars:
            continue
        y += ROW
        shapes.append(_text(MARGIN, y, title, "title"))
        spoken.append(f"{title}:")
        scale = LONGEST_BAR / max(map(max, bars.values()))
        for label, runs in bars.items():
            y += ROW
            shapes += _bar(y, label, runs, scale)
            spoken.append(f"{label} {number(statistics.median(runs))}.")
        y += ROW // 2
    if not shapes:
        return None
    foot = "Bars are medians. Lines run from the lowest run to the highest."
    if any(measured.trial for measured in results.measures.values()):
        foot += " Trial figures."
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" '
            f'viewBox="0 0 {WIDTH} {y + ROW + 4}">',
            f"<title>{escape(' '.join(spoken))}</title><style>{_STYLE}</style>",
            '<rect class="ground" width="100%" height="100%" rx="8"/>',
            *shapes,
            _text(MARGIN, y + ROW // 2, foot, "foot"),
            "</svg>\n",
        ]
    )


def _bar(y: int, label: str, runs: list[float], scale: float) -> list[str]:
    median = statistics.median(runs)
    low, high = (round(BARS_AT + figure * scale) for figure in (min(runs), max(runs)))
    whose = "ours" if label.startswith(SAYSO) else "theirs"
    return [
        _text(MARGIN, y, label, "label"),
        f'<rect class="{whose}" x="{BARS_AT}" y="{y - 14}" width="{median * scale:.1f}" '
        'height="18" rx="2"/>',
        f'<line x1="{low}" x2="{high}" y1="{y - 5}" y2="{y - 5}"/>',
        _text(high + 8, y, number(median), "figure"),
    ]


def _text(x: int, y: int, words: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}">{escape(words)}</text>'
