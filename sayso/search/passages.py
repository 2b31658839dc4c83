"""The parts of a long note. A model that reads it whole blurs them, and stops before its end."""

import textwrap

from sayso.language.sentences import sentences

LONG_CHARS = 300
LONGEST_PART = 400
SHORTEST_PART = 25
MOST_PARTS = 100


def passages(text: str) -> list[str]:
    """Sentences, joined where they are very short or very many. A short note has none."""
    if len(text) <= LONG_CHARS:
        return []
    shortest = max(SHORTEST_PART, len(text) // MOST_PARTS)
    parts = [""]
    for sentence in sentences(text):
        for piece in textwrap.wrap(sentence, LONGEST_PART):
            if len(parts[-1]) < shortest:
                parts[-1] = f"{parts[-1]} {piece}".lstrip()
            else:
                parts.append(piece)
    return parts
