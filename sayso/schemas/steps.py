"""What a step leaves behind: its row's `result`, and the client's focus."""

from sayso.schemas.base import Frozen, Outcome, Said
from sayso.schemas.findings import Findings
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
    then: tuple[Command, ...] = ()
    """What runs after the answer."""
    otherwise: Said | None = None
    """Words that a no offers to hold as a note."""


class Nearby(Frozen):
    """The saved notes that were shown beside a draft: what "the old one" can mean."""

    draft: int
    numbers: tuple[int, ...]


ELSEWHERE = 0
"""In a focus, stands for a note of another engagement, which has no number here."""


class Focus(Frozen):
    """What the last reply to one client left in view."""

    seq: int = 0
    addressed: int | None = None
    acknowledged: bool = False
    """The addressed item is a grant that this reply acknowledged."""
    listed: tuple[Ref, ...] = ()
    """The notes of a tray of several, when this reply showed one."""
    question: Question | None = None
    subject: int | None = None
    """The one note that this reply saved or recalled: "it", though a bare yes leaves it alone."""
    shown: tuple[int, ...] = ()
    """What this reply listed or recalled, in order."""
    named: tuple[int, ...] = ()
    """Any other items that it spoke of."""
    unheld: Said | None = None
    """The turn's own words, if they were taken for talk or a question: "save that" offers them."""
    # These outlast a reply.
    more: Command | None = None
    nearby: Nearby | None = None
    wrote: tuple[int, ...] = ()
    """The turns that "undo" would reverse, the latest last."""
    met: tuple[tuple[int, ...], ...] = ()
    """The drafts that each of this client's last three turns held or showed."""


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
    findings: Findings | None = None
    shared_grants: tuple[Ref, ...] = ()
    """What the step read beyond its engagement's own rows, so that replay needs no model and
    no other engagement: the notes that search found, and the operator's `everywhere` grants."""
