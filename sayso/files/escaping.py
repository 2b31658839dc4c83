"""Keeps a note plain text in Markdown and in a spreadsheet, in ways that an import undoes."""

import html
import re

_WRITTEN = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~•◦▪‣–])"
    r"|(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<newline><br ?/?>)"
    r"|&#(?P<code>\d{1,6});"
    r"|(?P<entity>&#?\w+;)"
)

# Some spreadsheets trim a cell first, and some read the full-width signs too. An apostrophe is
# guarded as well, so that a leading one can always be taken off again.
_FORMULA = re.compile(r"[\t\r\n']|[\s\x00-\x1f\ufeff]*[-=+@－＝＋＠]")


def from_markdown(text: str) -> str:
    """Undoes escapes. Emphasis, links and code spans stay as they were written."""
    return _WRITTEN.sub(_meant, text)


def _meant(found: re.Match[str]) -> str:
    if found["newline"]:
        return "\n"
    if found["code"]:
        # html.unescape drops control characters.
        return chr(int(found["code"]))
    if found["entity"]:
        return html.unescape(found[0])
    return found["escaped"] or found[0]


def to_cell(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
