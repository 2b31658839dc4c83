"""Leaves out what a Markdown file holds for its tools: comments, embeds, ids and `@file` lines."""

import re
from collections.abc import Sequence

from sayso.files.findings import BadLine, Remarks

_DOCUMENT = r"[^\s@`]+\.(?i:md|mdc|markdown|txt)\b"
_ASIDE = re.compile(
    rf"""
      (?P<code>
          ^[ \t>]*(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}})(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)
        | (?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)
        | \\.
      )
    | (?P<comments>(?:<!--(?s:.*?)(?:-->|(?P<unclosed>\Z))|(?<!\d)%%(?s:.*?)%%)[ ]?)
    | ^(?:[-*+][ ])?@(?P<included>{_DOCUMENT})[ \t]*$
    | (?<![^\s(])@(?P<mentioned>{_DOCUMENT})
    | (?P<embeds>!\[\[[^\[\]\n]+\]\][ ]?)
    | (?:^|[ ])\^(?=\d{{6}}|\d*[A-Za-z])[A-Za-z0-9-]+[ \t]*$
    | ^[ \t]*(?:(?P<end></\w+>)|<(?:details|div|p|br|hr|img|center)\b[^<>\n]*>)[ \t]*$
    | ^(?:<(?P<tag>[a-z_]+)>|[ \t]*<summary>(?P<summary>.+)</summary>)[ \t]*$
    | \[\[(?P<page>[^\s\[\]|][^\[\]|\n]*?)(?:\\?\|(?P<alias>[^\[\]\n]+))?\]\]
    """,
    re.VERBOSE | re.MULTILINE,
)


def without_asides(lines: Sequence[str], remarks: Remarks) -> list[str]:
    """Every line keeps its place. Links and tags that say something become words."""

    def kept(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if name := found["included"] or found["mentioned"]:
            remarks.included.append(name)
            return found[0] if found["mentioned"] else ""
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
