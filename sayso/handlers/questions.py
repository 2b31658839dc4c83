"""Asking, and asking again."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sayso.handlers.state import Decision, State
from sayso.schemas import limits
from sayso.schemas.base import Frozen, QuestionKind
from sayso.schemas.intents import Command, Target
from sayso.schemas.records import Item
from sayso.schemas.replies import Prompt
from sayso.schemas.results import Asked
from sayso.schemas.steps import Question

LIFETIME = timedelta(minutes=10)

Aimed = TypeVar("Aimed", bound=Frozen)


def ask(
    state: State,
    kind: QuestionKind,
    answers: Sequence[Command],
    now: datetime,
    *,
    about: Sequence[Item] = (),
    unasked: bool = False,
    **shown: Any,
) -> Decision:
    prompt = Prompt(
        kind=kind,
        numbers=tuple(item.number for item in about),
        verb=answers[0].verb,
        expires_at=now + LIFETIME,
        **shown,
    )
    question = Question(
        prompt=prompt, seq=state.seq, about=tuple(i.ref for i in about), answers=tuple(answers)
    )
    cards = tuple(item.card for item in about[: limits.NUMBERS_LISTED])
    return Decision((Asked(prompt=prompt, cards=cards, unasked=unasked),), question=question)


def ask_again(question: Question) -> Decision:
    return Decision((Asked(prompt=question.prompt, again=True),), question="kept")


def aimed_at(command: Aimed, items: Sequence[Item], **changes: Any) -> Aimed:
    """The same command, for these items by number."""
    target = Target(kind="numbers", numbers=tuple(item.number for item in items))
    return command.model_copy(update={"target": target, **changes})
