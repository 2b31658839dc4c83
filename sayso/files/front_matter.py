"""Reads a Markdown file's front matter.

It is read by lines, because much of it is not valid YAML: Cursor writes `globs: *.ts`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.files.findings import Note, in_context

MOST_LINES = 100

_PROPERTY = re.compile(r"(\w[\w -]*):(?:\s+|$)(.*)")
_PUNCTUATION = re.compile(r"""^- |^[|>][-+]?$|\[\[|\]\]|^\[|\]$|(?<!\w)["']|["'](?!\w)""")
_SCOPES = ("globs", "paths", "applyto")
_FOR_TOOLS = re.compile(
    r"title|name|description|type|tags?|categor(?:y|ies)|alias(?:es)?|css.*|permalink|slug|layout"
    r"|template|publish.*|draft|u?u?id|.*sessionid|date|(?:date)?(?:created|modified|updated).*"
    r"|lastmod.*|metadata|schema|banner.*|cover|icon|image|toc|weight|sidebar.*|obsidian.*"
    rf"|alwaysapply|trigger|inclusion|model|.*tools|argumenthint|{'|'.join(_SCOPES)}"
)


class FrontMatter(NamedTuple):
    properties: dict[str, tuple[int, str, str]]
    """By plain name: the line, the name as written, and the value."""
    lines: int = 0

    def get(self, name: str) -> str:
        return self.properties[name][2] if name in self.properties else ""

    def scope(self) -> str:
        """The files that an assistant's rule is for."""
        globs = next(filter(None, map(self.get, _SCOPES)), "")
        return f"For {globs}" if globs and self.get("alwaysapply").lower() != "true" else ""

    def facts(self, subject: str) -> Iterator[Note]:
        for plain, (line, name, value) in self.properties.items():
            if value not in ("", "null", "~") and not _FOR_TOOLS.fullmatch(plain):
                yield Note(line, in_context((subject, name.replace("_", " ")), value))


def front_matter(lines: Sequence[str]) -> FrontMatter:
    head = [line.rstrip() for line in lines[:MOST_LINES]]
    start = next((index for index, line in enumerate(head) if line), 0)
    if head[start : start + 1] != ["---"] or "---" not in head[start + 1 :]:
        return FrontMatter({})
    end = head.index("---", start + 1)
    found: list[tuple[int, str, str]] = []
    for number, line in enumerate(head[start + 1 : end], start + 2):
        if named := _PROPERTY.match(line):
            found.append((number, named[1], _PUNCTUATION.sub("", named[2])))
        elif line and not found:
            break
        elif more := _PUNCTUATION.sub("", line.strip()):
            first, name, value = found.pop()
            joint = ", " if line.lstrip().startswith("- ") or ": " in more else " "
            found.append((first, name, joint.join(filter(None, (value, more)))))
    properties = {re.sub(r"[ _-]", "", each[1]).lower(): each for each in found}
    return FrontMatter(properties, end + 1 if found else 0)
