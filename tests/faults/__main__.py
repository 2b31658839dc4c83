"""python -m tests.faults: the long run. README.md has the method."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from sayso.cli.stoppable import run_stoppable
from tests.faults import harness
from tests.faults.faults import FAULTS, impossible


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.faults", argument_default=argparse.SUPPRESS
    )
    parser.add_argument("--seed", type=int)
    parser.add_argument("--turns", type=positive, help="at least this many")
    parser.add_argument("--faults", type=positive)
    parser.add_argument("--at-once", type=positive, help="the most faults in one round")
    parser.add_argument("--crowd", type=positive, help="multiplies the 16 clients")
    parser.add_argument("--stuck-seconds", type=float)
    parser.add_argument("--local-model", action=argparse.BooleanOptionalAction)
    parser.add_argument("--pooler", choices=("session", "transaction"), help="run behind PgBouncer")
    parser.add_argument("--kinds", nargs="+", choices=FAULTS, metavar="FAULT", help="only these")
    plan = harness.Plan(**vars(parser.parse_args()))
    for kind, why in impossible().items():
        note(f"Skipping {kind}: {why}.")
    if not set(plan.kinds) - impossible().keys():
        return 2

    folder = Path(tempfile.mkdtemp(prefix="sayso-faults-"))
    folder.chmod(0o755)
    note(f"Data and logs are in {folder}, and stay there if a check fails.")
    figures = run_stoppable(harness.run(folder, plan, note))
    shutil.rmtree(folder)

    every = [seconds for times in figures.resumed.values() for seconds in times]
    rows = {kind: figures.resumed[kind] for kind in FAULTS if kind in figures.resumed}
    print("| Fault | Times | Median to resume (s) | Worst (s) |\n|---|--:|--:|--:|")
    for kind, times in (rows | {"All": every}).items():
        print(f"| {kind} | {len(times)} | {median(times):.2f} | {max(times):.2f} |")
    late = sum(s > FAULTS[kind].target_seconds for kind, times in rows.items() for s in times)
    print(
        f"\nSeed {plan.seed}: {figures.turns:,} turns, {figures.erasures} erasures"
        f" and {len(every)} faults"
        f" in {figures.seconds:.0f} s. Every check passed."
        f" {late} of the recoveries missed their target."
    )
    if stalls := figures.stalls:
        print(
            f"While a worker stayed paused, every engagement had gone past it after"
            f" {median(stalls):.1f} s (median) and {max(stalls):.1f} s at worst."
        )
    # The target is for one fault at a time.
    return 1 if late and plan.at_once == 1 else 0


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def note(line):
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
