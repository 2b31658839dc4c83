"""What the tools return. The descriptions become the output schemas that a model reads."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field


class SavedNote(BaseModel):
    number: int
    text: str
    engagement: str = Field(description="The conversation that the number belongs to, if known.")
    said_at: datetime
    is_earlier_version: bool = Field(False, description="It has since been changed or retracted.")
    proposed_by: str | None = Field(description="Null if the user said it.")
    topic: str | None
    until: date | None = Field(description="The last day that it holds.")
    lapsed: bool = Field(description="That day has passed: it is no longer true.")
    outdated_by: list[int] = Field(description="Later notes, given with it, that may end it.")


class Context(BaseModel):
    text: str = Field(description="Saved notes as Markdown, each with its number.")
    left_out: int = Field(description="How many more there are. recall and list_saved find them.")


class HeldItem(BaseModel):
    number: int
    kind: str = Field(description="note, or grant for a request for authority.")
    text: str
    proposed_by: str | None = Field(description="Null if the user said it.")
    replaces: int | None = Field(description="The saved note that it would change or retract.")
    retracts: bool
    topic: str | None


class Recollection(BaseModel):
    notes: list[SavedNote] = Field(description="Saved notes that answer, best first. May be empty.")
    related: list[SavedNote] = Field(description="Saved notes that are near, but may not answer.")
    waiting: list[HeldItem] = Field(description="Proposals against these notes. NOT saved.")
    message: str = Field(description="The same in words.")


class SavedList(BaseModel):
    notes: list[SavedNote]
    next_after: int | None = Field(description="If there are more, pass this as `after`.")


class Tray(BaseModel):
    held: list[HeldItem] = Field(description="Waiting for the user's decision. None is saved.")
    next_after: int | None = Field(description="If there are more, pass this as `after`.")


class PastVersion(BaseModel):
    version: int
    state: str
    text: str
    actor_kind: str
    actor_name: str
    at: datetime


class History(BaseModel):
    number: int
    kind: str
    state: str = Field(
        description="held, committed, discarded, retracted or erased. Only committed means saved."
    )
    taken_up: bool = Field(
        description="The user applied this change or retraction, which discards its draft."
    )
    versions: list[PastVersion] = Field(description="Oldest first.")


class Proposal(BaseModel):
    status: Literal["held", "nothing_new"] = Field(
        description="held: waiting for the user, NOT saved. nothing_new: the message says why."
    )
    number: int | None = Field(description="The number of what this call held.")
    kind: str | None = Field(description="note, or grant if the words ask for authority.")
    message: str = Field(description="Sayso's own account of what happened.")
    may_outdate: list[SavedNote] = Field(description="Saved notes that it may make stale.")
    link: str | None = Field(description="Where the user decides on it. Give it to them.")
