"""Draws training turns from each language's `examples/`. `language/README.md` has the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

MOST_DRAWN = 24
"""From one line."""
LINES_PER_JOINED = 5
"""For this many lines, one turn is made of two or three commands."""
ANSWERS = ("yes", "no", "doubt")

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\$([a-z]+)")
_MARKED = re.compile(r"\[(?P<item>[^]]*)\]|\{(?P<new>[^}]*)\}|<(?P<old>[^<>]*)>|[^[{<]+|.")
_PRONOUN = re.compile(r"\[(?:it|that|this|them|those|these|em|es[oa]|das|es|ça)\b")
_NEXT_COMMAND = "¶"
_PAIRED = ("$day", "$time", "$date", "$money", "$amount", "$coded", "$word", "$word", "$name")
_ABOUT_ITEMS = {"commit": 8, "discard": 8, "change": 3, "restore": 0.3, "pin": 0.5, "restraint": 1}
_MAY_ANSWER = ("chat", "undo", "hypothetical", "restraint", "more", "keep_both")


@dataclass(frozen=True)
class Example:
    label: str
    answer: str | None
    """What it is as a reply to a question, if that is clear."""
    text: str
    roles: list[str]
    """Of each character. A "+" marks where a further command starts."""


def draw(lines: dict[str, list[str]], seed: int) -> list[Example]:
    """From one language's sections. The same lines and seed always give the same turns."""
    lines = lines | _borrowed(lines)
    examples: list[Example] = []
    labelled = [(label, line) for label in lines if label[0] != "$" for line in lines[label]]
    for label, line in labelled:
        examples += _Writer(lines, f"{seed} {line}").variants(label, line)
    joined = len(labelled) // LINES_PER_JOINED
    examples += (_Writer(lines, f"{seed} {nth}").several() for nth in range(joined))
    return list({(it.label, it.text): it for it in examples if it.text}.values())


def _borrowed(lines: dict[str, list[str]]) -> dict[str, list[str]]:
    """Words of the notes, for other turns to use. Else any unknown word would suggest a note."""
    writer = _Writer(lines | {"$noun": [""]}, "borrowed")
    notes = [re.findall(r"[^\W\d]+", writer.filled(line)) for line in lines["note"] * 5]
    return {
        "$noun": sorted({words[-1] for words in notes if words and len(words[-1]) > 3}),
        "$clause": sorted({" ".join(words[2:8]) for words in notes if len(words) > 3}),
    }


class _Writer:
    def __init__(self, lines: dict[str, list[str]], seed: str) -> None:
        self._lines = lines
        self._random = Random(seed)

    def variants(self, label: str, template: str) -> Iterator[Example]:
        slots = (
            self._lines[slot[0]] for slot in _SLOT.finditer(template) if slot[0] in self._lines
        )
        choices = "".join(line for lines in slots for line in lines).count("|")
        variety = (
            8 * ("$clause" in template)
            + template.count("|")
            + 2 * template.count("@")
            + choices // 5
        )
        for _ in range(min(2 + variety // 2, MOST_DRAWN)):
            yield self._example(label, self._framed(label, self.filled(template)))
        if label in ("commit", "discard") and template.endswith("@*"):
            # The same words, about things in the world, are a note.
            counted = template.replace("@*", "$n $goods ($purpose|$purpose|)")
            yield self._example("note", self.filled(counted))

    def several(self) -> Example:
        labels = self._random.choices(list(_ABOUT_ITEMS), list(_ABOUT_ITEMS.values()), k=3)
        parts = [self._numbered(label) for label in labels[: 2 + self._chance(0.15)]]
        return self._example("several", (self.filled("$joint") + _NEXT_COMMAND).join(parts))

    def _numbered(self, label: str) -> str:
        """A short command that names its item in so many words."""
        while True:
            template = self._random.choice(self._lines[label])
            text = self.filled(template)
            if "@" in template and len(text.split()) < 8 and not _points(text):
                return text

    def _framed(self, label: str, text: str) -> str:
        """With the remarks, reasons and courtesies that people put around what they mean."""
        if label in (*ANSWERS, "chat"):
            return self.filled("$before ") + text if self._chance(0.1) else text
        if label == "note":
            if self._chance(0.1):
                text += ". " + self.filled(self._random.choice(self._lines["note"]))
        elif label in _ABOUT_ITEMS and not _points(text) and self._chance(0.15):
            text = self.filled(self._random.choice(self._lines["$reason"])).replace("…", text)
        elif "$please" in self._lines and re.match(r"(?!wh|how|is |the |that|do )[a-z]", text):
            text = self.filled("$please ") + text if self._chance(0.2) else text
        if self._chance(0.05 if label == "note" else 0.15):
            text = self.filled("$before ") + text
        if label != "note" and self._chance(0.12):
            text += self.filled("$after")
        return text

    def filled(self, template: str) -> str:
        pair = self._lines[self._random.choice([it for it in _PAIRED if it in self._lines])]
        slots = self._lines | {"$a": pair, "$b": pair}
        text = re.sub(r"@\*", lambda _: "@@" if self._chance(0.35) else "@", template)
        text = re.sub(r"@(?!example)", "[$item]", text.replace("@@", "[$items]"))
        while _CHOICE.search(text) or _SLOT.search(text):
            text = _CHOICE.sub(lambda it: self._random.choice(it[1].split("|")), text)
            if not _CHOICE.search(text):
                text = _SLOT.sub(lambda it: self._random.choice(slots[it[0]]), text)
        return text

    def _example(self, label: str, marked: str) -> Example:
        if self._chance(0.25):  # As dictated.
            marked = re.sub(r"[,.;!](?= |$)", "", marked)
        elif marked.rstrip()[-1:].isalnum():
            asks = re.match(r"(?:wh|how|can you|could you|would you)", marked) and label != "note"
            marks = ["?", "?", ""] if asks else [".", "", "", "", "!"]
            marked = marked.rstrip() + self._random.choice(marks)
        marked = re.sub(r"[^\W\d]{4,}", self._slipped, marked)
        marked = marked.replace("'", "") if self._chance(0.1) else marked
        text, roles = "", []
        for index, command in enumerate(marked.split(_NEXT_COMMAND)):
            opens = index > 0
            for part in _MARKED.finditer(command):
                for letter in part[part.lastgroup or 0]:
                    if letter != " " or text[-1:].strip():
                        text += letter
                        roles.append((part.lastgroup or "other") + "+" * (opens and letter != " "))
                        opens = opens and letter == " "
        text = text.rstrip()
        text = text[:1].upper()[:1] + text[1:] if self._chance(0.5) else text
        if label in ANSWERS:
            return Example("chat", label, text, roles)
        unclear = label in _MAY_ANSWER or (label in ("commit", "discard") and _points(marked))
        return Example(label, None if unclear else "other", text, roles)

    def _slipped(self, found: re.Match[str]) -> str:
        word = found[0]
        if not self._chance(0.015):
            return word
        at = self._random.randrange(1, len(word) - 1)
        middle = self._random.choice(
            [word[at + 1] + word[at], word[at + 1], word[at] + word[at:][:2]]
        )
        return word[:at] + middle + word[at + 2 :]

    def _chance(self, odds: float) -> bool:
        return self._random.random() < odds


def _points(marked: str) -> bool:
    """Whether it names no item, or only by a pronoun."""
    return "[" not in marked or bool(_PRONOUN.search(marked))
