"""The targets, and whether the results meet them. A ratio is of medians."""

import operator
from collections.abc import Callable
from typing import Literal, NamedTuple

from benchmarks.contenders import BASELINE, PEERS, SAYSO
from benchmarks.results import Results

TIMED_KINDS = ("hold", "show", "change", "commit")
FIFTHS = tuple(f"{which} fifth MB" for which in ("1st", "2nd", "3rd", "4th", "5th"))
FIRST_RELEASE_BYTES = 6484
"""From `--only storage --program`, naming the `sayso` of release 0.1.0."""

Figure = Callable[[Results], float]
_HOLDS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


class Target(NamedTuple):
    name: str
    figure: Figure
    bound: Literal["at least", "at most", "under"]
    limit: float
    unit: str = "×"


class Verdict(NamedTuple):
    target: Target
    figure: float | None

    @property
    def status(self) -> Literal["met", "missed", "not measured"]:
        if self.figure is None:
            return "not measured"
        return "met" if _HOLDS[self.target.bound](self.figure, self.target.limit) else "missed"


def _of(measure: str, subject: str, quantity: str) -> Figure:
    return lambda results: results.median(measure, subject, quantity)


def _ratio(above: Figure, below: Figure) -> Figure:
    return lambda results: above(results) / below(results)


def _growth(measure: str, quantity: str) -> Figure:
    return _ratio(_of(measure, "large", quantity), _of(measure, "small", quantity))


def _upkeep(quantity: str) -> Figure:
    sizes = "upkeep, large", "upkeep, a tenth"
    return _ratio(*(_of("record", size, quantity) for size in sizes))


def _best_peer_rate(results: Results) -> float:
    return max(results.median("throughput", peer, "turns/s") for peer in PEERS)


def _best_peer_wait(results: Results) -> float:
    return min(results.median("latency", peer, "median ms") for peer in PEERS)


_STREAM = _ratio(_of("throughput", SAYSO, "turns/s"), _best_peer_rate)
_SOCKETS = _ratio(_of("sockets", SAYSO, "turns/s"), _best_peer_rate)
_MIXED = _ratio(_of("mixed", SAYSO, "turns/s"), _of("mixed", BASELINE, "turns/s"))
_IDLE = _ratio(_of("latency", SAYSO, "median ms"), _best_peer_wait)
_WAITING = _ratio(_of("slow-model", "waiting", "median ms"), _of("slow-model", "idle", "median ms"))
_NOISY = _ratio(_of("noisy", "beside it", "median ms"), _of("noisy", "idle", "median ms"))
_BYTES = _of("storage", SAYSO, "bytes")
_CREEP = _ratio(_of("soak", SAYSO, FIFTHS[-1]), _of("soak", SAYSO, FIFTHS[1]))

TARGETS = (
    Target("Turns/s by stream against the faster peer", _STREAM, "at least", 7),
    Target("Turns/s by websocket against the faster peer", _SOCKETS, "at least", 7),
    Target("Everyday turns/s against release 0.2.0", _MIXED, "at least", 2),
    Target("Idle median against the faster peer's", _IDLE, "at most", 1),
    *(
        Target(
            f"{kind.title()} on the large record", _growth("record", f"{kind} ms"), "at most", 1.5
        )
        for kind in TIMED_KINDS
    ),
    *(
        Target(f"{kind.title()} among ten times the notes", _upkeep(f"{kind} ms"), "at most", 2)
        for kind in ("undo", "replace", "context")
    ),
    Target("Recall among ten times the notes", _growth("recall", "median ms"), "at most", 2),
    Target("A turn with 50 members, against one", _growth("members", "median ms"), "at most", 1.1),
    Target("Others' median while 50 wait for a model", _WAITING, "at most", 1.5),
    Target("Another's median beside the costliest turns", _NOISY, "at most", 2),
    Target("Bytes for a note and its commit", _BYTES, "at most", FIRST_RELEASE_BYTES, " B"),
    Target("Peak memory in the soak", _of("soak", SAYSO, "peak MB"), "under", 800, " MB"),
    Target("Memory growth in the soak", _CREEP, "at most", 1.05),
    Target("Idle CPU", _of("everyday", SAYSO, "idle CPU %"), "under", 3, "%"),
    Target("Warm start to healthy", _of("everyday", SAYSO, "warm start s"), "under", 4, " s"),
    Target("`sayso say`", _of("everyday", SAYSO, "say s"), "under", 0.5, " s"),
)


def judge(results: Results) -> list[Verdict]:
    verdicts = []
    for target in TARGETS:
        try:
            verdicts.append(Verdict(target, target.figure(results)))
        except KeyError:
            verdicts.append(Verdict(target, None))
    return verdicts


def conclusion(results: Results) -> tuple[str, int]:
    """The last line, and the exit status."""
    verdicts = judge(results)
    missed = [verdict.target.name for verdict in verdicts if verdict.status == "missed"]
    failed = [f"{name} ({one.fault})" for name, one in results.measures.items() if one.fault]
    measured = sum(verdict.figure is not None for verdict in verdicts)
    sentences = [f"Missed: {'; '.join(missed)}." if missed else "No target was missed."]
    if failed:
        sentences.append(f"Failed its check: {'; '.join(failed)}.")
    if measured < len(verdicts):
        sentences.append(f"Only {measured} of {len(verdicts)} were measured.")
    if any(one.trial for one in results.measures.values()):
        sentences.append("These are trial figures, not fit to publish.")
    return " ".join(sentences), int(bool(missed or failed))
