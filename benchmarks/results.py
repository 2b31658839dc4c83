"""What was measured, as it is saved and merged."""

import statistics
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from sayso.errors import SaysoError

FEWEST_RUNS = 3


class Sample(NamedTuple):
    """One run's figures for one subject: a contender, or a condition."""

    subject: str
    figures: dict[str, float]


class Measured(BaseModel):
    machine: str
    trial: bool
    """Made with --quick, --profile or too few runs, and so not fit to publish."""
    fault: str | None = None
    """Why its figures are void, if a check failed."""
    runs: dict[str, dict[str, list[float]]] = {}
    """By subject and then by quantity, each run's figure."""

    def add(self, sample: Sample) -> None:
        for quantity, figure in sample.figures.items():
            self.runs.setdefault(sample.subject, {}).setdefault(quantity, []).append(figure)


class Results(BaseModel):
    measures: dict[str, Measured]

    def record(self, measure: str, measured: Measured) -> None:
        """Replaces the subjects that were measured again. Others stay, if they are comparable."""
        old = self.measures.get(measure)
        if old and not old.fault and (old.machine, old.trial) == (measured.machine, measured.trial):
            measured = measured.model_copy(update={"runs": old.runs | measured.runs})
        self.measures[measure] = measured

    def runs(self, measure: str, subject: str, quantity: str) -> list[float]:
        """Raises KeyError for what was not measured, or is void."""
        measured = self.measures[measure]
        return ({} if measured.fault else measured.runs)[subject][quantity]

    def median(self, measure: str, subject: str, quantity: str) -> float:
        return statistics.median(self.runs(measure, subject, quantity))


def read_results(file: Path) -> Results:
    try:
        return Results.model_validate_json(file.read_bytes())
    except FileNotFoundError:
        return Results(measures={})
    except ValidationError:
        raise SaysoError(f"{file} does not hold benchmark results; name another file") from None
