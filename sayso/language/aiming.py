"""Which note a doubtful command is for, by the words of the whole turn.

"The gate is fixed, so drop that one" names its note outside the command.
"""

from sayso.language.editing import spans
from sayso.language.likeness import fits, fits_as_an_event, keywords, stems
from sayso.language.reading import Commands, Scene
from sayso.language.wording import word_set
from sayso.schemas.intents import Change, Command, Commit, Remove, Target

COMPARED_CHARS = 2_000
CLUES = 12

_LISTS = ("grammatical", "command_verbs", "tray_words", "vague", "about_editing")
_NO_CLUE = frozenset(
    part for name in _LISTS for word in word_set(name) for part in keywords(word.replace("'", ""))
) | frozenset(part for word in word_set("grammatical") for part in word.split("'"))


def held(scene: Scene) -> list[str]:
    return [card.content[:COMPARED_CHARS] for card in scene.tray]


def fits_one(description: str, scene: Scene) -> bool:
    notes = held(scene)
    return sum(fits(description, it) or fits_as_an_event(description, it) for it in notes) == 1


def aimed(commands: Commands, text: str, scene: Scene, *, guessed: bool) -> Commands:
    """`guessed` says that a model picked the descriptions out, so they may be only fragments."""
    if scene.question:
        return commands
    whole = text if len(commands) == 1 else None
    return tuple(_aim(command, whole, scene, guessed) for command in commands)


def _aim(command: Command, whole: str | None, scene: Scene, guessed: bool) -> Command:
    if not isinstance(command, Commit | Remove | Change):
        return command
    target = command.target
    if target.kind not in ("that", "description") or fits_one(target.description, scene):
        return command
    edit = command.edit if isinstance(command, Change) else None
    old, new = (edit.old or "", edit.new) if edit else ("", "")
    said = whole or f"{target.description} {old}"
    # In "45 glue sticks" only the figure is new.
    counts = new[:1].isdigit() and not spans.is_value(new)
    unwanted = _NO_CLUE | (set(keywords(new)[: 1 if counts else None]) - set(keywords(old)))
    clues = [word for word in keywords(said[:COMPARED_CHARS]) if word not in unwanted][:CLUES]
    may_be_saved = scene.anything_saved and not isinstance(command, Commit)
    words = [] if may_be_saved and target.description else _shared_with_one(clues, scene)
    if not words and may_be_saved and (guessed if target.description else not scene.subject):
        words = clues
    if not words or (target.kind == "that" and fits(" ".join(words), scene.subject or "")):
        return command
    named = Target(kind="description", description=" ".join(words))
    return command.model_copy(update={"target": named} | ({"correction": False} if edit else {}))


def _shared_with_one(clues: list[str], scene: Scene) -> list[str]:
    """Those of the words that a held note has, if it has more of them than any other."""
    notes = [*map(stems, held(scene)), set(), set()]
    shared = ([word for word in dict.fromkeys(clues) if stems(word) <= note] for note in notes)
    best, second, *_ = sorted(shared, key=len, reverse=True)
    return best if len(best) > len(second) else []
