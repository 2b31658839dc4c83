"""The results as tables: plain, Markdown, or JSON."""

import json
import statistics
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.results import Measured, Results
from benchmarks.targets import conclusion, judge

TITLES = {
    "throughput": "Throughput by stream",
    "sockets": "Throughput by websocket",
    "latency": "Idle latency",
    "mixed": "Everyday use",
    "storage": "Stored for a note and its commit",
    "noisy": "Another operator, beside the costliest turns",
    "members": "A member's turn",
    "record": "Turns on a large record",
    "recall": "Recall",
    "slow-model": "Others, while 50 engagements wait for a model",
    "everyday": "Starting and idling",
    "soak": "Memory in the soak",
}


class Table(NamedTuple):
    title: str
    rows: list[list[str]]


def number(figure: float) -> str:
    decimals = 0 if figure >= 100 else 1 if figure >= 10 else 2
    return f"{figure:,.{decimals}f}"


def as_text(results: Results, *, markdown: bool = False) -> str:
    blocks = [(_markdown if markdown else _plain)(table) for table in _tables(results)]
    machines = dict.fromkeys(measured.machine for measured in results.measures.values())
    blocks += [f"Measured on {machine}." for machine in machines]
    return "\n\n".join([*blocks, conclusion(results)[0]])


def as_json(results: Results) -> str:
    """It can be read back with --results."""
    targets = [
        {
            "name": verdict.target.name,
            "figure": verdict.figure,
            "bound": verdict.target.bound,
            "limit": verdict.target.limit,
            "status": verdict.status,
        }
        for verdict in judge(results)
    ]
    document = results.model_dump() | {"targets": targets, "conclusion": conclusion(results)[0]}
    return json.dumps(document, indent=2)


def _tables(results: Results) -> Iterator[Table]:
    for name, title in TITLES.items():
        if (measured := results.measures.get(name)) and not measured.fault:
            yield Table(title, _figures(measured))
    rows = [["", "Measured", "Target", "Verdict"]]
    for verdict in judge(results):
        name, _, bound, limit, unit = verdict.target
        if verdict.figure is not None:
            figure = number(verdict.figure) + unit
            rows.append([name, figure, f"{bound} {limit:g}{unit}", verdict.status])
    if len(rows) > 1:
        yield Table("Targets", rows)


def _figures(measured: Measured) -> list[list[str]]:
    quantities = list(dict.fromkeys(name for runs in measured.runs.values() for name in runs))
    rows = [
        [subject, *(_spread(runs[name]) if name in runs else "" for name in quantities)]
        for subject, runs in measured.runs.items()
    ]
    return [["", *quantities], *rows]


def _spread(runs: list[float]) -> str:
    median, low, high = number(statistics.median(runs)), number(min(runs)), number(max(runs))
    return median if low == high else f"{median} ({low}–{high})"


def _plain(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table.rows)
    return "\n  ".join([table.title, *lines])


def _markdown(table: Table) -> str:
    head, *body = table.rows
    rows = [[table.title, *head[1:]], ["---"] * len(head), *body]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
