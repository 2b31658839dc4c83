"""Tells which format a file is in."""

import re
from pathlib import Path

from sayso.transfer.tables import is_own_header
from sayso.transfer.writers import MARKDOWN_MARK

FORMATS = ("text", "markdown", "csv", "json")
SUFFIXES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
}

_JSON = re.compile(r'(?:\[\s*)?\{\s*"|\[\s*"')
_MARKDOWN = re.compile(rf"{MARKDOWN_MARK}|#{{1,6}} ")
# What Excel's "Unicode text" and "Text (tab delimited)" save under the name .txt.
_TABBED_HEADER = re.compile(
    r'(?:[^\r\n]*\t)"?(?:text|content|memory|note)"?[\t\r\n]|"?(?:text|content|memory|note)"?\t',
    re.IGNORECASE,
)


def format_of(path: Path, head: str) -> str:
    """By its suffix. A .txt file, a pipe or an unknown suffix is judged by how it opens."""
    if known := SUFFIXES.get(path.suffix.lower()):
        return known
    head = head.lstrip()
    if _JSON.match(head):
        return "json"
    if _TABBED_HEADER.match(head) or is_own_header(re.split(r"[\r\n]", head)[0]):
        return "csv"
    return "markdown" if _MARKDOWN.match(head) else "text"
