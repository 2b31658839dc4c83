"""`sayso eval`: scores the configured classifier on labelled turns. It needs no server."""

import argparse
import asyncio
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from sayso.cli.options import settings_from
from sayso.cli.plain_text import one_line
from sayso.errors import SaysoError
from sayso.files.decoding import encoding_of, pieces, unmarked, whole_lines
from sayso.files.findings import BadLine
from sayso.language.classifier import Classifier
from sayso.language.evaluation import LabelledTurn, Miss, Report, evaluate
from sayso.models.embedding import load_embedder

MISSES_SHOWN = 20
TEXT_SHOWN = 80


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="JSONL of labelled turns; - reads stdin")
    parser.add_argument("--json", action="store_true", help="print the whole report as JSON")
    parser.add_argument("--encoding", metavar="NAME", help="the file's encoding, if not evident")


def run(args: argparse.Namespace) -> int:
    try:
        turns = list(_read(args.file, args.encoding))
    except OSError as error:
        raise SaysoError(f"{args.file}: {error.strerror}") from None
    except SaysoError as error:
        raise SaysoError(one_line(f"{args.file}: {error}")) from None
    if not turns:
        raise SaysoError(f"{args.file} holds no turns")
    settings = settings_from(args)
    embedder = load_embedder(settings)
    classifier = Classifier(settings, embedder)
    report = asyncio.run(_score(classifier, turns))
    readers = ["grammar"]
    readers += ["local model"] if embedder else []
    readers += [settings.claude_model] if classifier.asks_claude else []
    if args.json:
        print(json.dumps({"readers": readers, **report.model_dump()}, indent=2))
    else:
        print("\n".join(_table(readers, report)))
    return 0


async def _score(classifier: Classifier, turns: list[tuple[int, LabelledTurn]]) -> Report:
    try:
        return await evaluate(classifier, turns)
    finally:
        await classifier.aclose()


def _read(name: str, encoding: str | None) -> Iterator[tuple[int, LabelledTurn]]:
    content = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    file = io.BytesIO(content)
    for number, line in enumerate(whole_lines(pieces(file, encoding or encoding_of(file))), 1):
        if entry := unmarked(line).strip():
            yield number, _turn(number, entry)


def _turn(number: int, entry: str) -> LabelledTurn:
    try:
        return LabelledTurn.model_validate_json(entry)
    except ValidationError as error:
        first = error.errors()[0]
    field = ".".join(part for part in first["loc"] if isinstance(part, str))
    if field:
        raise BadLine(number, f"{field}: {first['msg'].removeprefix('Value error, ')}")
    example = '{"text": "save 1", "intent": "commit_assertion"}'
    cause = first["msg"].replace("at line 1 column", "at column")
    raise BadLine(number, f"{cause}. Each line is one object, such as {example}")


def _table(readers: list[str], report: Report) -> Iterator[str]:
    yield f"Read by: {', '.join(readers)}\n"
    rows = [(name, score.turns, score.right) for name, score in report.by_intent.items()]
    width = max(len("intent"), *(len(name) for name in report.by_intent))
    yield f"{'intent':<{width}}  turns  right"
    for name, turns, right in [*rows, ("all", report.turns, report.right)]:
        yield f"{name:<{width}}  {turns:>5}  {right:>5}  {right / turns:>6.1%}"
    yield f"\nAsked first:  {report.asked_first}"
    yield f"Wrong writes: {report.wrong_writes}"
    yield f"Decided by:   {_counts(report.decided_by)}"
    yield f"Fallbacks:    {_counts(report.fallbacks)}"
    yield f"Time a turn:  median {report.median_ms} ms, slowest {report.slowest_ms} ms"
    worst_first = sorted(report.misses, key=lambda miss: not miss.wrong_write)
    if worst_first:
        yield "\nMisses:"
    yield from map(_miss, worst_first[:MISSES_SHOWN])
    if len(worst_first) > MISSES_SHOWN:
        yield f"  and {len(worst_first) - MISSES_SHOWN} more; --json lists them all"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items())) or "none"


def _miss(miss: Miss) -> str:
    got = " ".join([" + ".join(miss.got), *map(str, miss.numbers)])
    remark = " (wrong write)" if miss.wrong_write else " (asked)" if miss.asked else ""
    text = one_line(miss.text[:TEXT_SHOWN])
    return (
        f"  line {miss.line}: {text}\n    expected {' + '.join(miss.expected)}, got {got}{remark}"
    )
