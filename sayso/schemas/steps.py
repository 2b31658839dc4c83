"""What a step leaves behind: its row's `result`, and the client's focus."""

from sayso.schemas.base import Frozen, Outcome
from sayso.schemas.intents import Command
from sayso.schemas.records import Ref
from sayso.schemas.replies import Prompt
from sayso.schemas.results import Event


class Question(Frozen):
    prompt: Prompt
    seq: int
    about: tuple[Ref, ...] = ()
    """The versions that it is bound to."""
    answers: tuple[Command, ...]
    """What a yes runs, or for a "which" question, what each option runs."""


class Focus(Frozen):
    """What the last reply to one client left in view."""

    seq: int = 0
    addressed: int | None = None
    acknowledged: bool = False
    """The addressed item is a grant that this reply acknowledged."""
    listed: tuple[Ref, ...] = ()
    """The notes of a tray of several, when this reply showed one."""
    question: Question | None = None


class StepResult(Frozen):
    events: tuple[Event, ...]
    outcome: Outcome | None = None
    """The turn's outcome so far."""
    remaining: tuple[Command, ...] = ()
    """Empty in the final step, which alone has the next three."""
    tray: tuple[tuple[int, int], ...] = ()
    """Number and version of each card in the reply's `held`."""
    held_total: int = 0
    question: Prompt | None = None
    found: tuple[Ref, ...] = ()
    shared_grants: tuple[Ref, ...] = ()
    """What the step read beyond its engagement's own rows, so that replay needs no model and
    no other engagement: the notes that search found, and the operator's `everywhere` grants."""
