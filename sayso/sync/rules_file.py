"""The synced file on disk."""

import io
import re
from pathlib import Path

from sayso.assistants.project import Project
from sayso.errors import SaysoError
from sayso.files.decoding import encoding_of
from sayso.files.files import included_by
from sayso.files.findings import BadLine
from sayso.sync.document import Document

MOST_BYTES = 1 << 20
NAMES = ("AGENTS.md", "CLAUDE.md")

_CONFLICT = re.compile(r"(?:<{7}|>{7})(?: |$)")


class RulesFile:
    """A file that does not exist yet is empty."""

    def __init__(self, project: Project, path: Path) -> None:
        self.path, top = path.resolve(), project.folder.resolve()
        is_inside = self.path.is_relative_to(top)
        self.name = str(self.path.relative_to(top) if is_inside else self.path)
        # A link that came in a clone could name any file of the user's.
        if not is_inside and path.is_symlink():
            raise SaysoError(f"{path} links out of the project: name the file that it leads to")
        self.bytes = self.on_disk()
        self.encoding = encoding_of(io.BytesIO(self.bytes))
        try:
            self.text = self.bytes.decode(self.encoding)
            self.document = Document(self.text)
        except UnicodeError:
            raise SaysoError(f"{self.name} is not text: save it as UTF-8") from None
        except BadLine as fault:
            raise SaysoError(f"{self.name}: {fault}. Nothing was synced.") from None
        for number, line in enumerate(self.document.lines, 1):
            if "\0" in line:
                raise SaysoError(f"{self.name}: line {number} holds a NUL character")
            if _CONFLICT.match(line.rstrip()):
                raise SaysoError(
                    f"{self.name}: line {number} is a conflict marker. Resolve the conflict, "
                    "then sync again. Nothing was synced."
                )

    def on_disk(self) -> bytes:
        if not self.path.exists():
            return b""
        if not self.path.is_file() or self.path.stat().st_size > MOST_BYTES:
            raise SaysoError(f"{self.name} is not a Markdown file of at most 1 MiB")
        return self.path.read_bytes()

    def encoded(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeError:
            raise SaysoError(
                f"{self.name} is in {self.encoding}, which cannot hold a note: save it as UTF-8"
            ) from None


def with_included(project: Project, files: list[RulesFile]) -> list[RulesFile]:
    """And the files that they name with `@`, which an assistant reads with them."""
    files = list(files)
    for file in files:
        for _, path in included_by(file.path, file.document.included):
            if path and all(path != other.path for other in files):
                files.append(RulesFile(project, path))
    return files


def default_path(project: Project) -> Path:
    """The first that exists. Claude Code reads only CLAUDE.md."""
    paths = [project.folder / name for name in NAMES]
    new = paths[1] if set(project.connections()) == {"claude-code"} else paths[0]
    return next((path for path in paths if path.exists()), new)
