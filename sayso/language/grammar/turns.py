"""A whole turn, read by trying each rule in order of how sure it is."""

import re

from sayso.language import grants, spans
from sayso.language.grammar import answers, choices, holds, lookups, sentences, sequence, targets
from sayso.language.grammar.corrections import correction
from sayso.language.grammar.courtesy import FILLERS, LEADS
from sayso.language.grammar.parse import Parse, doubt, whole
from sayso.language.grammar.phrases import vocabulary
from sayso.language.grammar.remarks import remark, revocation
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
    Scene,
    Target,
)

_QUOTED_CHANGE = re.compile(r'change (\d{1,9}) to "(.*)"', re.DOTALL)
_REPORTING = vocabulary("said says say told tell asked wrote typed help helped let made saw hope")
_ABOUT_AN_EDIT = ("supersede", "reading")


def parse(text: str, scene: Scene) -> Parse:
    if note := holds.labelled_note(text):
        return whole(note, text, exact=True)
    words = Words(text)
    return (
        _quoted_change(words)
        or _answer(words, scene)
        or _commands(words, scene)
        or _note_then_commands(words, scene)
        or remark(words, scene)
    )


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
        return whole(doubt(change), words.text)
    return whole(change, words.text, exact=True)


def _answer(words: Words, scene: Scene) -> Parse | None:
    text = words.text
    if scene.options and (option := choices.choice(words, scene)) is not None:
        return whole(Affirm(bare=False, option=option), text, exact=True)
    if answers.is_bare_yes(words):
        return whole(Affirm(), text, exact=True)
    if answers.is_bare_no(words):
        return whole(Decline(), text, exact=True)
    if scene.question is None:
        return None
    if meant := choices.by_command(words, scene):
        return Parse(_sharing(meant, text))
    if fixed := correction(words, scene.subject, expected=scene.question in _ABOUT_AN_EDIT):
        agrees = answers.opens_with_yes(words)
        change = Change(edit=fixed.edit, correction=True, agrees=agrees)
        return whole(change if fixed.sure else doubt(change), text)
    found = answers.answer(words)
    if found is None:
        return None
    if found.kind == "doubt":
        return whole(doubt(), text)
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
        return whole(doubt(commands[0] if len(commands) == 1 else None), text[offset:])

    parts: list[Part] = []
    if scene.question and not start and (cut := choices.before_commands(words, commands)):
        offset = words.offset(cut)
        answer = Affirm(bare=False) if answers.opens_with_yes(words) else Decline(bare=False)
        parts.append(Part(answer, text[:offset]))
    for clause in clauses:
        parts += _sharing(clause.commands, text[offset : words.offset(clause.end)])
        offset = words.offset(clause.end)
    if rest is not None:
        last = holds.labelled_note(rest.text) or remark(rest, Scene()).parts[0].command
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
    if (found := lookups.lookup(head)) or (found := revocation(head)):
        return Parse((Part(found, said), *commands.parts))
    if (fixed := correction(head, scene.subject)) and fixed.sure:
        return Parse((Part(Change(edit=fixed.edit, correction=True), said), *commands.parts))
    if (verdict := answers.answer(head)) or sentences.small_talk(head):
        # "Looks good, save it" and "that's wrong, drop it" only comment on the command.
        fitting = "yes" if isinstance(first, Commit) else "no"
        if verdict and verdict.kind != fitting:
            return whole(doubt(first), words.text)
        return Parse((Part(first, said + commands.parts[0].words), *commands.parts[1:]))
    if not _may_precede(head, words.pause(cut), asked_for):
        return None
    note = asked_for or holds.plain_note(head)
    if isinstance(first, Commit | Change | Remove) and first.target.kind in ("that", "those"):
        # In "I like this song, save it" and "it's gone off, bin it", "it" is not the note.
        if not isinstance(first, Commit):
            return None
        if not asked_for and _points_at_something(head):
            return whole(doubt(note), words.text)
    elif not _stands_apart(head, words, cut):
        return None
    return Parse((Part(note, said), *commands.parts))


def _stands_apart(head: Words, words: Words, cut: int) -> bool:
    """False of "we have three kittens, keep one", where the number counts kittens."""
    if ":" in words.before(cut) or not _REPORTING.isdisjoint(head.keys):
        return False
    if words[LEADS.skip(words, cut)] in ("commit", "discard", "retract"):
        return True
    counts = any(span.kind in ("number", "amount") for span in spans.find(head.text))
    return not counts and "one" not in words.keys[cut : cut + 3]


def _points_at_something(head: Words) -> bool:
    start = FILLERS.skip(head)
    if (item := targets.single(head, start)) and head[item[1]] in sentences.LINKING_VERBS:
        return item[0].kind != "that" or not _dated(head)
    pointing = head[start] in ("that", "thats", "its") or not {"this", "these"}.isdisjoint(
        head.keys
    )
    return pointing and not _dated(head)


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
