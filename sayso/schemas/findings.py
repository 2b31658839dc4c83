"""What a step asks of search before its transaction, and what search found.

Findings name versions and hold no words. They are recorded, so that replay needs no search.
"""

from datetime import datetime
from typing import NamedTuple

from sayso.schemas.base import Frozen
from sayso.schemas.intents import Changes, ListNotes, Recall
from sayso.schemas.records import Ref


class Neighbours(NamedTuple):
    """What lies near a new draft."""

    text: str
    may_be_lookup: bool = False


class Described(NamedTuple):
    """Which of this engagement's saved notes a description names."""

    description: str
    new_words: str = ""
    """What a change would put in, which can tell two candidates apart."""


Quest = Recall | ListNotes | Changes | Neighbours | Described


class Findings(Frozen):
    best: tuple[Ref, ...] = ()
    """In the order to show them. For `Recall`, the answers; for `ListNotes`, one page; for
    `Described`, the one note plainly meant, or else up to five; for `Neighbours`, the notes that
    already have these few words, if they are a look-up."""
    total: int = 0
    """How many fit, shown or not."""
    joined: int = 0
    """How many of `best` are there only because they may end another. They are not in `total`."""
    near: tuple[Ref, ...] = ()
    """Saved notes near a question or a draft, best first."""
    outdated: Ref | None = None
    """The one of `near`, in this engagement, that the draft plainly outdates."""
    rewords: Ref | None = None
    """A held note that the draft says again in other words."""
    topic_of: Ref | None = None
    """A saved note here that the draft plainly resembles, and whose topic it takes."""
    disagree: tuple[tuple[Ref, Ref], ...] = ()
    """Pairs of `best`, the later first."""
    earlier: tuple[Ref, ...] = ()
    """Past versions that search means to give. Loading drops any other that is not current."""
    times: tuple[datetime, ...] = ()
    """For `Changes`: when each of `best` was written. `near` has the versions that they changed."""

    @property
    def refs(self) -> set[Ref]:
        return {*self.best, *self.near, *filter(None, (self.rewords, self.topic_of))}
