"""Understanding with no API key: the grammar decides what it can, and a small model the rest."""

from sayso.language.embedding import Embedder
from sayso.language.grammar.turns import parse
from sayso.language.reading import Reading
from sayso.schemas.intents import Scene


class LocalReader:
    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder

    def settle(self, text: str, scene: Scene) -> Reading | None:
        """The grammar's reading, or None if the model should weigh in. Quick and pure."""
        return self.read(text, scene)

    def read(self, text: str, scene: Scene) -> Reading:
        """Blocks."""
        found = parse(text, scene)
        return Reading(found.parts, exact=found.exact)
