"""Leaves out what a Markdown file holds for its tools: front matter, comments, embeds and ids."""

import re
from collections.abc import Sequence

from sayso.files.findings import BadLine, Remarks

FRONT_MATTER_LINES = 100

_PROPERTY = re.compile(r"([\w-]+):(?:\s+|$)(.*)")
_ASIDE = re.compile(
    r"""
      (?P<code>
          ^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)
        | (?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)
        | \\.
      )
    | (?P<comments>(?:<!--(?s:.*?)(?:-->|(?P<unclosed>\Z))|(?<!\d)%%(?s:.*?)%%)[ ]?)
    | (?P<embeds>!\[\[[^\[\]\n]+\]\][ ]?)
    | (?:^|[ ])\^(?=\d{6}|\d*[A-Za-z])[A-Za-z0-9-]+[ \t]*$
    | ^[ \t]*(?:(?P<end></\w+>)|<(?:details|div|p|br|hr|img|center)\b[^<>\n]*>)[ \t]*$
    | ^(?:<(?P<tag>[a-z_]+)>|[ \t]*<summary>(?P<summary>.+)</summary>)[ \t]*$
    | \[\[(?P<page>[^\s\[\]|][^\[\]|\n]*?)(?:\\?\|(?P<alias>[^\[\]\n]+))?\]\]
    """,
    re.VERBOSE | re.MULTILINE,
)


def front_matter(lines: Sequence[str]) -> tuple[dict[str, str], int]:
    """Its simple properties, and how many lines it takes."""
    head = [line.rstrip() for line in lines[:FRONT_MATTER_LINES]]
    start = next((index for index, line in enumerate(head) if line), 0)
    inside = head[start + 1 :]
    if head[start : start + 1] != ["---"] or "---" not in inside:
        return {}, 0
    end = inside.index("---")
    found = [_PROPERTY.match(line) for line in inside[:end] if line]
    if not found or not found[0]:
        return {}, 0
    return {match[1]: match[2].strip("\"'") for match in found if match}, start + end + 2


def without_asides(lines: Sequence[str], remarks: Remarks) -> list[str]:
    """Every line keeps its place. Links and tags that say something become words."""

    def kept(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if found["unclosed"] is not None:
            line = found.string.count("\n", 0, found.start()) + 1
            raise BadLine(line, "this comment is never closed with -->")
        if found["end"]:
            return "***"  # A rule, which ends what the opening tag governs.
        if label := found["tag"] or found["summary"]:
            return f"{label}:"
        if page := found["page"]:
            alias = found["alias"] or page
            return page if alias in page else f"{alias} ({page})"
        for what in ("comments", "embeds"):
            if found[what]:
                remarks.skipped[what] += 1
        return "\n" * found[0].count("\n")

    return _ASIDE.sub(kept, "\n".join(lines)).split("\n")
