"""A whole turn, read by trying each rule in order of how sure it is."""

import re
from dataclasses import dataclass
from typing import Literal

from sayso.language import grants, spans
from sayso.language.grammar import answers, choices, holds, lookups, sentences, sequence, targets
from sayso.language.grammar.corrections import bare, correction
from sayso.language.grammar.courtesy import FILLERS
from sayso.language.grammar.lookalikes import musing
from sayso.language.grammar.phrases import vocabulary
from sayso.language.grammar.tokens import Words
from sayso.language.reading import Part
from sayso.schemas.intents import (
    Affirm,
    Change,
    Command,
    Commit,
    Converse,
    Decline,
    Edit,
    Hold,
    Recall,
    Remove,
    Revoke,
    Scene,
    Show,
    Target,
)

_QUOTED_CHANGE = re.compile(r'change (\d{1,9}) to "(.*)"', re.DOTALL)
_REPORTING = vocabulary("said says say told tell asked wrote typed help helped let made saw")
_SPEAKER = vocabulary("i i'm i've i'd we that's")
_ADDRESSING = sentences.SECOND_PERSON | vocabulary("me what how show tell")
_ABOUT_AN_EDIT = ("supersede", "reading")
_SHORT_ANSWER = 14
_LONG_NOTE = 40
"""In words. Nobody says this much without meaning it to be kept."""


@dataclass(frozen=True, slots=True)
class Parse:
    parts: tuple[Part, ...]
    exact: bool = False
    unsure_of: Literal["answer", "kind"] | None = None
    """Set when `parts` is only the safest guess, and says what a model could help with."""


def parse(text: str, scene: Scene) -> Parse:
    if note := holds.labelled_note(text):
        return _one(note, text, exact=True)
    words = Words(text)
    return (
        _quoted_change(words)
        or _answer(words, scene)
        or _commands(words, scene)
        or _note_then_commands(words, scene)
        or _sentence(words, scene)
    )


def _one(command: Command, text: str, *, exact: bool = False) -> Parse:
    return Parse((Part(command, text),), exact)


def _doubt(proposal: Command | None = None) -> Converse:
    askable = isinstance(proposal, Hold | Commit | Change | Remove)
    return Converse(topic="doubt", proposal=proposal if askable else None)


def _quoted_change(words: Words) -> Parse | None:
    """What the chat page sends for an edit. The text may hold anything, quotes included."""
    found = _QUOTED_CHANGE.fullmatch(words.text.strip())
    if not found or not found[2].strip():
        return None
    target = Target(kind="numbers", numbers=(int(found[1]),))
    change = Change(target=target, edit=Edit(new=found[2].strip(), quoted=True))
    # Typed by hand, `change 1 to "tea" and change 2 to "milk"` has the very same shape.
    edits = [command for clause in sequence.clauses(words, 0, None) for command in clause.commands]
    if len(edits) > 1 and all(isinstance(edit, Change) and edit.edit.quoted for edit in edits):
        return _one(_doubt(change), words.text)
    return _one(change, words.text, exact=True)


def _answer(words: Words, scene: Scene) -> Parse | None:
    text = words.text
    if scene.options and (option := choices.choice(words, scene)) is not None:
        return _one(Affirm(bare=False, option=option), text, exact=True)
    if answers.is_bare_yes(words):
        return _one(Affirm(), text, exact=True)
    if answers.is_bare_no(words):
        return _one(Decline(), text, exact=True)
    if scene.question is None:
        return None
    if meant := choices.by_command(words, scene):
        return Parse(_sharing(meant, text))
    if fixed := correction(words, scene.subject, expected=scene.question in _ABOUT_AN_EDIT):
        agrees = answers.opens_with_yes(words)
        change = Change(edit=fixed.edit, correction=True, agrees=agrees)
        return _one(change if fixed.sure else _doubt(change), text)
    found = answers.answer(words)
    if found is None:
        return None
    if found.kind == "doubt":
        return _one(_doubt(), text)
    command = Affirm(bare=False) if found.kind == "yes" else Decline(bare=False)
    return Parse(answered(command, words, found.end))


def answered(answer: Command, words: Words, end: int) -> tuple[Part, ...]:
    """An answer, and the question that follows it from `end` on, if any."""
    if end == len(words):
        return (Part(answer, words.text),)
    rest, cut = words.part(end), words.offset(end)
    question = lookups.lookup(rest) or Recall(query=rest.text)
    return Part(answer, words.text[:cut]), Part(question, words.text[cut:])


def _sharing(commands: list[Command], text: str) -> tuple[Part, ...]:
    """Commands that were said in one breath. The first gets the words."""
    return tuple(Part(command, "" if at else text) for at, command in enumerate(commands))


def _commands(words: Words, scene: Scene, start: int = 0) -> Parse | None:
    clauses = sequence.clauses(words, start, scene.subject)
    if not clauses:
        return None
    text, end = words.text, clauses[-1].end
    rest = words.part(end) if end < len(words) else None
    if rest is not None and not sequence.can_follow(rest, words, end):
        return None
    commands = [command for clause in clauses for command in clause.commands]
    offset = words.offset(start) if start else 0
    if not all(clause.sure for clause in clauses):
        return _one(_doubt(commands[0] if len(commands) == 1 else None), text[offset:])

    parts: list[Part] = []
    if scene.question and not start and (cut := choices.before_commands(words, commands)):
        offset = words.offset(cut)
        answer = Affirm(bare=False) if answers.opens_with_yes(words) else Decline(bare=False)
        parts.append(Part(answer, text[:offset]))
    for clause in clauses:
        parts += _sharing(clause.commands, text[offset : words.offset(clause.end)])
        offset = words.offset(clause.end)
    if rest is not None:
        last = holds.labelled_note(rest.text) or _sentence(rest, Scene()).parts[0].command
        parts.append(Part(last, text[offset:]))
    exact = rest is None and not any(isinstance(command, Converse) for command in commands)
    return Parse(tuple(parts), exact)


def _note_then_commands(words: Words, scene: Scene) -> Parse | None:
    """As in "Milk is in the door, save it"."""
    cut = sequence.sequel(words, 1)
    if cut == len(words):
        return None
    head = words.part(0, cut)
    asked_for = holds.requested_note(head)
    commands = _commands(words, scene, cut)
    if commands is None or isinstance(commands.parts[0].command, Converse):
        return None
    first = commands.parts[0].command
    said = words.text[: words.offset(cut)]
    if (found := lookups.lookup(head)) or (found := _revocation(head)):
        return Parse((Part(found, said), *commands.parts))
    if (verdict := answers.answer(head)) or sentences.small_talk(head):
        # "Looks good, save it" and "that's wrong, drop it" only comment on the command.
        fitting = "yes" if isinstance(first, Commit) else "no"
        if verdict and verdict.kind != fitting:
            return _one(_doubt(first), words.text)
        return Parse((Part(first, said + commands.parts[0].words), *commands.parts[1:]))
    if not _may_precede(head, words.pause(cut), asked_for):
        return None
    note = asked_for or holds.plain_note(head)
    if isinstance(first, Commit | Change | Remove) and first.target.kind in ("that", "those"):
        # In "I like this song, save it" and "it's gone off, bin it", "it" is not the note.
        if not isinstance(first, Commit):
            return None
        if not asked_for and not {"this", "these"}.isdisjoint(head.keys[1:]) and not _dated(head):
            return _one(_doubt(note), words.text)
    return Parse((Part(note, said), *commands.parts))


def _dated(words: Words) -> bool:
    return any(found.kind != "number" for found in spans.find(words.text))


def _may_precede(head: Words, paused: bool, asked_for: Hold | None) -> bool:
    """Whether these words are a note of their own, and no part of the command after them."""
    if asked_for:
        return bool(asked_for.text) and (paused or sentences.is_statement(Words(asked_for.text)))
    start = FILLERS.skip(head)
    if head[start] in sentences.CONDITIONS or head[len(head) - 1] in _REPORTING:
        return False
    if "?" in head.text or sentences.opens_question(head, start) or grants.match(head.text):
        return False
    if sentences.is_statement(head, start):
        return paused or _REPORTING.isdisjoint(head.keys)
    plain = sentences.SECOND_PERSON.isdisjoint(head.keys) and not sentences.is_request(head, start)
    return (
        plain
        and len(head) - start >= (2 + head[start + 1].isdecimal())
        and (paused or _dated(head))
    )


def _revocation(words: Words) -> Revoke | None:
    found = grants.match(words.text)
    if not isinstance(found, grants.Revocation):
        return None
    start = FILLERS.skip(words)
    if words[start] not in _SPEAKER and sentences.is_statement(words, start):
        return None
    return Revoke(capabilities=found.capabilities)


def _sentence(words: Words, scene: Scene) -> Parse:
    """Anything that is not a command on an item."""
    text = words.text
    if note := holds.requested_note(words):
        return _one(note if note.text else Show(verb="help"), text)
    if revocation := _revocation(words):
        return _one(revocation, text)
    if found := lookups.lookup(words):
        return _one(found, text, exact=True)
    if fixed := correction(words, scene.subject):
        change = Change(edit=fixed.edit, correction=True)
        if fixed.sure or scene.subject:
            return _one(change if fixed.sure else _doubt(change), text)
    if topic := sentences.small_talk(words):
        return _one(
            _doubt() if scene.question and topic == "other" else Converse(topic=topic), text
        )
    if not words.keys:
        return _one(Converse(), text)
    if thought := musing(words):
        return _one(thought, text)
    if reply := _reply(words, scene):
        return reply
    return _told_or_asked(words, scene)


def _reply(words: Words, scene: Scene) -> Parse | None:
    """Words that answer something, but that the closed vocabulary did not settle."""
    text, found = words.text, answers.answer(words)
    if found and found.end == len(words):
        if found.kind == "no" and answers.opens_with_no(words):
            return _one(Decline(bare=False), text)
        return _one(Converse(topic="doubt" if found.kind == "doubt" else "other"), text)
    if scene.question is None:
        # "No, the kitchen" objects to something, but does not say what.
        objects = words[0] == "no" and words.pause(1) and len(words) <= 3
        return _one(_doubt(), text) if objects and scene.subject else None
    if scene.options and (named := targets.target(words, 0)) and named[1] == len(words):
        return _one(_doubt(), text)
    if answers.opens_with_no(words) and not answers.amends(words):
        return _one(Decline(bare=False), text)
    if answers.opens_with_no(words) or answers.opens_like_an_answer(words):
        return Parse((Part(_doubt(), text),), unsure_of=None if answers.amends(words) else "answer")
    return None


def _told_or_asked(words: Words, scene: Scene) -> Parse:
    text, start = words.text, FILLERS.skip(words)
    if sentences.is_request(words, start):
        return _one(Converse(topic="request"), text)
    if sentences.opens_question(words, start):
        return _one(Recall(query=text.strip()), text)
    if recall := _question_after_a_statement(words):
        return _one(recall, text)
    if words.question_mark(len(words)):
        return _one(Recall(query=text.strip()), text)

    parts = (Part(holds.plain_note(words), text),)
    if scene.question and len(words) <= _SHORT_ANSWER and answers.might_answer(words):
        return Parse(parts, unsure_of="answer")
    if len(words) > _LONG_NOTE or sentences.is_statement(words, start) or _looks_jotted(words):
        return Parse(parts)
    return Parse(parts, unsure_of=None if grants.match(text) else "kind")


def _looks_jotted(words: Words) -> bool:
    """Shorthand like "Dentist on Friday at 3pm", or a script that the model cannot read."""
    if not any(word.isascii() for word in words.keys):
        return True
    return any(map(sentences.is_figure, words.keys)) and _ADDRESSING.isdisjoint(words.keys)


def _question_after_a_statement(words: Words) -> Recall | None:
    """As in "I moved to Leeds, where is the nearest gym?"."""
    if len(words) > _LONG_NOTE:
        return None
    asked = words.question_mark(len(words))
    for at in range(1, len(words)):
        if not (words.pause(at) or words[at] in ("so", "but", "and")) or words.quoted(at):
            continue
        start = FILLERS.skip(words, at)
        if sentences.opens_question(words, start) and (
            asked or sentences.plainly_asks(words, start)
        ):
            head = words.part(0, at)
            if sentences.is_statement(head, FILLERS.skip(head)) and "?" not in head.text:
                return Recall(
                    query=words.said(start), passing_fact=bare(holds.plain_note(head).text)
                )
            return Recall(query=words.text.strip())
    return None
