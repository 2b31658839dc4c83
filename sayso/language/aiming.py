"""Which note a doubtful command is for, and how far the tray bears it out.

"The gate is fixed, so drop that one" names its note outside the command.
"""

from collections.abc import Callable
from math import prod

from sayso.language.editing import spans
from sayso.language.likeness import fits, fits_as_an_event, keywords, stems
from sayso.language.reading import Commands, Scene
from sayso.language.vocabulary import merged
from sayso.schemas.base import Card
from sayso.schemas.intents import Change, Command, Commit, Restore, Target

COMPARED_CHARS = 2_000
CLUES = 12
NAMED, POSSIBLE, ABSENT = 4.0, 1.0, 0.05
"""A command's odds are multiplied by these, if its note is held, may be there, or is not."""

_NO_CLUE = frozenset(
    stem
    for name in ("grammatical", "command_verbs", "tray_words", "vague", "about_editing")
    for word in merged("words", name)
    for stem in stems(word.replace("'", "")) | stems(word.replace("'", " "))
)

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
    each = [_aim(command, whole, scene, nearest) for command in commands]
    # A new fact shares words with earlier notes too, so an edit is borne out only by its old words.
    each = [
        (it, min(support, POSSIBLE) if isinstance(it, Change) and not it.edit.old else support)
        for it, support in each
    ]
    found = tuple(dict.fromkeys(command for command, _ in each))
    return found, min(prod(support for _, support in each), NAMED)


def _aim(command: Command, whole: str, scene: Scene, nearest: Nearest) -> tuple[Command, float]:
    target: Target | None = vars(command).get("target")
    if target is None or (scene.question and target.kind == "that"):
        return command, POSSIBLE
    if target.kind == "numbers":
        return _by_number(command, target, scene)
    if not (scene.tray or scene.anything_saved or scene.subject or scene.last_number):
        return command, ABSENT
    if target.kind not in ("that", "description") or isinstance(command, Restore):
        return command, POSSIBLE
    described, clues = _clues(target.description, command), _clues(whole, command)
    may_be_saved = scene.anything_saved and not isinstance(command, Commit)
    if described:
        if _fitting(target.description, scene):
            return command, NAMED
        if may_be_saved:
            return command, POSSIBLE
        if card := _with_the_old_words(command, scene) or _sharing_most(described, scene):
            return _at(command, _numbered(card)), NAMED
        card = _sharing_most(clues, scene) or nearest(target.description)
        return (_at(command, _numbered(card)), POSSIBLE) if card else (command, ABSENT)
    command = command.model_copy(update={"target": Target()})
    if card := _with_the_old_words(command, scene) or _sharing_most(clues, scene):
        return command if card.content == scene.subject else _at(command, _numbered(card)), NAMED
    if may_be_saved and clues and not scene.subject:
        return _at(command, Target(kind="description", description=" ".join(clues))), POSSIBLE
    return command, POSSIBLE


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
        # In "45 glue sticks" only the figure is new.
        counts = new[:1].isdigit() and not spans.is_value(new)
        unwanted = stems(new.split()[0] if counts else new) - stems(command.edit.old or "")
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
