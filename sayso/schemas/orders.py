"""Commands without wording: the `text` of a turn whose form is "command". A public format."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    model_validator,
)

from sayso.schemas import intents as i
from sayso.schemas import limits
from sayso.schemas.base import Frozen, GuestRole, ItemState, Seq
from sayso.schemas.problems import explain


def _storable(text: str) -> str:
    if "\0" in text or not text.strip():
        raise ValueError("holds a NUL character" if "\0" in text else "is empty")
    return text


_Count = Annotated[int, Field(strict=True, ge=1, le=limits.LARGEST_NUMBER)]
_Text = Annotated[str, Field(max_length=limits.TEXT_CHARS), AfterValidator(_storable)]
_Topic = Annotated[str, Field(max_length=limits.TOPIC_CHARS), AfterValidator(_storable)]
_Name = Annotated[str, Field(max_length=limits.NAME_CHARS), AfterValidator(_storable)]
_Reason = Annotated[str, Field(max_length=limits.SOURCE_CHARS), AfterValidator(_storable)]
_WAYS = ("items", "all", "turn", "everything", "member")


class Named(Frozen):
    model_config = ConfigDict(extra="forbid")

    number: _Count
    version: _Count
    outdates: _Count | None = None
    """For a commit: the saved note that the draft was shown to outdate."""


class Order(Frozen):
    model_config = ConfigDict(extra="forbid")

    verb: str
    items: tuple[Named, ...] = Field((), max_length=limits.ITEMS_PER_STEP)
    all: bool = False
    """In place of `items`: the tray, as far as `seen_seq` has seen it."""
    text: _Text | None = None
    topic: _Topic | None = None
    place: FiniteFloat | None = None
    until: date | None = None
    reason: _Reason | None = None
    on: bool = True
    turn: Annotated[Seq, Field(ge=1)] | None = None
    everything: bool = False
    member: _Name | None = None
    role: GuestRole | None = None
    called: _Name | None = None
    option: Annotated[int, Field(strict=True, ge=0, lt=100)] | None = None
    states: tuple[ItemState, ...] = Field(("committed",), min_length=1, max_length=5)

    @model_validator(mode="after")
    def _fits_its_verb(self) -> Self:
        form = _FORMS.get(self.verb)
        if form is None:
            raise ValueError(f"verb is one of {', '.join(_FORMS)}")
        given = self.model_dump(exclude_defaults=True, exclude={"verb"}).keys()
        if stray := given - set(form.takes.split()):
            raise ValueError(f"{self.verb} takes no {min(stray)}")
        if form.items and len(self.items) != form.items:
            raise ValueError(f"{self.verb} takes exactly {form.items} in items")
        ways = [way for way in form.takes.split() if way in _WAYS]
        if ways and len(given & set(ways)) != 1:
            raise ValueError(f"{self.verb} needs {' or '.join(ways)}, and only one of them")
        if missing := set(form.needs.split()) - given:
            raise ValueError(f"{self.verb} needs {min(missing)}")
        return self

    def command(self) -> i.Command:
        return _FORMS[self.verb].build(self)

    def plainly(self) -> str:
        """As a person might have said it, for the conversation."""
        numbers = [str(item.number) for item in self.items]
        which = ", ".join(numbers[: limits.NUMBERS_LISTED])
        if (more := len(numbers) - limits.NUMBERS_LISTED) > 0:
            which += f" and {more} more"
        form = _FORMS[self.verb]
        words = form.words if isinstance(form.words, str) else form.words(self)
        return words.format(*numbers, which=which or "all", **vars(self))


def read_order(text: str) -> Order:
    try:
        return Order.model_validate_json(text)
    except ValidationError as error:
        raise ValueError(f"the text of a command is JSON: {explain(error)}") from None


def _target(order: Order, part: slice = slice(None)) -> i.Target:
    if order.all:
        return i.Target(kind="all")
    items = order.items[part]
    numbers, versions = tuple(n.number for n in items), tuple(n.version for n in items)
    return i.Target(kind="numbers", numbers=numbers, versions=versions)


class _Form(NamedTuple):
    takes: str
    words: str | Callable[[Order], str]
    build: Callable[[Order], i.Command]
    items: int = 0
    needs: str = ""


def _commit(order: Order) -> i.Commit:
    marked = tuple((item.number, item.outdates) for item in order.items if item.outdates)
    return i.Commit(target=_target(order), outdates=marked)


def _flag(verb: Any, on: str, off: str) -> _Form:
    return _Form(
        "items on",
        lambda o: on if o.on else off,
        lambda o: i.Flag(verb=verb, target=_target(o), on=o.on),
    )


def _show(verb: Any, words: str) -> _Form:
    return _Form("", words, lambda _: i.Show(verb=verb))


def _proposal(order: Order) -> str:
    if order.text:
        return "Propose changing {which} to “{text}”"
    return "Propose putting {which} under {topic}" if order.topic else "Propose retracting {which}"


def _erasure(order: Order) -> str:
    if order.everything or order.member:
        return f"Erase everything {'of {member}' if order.member else 'here'} for good"
    return "Erase turn {turn} for good" if order.turn else "Erase {which} for good"


_FORMS = {
    "add_knowledge": _Form(
        "text topic place",
        "{text}",
        lambda o: i.Hold(text=(o.text or "").strip(), literal=True, topic=o.topic, place=o.place),
        needs="text",
    ),
    "commit_assertion": _Form("items all", "Save {which}", _commit),
    "discard_held": _Form("items all", "Discard {which}", lambda o: i.Remove(target=_target(o))),
    "retract_assertion": _Form(
        "items reason",
        "Retract {which}",
        lambda o: i.Remove(verb="retract_assertion", target=_target(o), reason=o.reason),
    ),
    "restore_assertion": _Form("items", "Restore {which}", lambda o: i.Restore(target=_target(o))),
    "change_assertion": _Form(
        "items text",
        "Change {which} to “{text}”",
        lambda o: i.Change(target=_target(o), edit=i.Edit(new=o.text or "", quoted=True)),
        items=1,
        needs="text",
    ),
    "replace_assertion": _Form(
        "items text",
        "Replace {0} with {1}",
        lambda o: i.Replace(
            target=_target(o, slice(1)),
            draft=_target(o, slice(1, 2)),
            text=o.text and o.text.strip(),
        ),
        items=2,
    ),
    "keep_both": _Form("items", "Keep both ({which})", lambda o: i.KeepBoth(target=_target(o))),
    "split_assertion": _Form(
        "items", "Split {which}", lambda o: i.Split(target=_target(o)), items=1
    ),
    "pin_assertion": _flag("pin_assertion", "Pin {which}", "Unpin {which}"),
    "scope_assertion": _flag(
        "scope_assertion", "Make {which} apply everywhere", "Make {which} apply only here"
    ),
    "secret_assertion": _flag("secret_assertion", "{which} is a secret", "{which} is no secret"),
    "file_assertion": _Form(
        "items topic",
        lambda o: "Put {which} under {topic}" if o.topic else "Take {which} out of its topic",
        lambda o: i.File(target=_target(o), topic=o.topic),
    ),
    "rename_topic": _Form(
        "topic text",
        "Rename {topic} to {text}",
        lambda o: i.RenameTopic(old=o.topic or "", new=o.text or ""),
        needs="topic text",
    ),
    "expire_assertion": _Form(
        "items until",
        lambda o: "{which} holds until {until}" if o.until else "{which} does not expire",
        lambda o: i.Expire(target=_target(o), day=o.until.isoformat() if o.until else None),
    ),
    "propose_revision": _Form(
        "items text topic reason",
        _proposal,
        lambda o: i.ProposeRevision(
            target=_target(o), text=o.text and o.text.strip(), topic=o.topic, reason=o.reason
        ),
        items=1,
    ),
    "erase": _Form(
        "items turn everything member",
        _erasure,
        lambda o: i.Erase(target=_target(o), turn=o.turn, everything=o.everything, member=o.member),
    ),
    "set_member": _Form(
        "member role called",
        lambda o: "Give {member} the role of {role}" if o.role else "Take {member} out",
        lambda o: i.SetMember(member=o.member or "", role=o.role, called=o.called),
    ),
    "revoke_delegation": _Form("items", "Revoke {which}", lambda o: i.Revoke(target=_target(o))),
    "history": _Form(
        "items", "Show the history of {which}", lambda o: i.History(target=_target(o))
    ),
    "undo": _Form("", "Undo", lambda _: i.Undo()),
    "affirm": _Form(
        "option",
        lambda o: "Yes" if o.option is None else f"Choose option {o.option + 1}",
        lambda o: i.Affirm(bare=False, option=o.option),
    ),
    "decline": _Form("", "No", lambda _: i.Decline()),
    "list_notes": _Form(
        "states text", "List notes", lambda o: i.ListNotes(states=o.states, about=o.text or "")
    ),
    "show_changes": _Form("text", "What changed?", lambda o: i.Changes(since=o.text or "")),
    "show_topics": _show("show_topics", "Show topics"),
    "show_more": _show("show_more", "More"),
    "show_held": _show("show_held", "Show held items"),
    "render": _Form("", "Make a brief", lambda _: i.Render()),
}
