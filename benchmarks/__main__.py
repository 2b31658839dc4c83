"""Measures Sayso beside its peers."""

import argparse
from pathlib import Path

import uvloop

from benchmarks.contenders import SAYSO
from benchmarks.measures import speed
from benchmarks.rig import Plan, open_rig
from sayso.cli.stoppable import run_stoppable

MEASURES = {"throughput": speed.throughput, "sockets": speed.sockets, "latency": speed.latency}


async def measure(names: list[str], plan: Plan) -> None:
    async with open_rig() as rig:
        for name in names:
            async for subject, figures in MEASURES[name](rig, plan):
                print(name, subject, {key: round(value, 3) for key, value in figures.items()})


parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
parser.add_argument("--contenders", nargs="+", default=[SAYSO])
parser.add_argument("--runs", type=int, default=1)
parser.add_argument("--quick", action="store_true")
parser.add_argument("--profile", type=Path)
args = parser.parse_args()
run_stoppable(
    measure(args.only, Plan(args.runs, args.quick, tuple(args.contenders), args.profile)),
    uvloop.new_event_loop,
)
