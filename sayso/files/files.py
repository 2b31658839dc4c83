"""Finds the files to read: the one named, or those of a folder or a ZIP, within bounds."""

import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from sayso.errors import SaysoError
from sayso.files.findings import Remarks
from sayso.files.formats import SUFFIXES

STDIN = Path("-")
MOST_FILES = 50_000
MOST_BYTES = 2 << 30
MOST_PACKED = 100
"""Text shrinks to about a fifth. What shrinks this many times was made to stall its reader."""

_NOT_NOTES = re.compile(r"\..+|__MACOSX|node_modules")
# An assistant's export also holds account details, and whatever was uploaded to a chat.
_ACCOUNT_EXPORT = re.compile(r"users?\.json|chat\.html")
_CONVERSATIONS = re.compile(r"(?:^|/)conversations[^/]*\.json$")
_MEMORIES = re.compile(rf"{_CONVERSATIONS.pattern}|(?:^|/)memories(?:/[^/]+|[^/]*)\.json$")


class File(NamedTuple):
    name: str
    """As a note's source gives it: with the folder or ZIP that it is in, if that was imported."""
    size: int
    open: Callable[[], IO[bytes]]
    is_member: bool = True
    path: Path | None = None
    """Unless it is in a ZIP, or is a copy."""


def on_disk(path: Path, name: str, is_member: bool = True) -> File:
    return File(name, path.stat().st_size, lambda: path.open("rb"), is_member, path)


@contextmanager
def files_at(path: Path, name: str, remarks: Remarks) -> Iterator[list[File]]:
    with ExitStack() as stack:
        if path != STDIN and path.is_dir():
            yield _worth_reading(_in_folder(path, name, remarks), remarks)
            return
        file = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if path == STDIN or not path.is_file():
            file = _copied(file, stack.enter_context(tempfile.TemporaryFile()))
        is_zip = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if is_zip:
            members = _worth_reading(_in_zip(stack.enter_context(_opened(file)), name), remarks)
            if sum(member.size for member in members) > max(1 << 20, MOST_PACKED * size):
                raise SaysoError(f"it unpacks to more than {MOST_PACKED} times its size")
            yield members
        else:
            _check_size(size)
            yield [File(name, size, lambda: file, False, path if path.is_file() else None)]


def included_by(file: Path, names: Iterable[str]) -> Iterator[tuple[str, Path | None]]:
    """Where each `@name` leads, if that is a file of the same repository, or else folder."""
    folder = file.absolute().parent.resolve()
    above = (each for each in (folder, *folder.parents) if each != Path.home())
    project = next((each for each in above if (each / ".git").exists()), folder)
    for name in names:
        path = Path(os.path.realpath(folder / name))
        yield name, path if path.is_relative_to(project) and path.is_file() else None


def _copied(pipe: IO[bytes], copy: IO[bytes]) -> IO[bytes]:
    """Telling the encoding takes a pass of its own, which a pipe does not allow."""
    while part := pipe.read(1 << 20):
        copy.write(part)
        _check_size(copy.tell())
    copy.seek(0)
    return copy


def _in_folder(folder: Path, name: str, remarks: Remarks) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [each for each in folders if not _NOT_NOTES.fullmatch(each)]
        for path in (Path(parent, each) for each in (*folders, *names)):
            # A link may lead out of the folder that was chosen.
            if path.is_symlink():
                remarks.skipped["links"] += 1
            elif path.is_file() and not _NOT_NOTES.fullmatch(path.name):
                inside = path.relative_to(folder).as_posix()
                yield on_disk(path, f"{name}/{inside}")


def _opened(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise SaysoError("this ZIP is damaged; if it is a spreadsheet, save it as CSV") from None
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise SaysoError("this is a spreadsheet or a document: save it as CSV or plain text")
    return archive


def _in_zip(archive: zipfile.ZipFile, name: str) -> Iterator[File]:
    """Nothing is unpacked to disk, so a member's name is only ever a name."""
    for member in archive.infolist():
        parts = PurePosixPath(member.filename.replace("\\", "/").lstrip("/")).parts
        if member.filename.endswith("/") or any(map(_NOT_NOTES.fullmatch, parts)):
            continue
        yield File("/".join((name, *parts)), member.file_size, partial(_unpack, archive, member))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise SaysoError("it has a password: unpack the ZIP and import the folder")
    # zipfile bounds what it unpacks at a time for these two methods alone.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SaysoError("it is packed in an unusual way: unpack the ZIP and import the folder")
    return archive.open(member)


def _worth_reading(found: Iterator[File], remarks: Remarks) -> list[File]:
    files = sorted(islice(found, MOST_FILES + 1), key=lambda file: file.name)
    if len(files) > MOST_FILES:
        raise SaysoError(f"it has more than {MOST_FILES:,} files: import a part at a time")
    paths = [PurePosixPath(file.name) for file in files]
    if any(_CONVERSATIONS.search(file.name) for file in files) and any(
        _ACCOUNT_EXPORT.fullmatch(path.name) for path in paths
    ):
        wanted = [file for file in files if _MEMORIES.search(file.name)]
    else:
        readable = (*SUFFIXES, ".txt")
        wanted = [file for file in files if file.name.lower().endswith(readable)]
    if others := len(files) - len(wanted):
        remarks.skipped["other files"] += others
    if any(path.suffix.lower() == ".zip" for path in paths):
        remarks.warnings.append("a ZIP inside it was not opened: import that by itself")
    _check_size(sum(file.size for file in wanted))
    return wanted


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise SaysoError(f"it is more than {MOST_BYTES >> 30} GiB: import a part at a time")
