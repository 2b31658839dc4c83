"""Tells which format a file is in."""

import re
from pathlib import PurePosixPath

from sayso.files.findings import NotNotes
from sayso.files.tables import is_own_header
from sayso.files.writers import MARKDOWN_MARK

FORMATS = ("text", "markdown", "csv", "json")
SUFFIXES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdc": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
}

_JSON = re.compile(r'(?:\[\s*)?\{\s*"|\[\s*"')
_MARKDOWN = re.compile(rf"\A{MARKDOWN_MARK}|^#{{1,6}} ", re.MULTILINE)
# What Excel's "Unicode text" and "Text (tab delimited)" save under the name .txt.
_TABBED_HEADER = re.compile(
    r'(?:[^\r\n]*\t)"?(?:text|content|memory|note)"?[\t\r\n]|"?(?:text|content|memory|note)"?\t',
    re.IGNORECASE,
)


def format_of(name: str, head: str) -> str:
    """By its suffix. A .txt file, a pipe or an unknown suffix is judged by how it opens."""
    if head.startswith(("%PDF-", "{\\rtf")):
        raise NotNotes("this is a PDF or RTF document, not text: save it as CSV or plain text")
    suffix = PurePosixPath(name).suffix.lower()
    if known := SUFFIXES.get(suffix):
        return known
    head = head.lstrip()
    if _JSON.match(head):
        return "json"
    if _TABBED_HEADER.match(head) or is_own_header(re.split(r"[\r\n]", head)[0]):
        return "csv"
    # Further down a text file, "# of guests" is more likely than a heading.
    is_markdown = _MARKDOWN.match(head) if suffix == ".txt" else _MARKDOWN.search(head)
    return "markdown" if is_markdown else "text"
