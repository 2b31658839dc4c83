"""Measures Sayso beside its peers, and exits with 1 if it misses a target."""

import argparse
import sys
from collections.abc import AsyncIterator, Callable
from importlib.util import find_spec
from pathlib import Path

import uvloop

from benchmarks import report
from benchmarks.chart import chart
from benchmarks.contenders import CONTENDERS, PEERS
from benchmarks.load import WrongResult
from benchmarks.machine import describe
from benchmarks.measures import (
    everyday,
    growth,
    members,
    mixed,
    noisy,
    slow_model,
    soak,
    speed,
    storage,
)
from benchmarks.results import FEWEST_RUNS, Measured, Results, Sample, read_results
from benchmarks.rig import Plan, Rig, open_rig
from benchmarks.targets import conclusion
from sayso.cli.stoppable import run_stoppable
from sayso.errors import SaysoError

MEASURES: dict[str, Callable[[Rig, Plan], AsyncIterator[Sample]]] = {
    "throughput": speed.throughput,
    "sockets": speed.sockets,
    "latency": speed.latency,
    "mixed": mixed.mixed,
    "storage": storage.storage,
    "noisy": noisy.noisy,
    "members": members.members,
    "record": growth.record,
    "recall": growth.recall,
    "slow-model": slow_model.slow_model,
    "everyday": everyday.everyday,
    "soak": soak.soak,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=MEASURES, metavar="MEASURE", help=", ".join(MEASURES))
    add("--contenders", nargs="+", choices=CONTENDERS, metavar="NAME", help=", ".join(CONTENDERS))
    add("--runs", type=int, metavar="N", help=f"default {FEWEST_RUNS}, or 1 with --quick")
    add("--quick", action="store_true", help="short windows and small records, for a trial")
    add("--results", type=Path, metavar="FILE", help="save as JSON, merged with what FILE holds")
    add("--report", action="store_true", help="measure nothing; report what --results holds")
    add("--chart", type=Path, metavar="FILE", help="draw the chart, as SVG")
    add("--profile", type=Path, metavar="FILE", help="profile the last timed window with py-spy")
    add("--program", type=Path, metavar="FILE", help="measure another installation's `sayso`")
    add("--baseline", type=Path, metavar="FILE", help="release 0.2.0's `sayso`, for `mixed`")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--markdown", action="store_true", help="print Markdown tables")
    args = parser.parse_args()
    if args.runs is not None and args.runs < 1:
        parser.error("--runs must be at least 1")
    if args.report and not (args.results and args.results.exists()):
        parser.error("--report needs --results, naming a file that exists")
    for file in (args.results, args.chart, args.profile):
        if file and (file.is_dir() or not file.parent.is_dir()):
            parser.error(f"cannot write {file}: name a file in a folder that exists")
    for file in (args.program, args.baseline):
        if file and not file.is_file():
            parser.error(f"{file} is not there: name the `sayso` command of an installation")
    return args


async def measure(names: list[str], plan: Plan, results: Results, file: Path | None) -> None:
    if {"throughput", "latency"}.intersection(names):
        for peer in set(PEERS).intersection(plan.contenders):
            if not find_spec(peer.lower()):
                raise SaysoError(f"{peer} is not installed; run `make bench`, which installs it")
    trial = plan.quick or plan.runs < FEWEST_RUNS or plan.profile is not None
    async with open_rig(plan.program) as rig:
        machine = await describe(rig)
        for name in names:
            measured = Measured(machine=machine, trial=trial)
            try:
                async for sample in MEASURES[name](rig, plan):
                    measured.add(sample)
                    figures = (f"{key} {report.number(v)}" for key, v in sample.figures.items())
                    print(f"{name}, {sample.subject}: {', '.join(figures)}", file=sys.stderr)
            except* WrongResult as faults:
                measured.fault = str(_first(faults))
            results.record(name, measured)
            if file:  # After each measure, so that an interrupted run keeps what it finished.
                file.write_text(results.model_dump_json(indent=2) + "\n")


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def main() -> int:
    args = arguments()
    results = read_results(args.results) if args.results else Results(measures={})
    if not args.report:
        runs = args.runs or (1 if args.quick else FEWEST_RUNS)
        contenders = tuple(args.contenders or CONTENDERS)
        plan = Plan(runs, args.quick, contenders, args.profile, args.program, args.baseline)
        names = list(dict.fromkeys(args.only or MEASURES))
        run_stoppable(measure(names, plan, results, args.results), uvloop.new_event_loop)
    if args.chart and (drawing := chart(results)):
        args.chart.write_text(drawing, encoding="utf-8")
    elif args.chart:
        print("No chart was drawn: it needs throughput, sockets or latency.", file=sys.stderr)
    last_line, status = conclusion(results)
    if args.json:
        print(report.as_json(results), flush=True)
        print(last_line, file=sys.stderr)
    else:
        print(report.as_text(results, markdown=args.markdown))
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SaysoError as error:
        print(f"benchmarks: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
