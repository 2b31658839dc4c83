"""Which note a doubtful command is for, and how far the tray bears it out.

"The gate is fixed, so drop that one" names its note outside the command.
"""

from collections.abc import Callable
from math import prod

from sayso.language.editing import Applied, apply_edit, spans
from sayso.language.likeness import fits, fits_as_an_event, keywords, stems
from sayso.language.reading import Commands, Scene
from sayso.language.tokens import fold
from sayso.language.vocabulary import merged
from sayso.schemas.base import Card
from sayso.schemas.intents import Change, Command, Commit, Remove, Restore, Target

COMPARED_CHARS = 2_000
CLUES = 12
COUNTED_WORDS = 4
NAMED, POSSIBLE, ABSENT = 4.0, 1.0, 0.05
"""A command's odds are multiplied by these, if its note is held, may be there, or is not."""

_NO_CLUE = frozenset(
    stem
    for name in ("grammatical", "command_verbs", "tray_words", "vague", "about_editing")
    for word in merged("words", name)
    for stem in stems(word.replace("'", "")) | stems(word.replace("'", " "))
)
AND = frozenset(merged("words", "and"))

Nearest = Callable[[str], Card | None]
"""The held note that is most like some words in meaning, if any is like them."""


def descriptions(commands: Commands) -> list[str]:
    targets = (vars(command).get("target") for command in commands)
    return [target.description for target in targets if target and target.description]


def fits_one(description: str, scene: Scene) -> bool:
    return _fitting(description, scene) == 1


def _fitting(description: str, scene: Scene) -> int:
    notes = (card.content[:COMPARED_CHARS] for card in scene.tray)
    return sum(fits(description, it) or fits_as_an_event(description, it) for it in notes)


def aimed(
    commands: Commands, text: str, scene: Scene, nearest: Nearest = lambda _: None
) -> tuple[Commands, float]:
    """The commands with their notes found, and what their odds are multiplied by."""
    whole = text if len(commands) == 1 else ""
    each = [_aim(_at_each_note(it, whole, scene), whole, scene, nearest) for it in commands]
    found = tuple(dict.fromkeys(command for command, _ in each))
    supports = (min(odds, NAMED if _takes(it, scene) else POSSIBLE) for it, odds in each)
    return found, min(prod(supports), NAMED)


def _at_each_note(command: Command, whole: str, scene: Scene) -> Command:
    """ "The wine and library notes", or "the wine came and the book is back, so drop both"."""
    if not isinstance(command, Commit | Remove):
        return command
    target = command.target
    said = whole if target.kind in ("both", "those") else target.description or target.about
    if not said or _fitting(said, scene):
        return command
    if target.kind not in ("both", "those") and AND.isdisjoint(fold(said).split()):
        return command
    cards = {_sharing_most([clue], scene) for clue in _clues(said, command)} - {None}
    numbers = sorted(card.display_number for card in cards if card)
    named = Target(kind="numbers", numbers=tuple(numbers))
    return _at(command, named) if len(numbers) > 1 else command


def _takes(command: Command, scene: Scene) -> bool:
    """A new fact shares words with earlier notes too, so an edit is borne out only by a note that
    has its old words, or one place for its figure or day."""
    if not isinstance(command, Change) or command.edit.old:
        return True
    target, edit = command.target, command.edit
    return bool(spans.find(edit.new[: spans.LONGEST_VALUE])) and any(
        isinstance(apply_edit(card.content[:COMPARED_CHARS], edit), Applied)
        for card in scene.tray
        if card.display_number in target.numbers
        or fits(target.description, card.content[:COMPARED_CHARS])
    )


def _aim(command: Command, whole: str, scene: Scene, nearest: Nearest) -> tuple[Command, float]:
    target: Target | None = vars(command).get("target")
    if target is None or (scene.question and target.kind == "that"):
        return command, POSSIBLE
    if target.kind == "numbers":
        return _by_number(command, target, scene)
    if not (scene.tray or scene.anything_saved or scene.subject or scene.last_number):
        return command, ABSENT
    if isinstance(command, Change) and target.kind == "those":
        target = Target()  # "Renewed them, so change the date" is of one note.
    if target.kind not in ("that", "description") or isinstance(command, Restore):
        return command, POSSIBLE
    described, clues = _clues(target.description, command), _clues(whole, command)
    may_be_saved = scene.anything_saved and not isinstance(command, Commit)
    if _fitting(target.description, scene):
        return command, NAMED
    if described:
        if may_be_saved:
            return command, POSSIBLE
        if card := _with_the_old_words(command, scene) or _sharing_most(described, scene):
            return _at(command, _numbered(card)), NAMED
        card = _sharing_most(clues, scene) or nearest(target.description)
        return (_at(command, _numbered(card)), POSSIBLE) if card else (command, ABSENT)
    command = command.model_copy(update={"target": Target()})
    if card := _with_the_old_words(command, scene) or _sharing_most(clues, scene):
        return _at(command, _numbered(card)), NAMED
    if may_be_saved and clues and not scene.subject:
        return _at(command, Target(kind="description", description=" ".join(clues))), POSSIBLE
    return command, POSSIBLE


def without_echoes(command: Command, scene: Scene) -> Command:
    """Of "Jo is lending the, not Al", as a model may mark it, only "Jo" is new to the note."""
    if not (isinstance(command, Change) and (card := _with_the_old_words(command, scene))):
        return command
    had = set(fold(card.content[:COMPARED_CHARS]).split()) | _NO_CLUE
    new = [word for word in command.edit.new.split() if fold(word).strip() not in had]
    if command.edit.quoted or len(new) != len((command.edit.old or "").split()):
        return command
    return command.model_copy(
        update={"edit": command.edit.model_copy(update={"new": " ".join(new)})}
    )


def _by_number(command: Command, target: Target, scene: Scene) -> tuple[Command, float]:
    if scene.last_number is None or max((0, *target.numbers)) <= scene.last_number:
        return command, POSSIBLE
    if isinstance(command, Change) and not command.edit.old:
        # The figure names no item, so it may be the one that is to change.
        swap = Change(edit=command.edit.model_copy(update={"old": str(target.numbers[0])}))
        if card := _with_the_old_words(swap, scene):
            return _at(swap, _numbered(card)), POSSIBLE
    return command, ABSENT


def _numbered(card: Card) -> Target:
    return Target(kind="numbers", numbers=(card.display_number,))


def _at(command: Command, target: Target) -> Command:
    named = {"correction": False} if isinstance(command, Change) else {}
    return command.model_copy(update={"target": target, **named})


def _clues(said: str, command: Command) -> list[str]:
    """The words that may tell which note is meant. An edit's new words are none."""
    unwanted: set[str] = set()
    if isinstance(command, Change):
        new = command.edit.new
        # In "45 glue sticks" and "page 44" only the figure is new.
        dated = any(it.kind in ("date", "weekday") for it in spans.find(new[: spans.LONGEST_VALUE]))
        figures = " ".join(word for word in new.split() if any(map(str.isdigit, word)))
        counts = figures and not dated and len(new.split()) <= COUNTED_WORDS
        unwanted = stems(figures if counts else new) - stems(command.edit.old or "")
    words = dict.fromkeys(keywords(said[:COMPARED_CHARS]))
    return [it for it in words if not (stems(it) <= _NO_CLUE or stems(it) <= unwanted)][:CLUES]


def _with_the_old_words(command: Command, scene: Scene) -> Card | None:
    old = command.edit.old if isinstance(command, Change) else None
    having = [card for card in scene.tray if old and fits(old, card.content[:COMPARED_CHARS])]
    return having[0] if len(having) == 1 else None


def _sharing_most(clues: list[str], scene: Scene) -> Card | None:
    """The held note that has more of the words than any other."""
    wanted = stems(" ".join(clues))
    shared = [len(wanted & stems(it.content[:COMPARED_CHARS])) for it in scene.tray if wanted]
    most = max(shared, default=0)
    return scene.tray[shared.index(most)] if most and shared.count(most) == 1 else None
