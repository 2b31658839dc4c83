"""All that the pipeline must know of a verb."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Generic, TypeVar

from sayso.handlers.needs import Needs, no_search
from sayso.handlers.state import Decision, State
from sayso.schemas.base import Role
from sayso.schemas.findings import Quest

C = TypeVar("C")


@dataclass(frozen=True, slots=True)
class Entry(Generic[C]):
    command: type[C]
    decide: Callable[[State, C, datetime], Decision]
    needs: Callable[[State, C], Needs]
    """What to load. The state that it is given has everything but items."""
    seeks: Callable[[C], Quest | None] = no_search
    """What to ask of search, before the transaction."""
    _: KW_ONLY
    agents: bool = False
    """Whether an agent may use it. No grant opens one that says no."""
    role: Role = "contributor"
    """The least role that may use it. `authority.may_write` then checks each write."""
    writes: bool = True
    """If not, a doubtful reading of it is run without a question."""
