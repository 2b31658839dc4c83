"""A list that may be as long as the record, so is kept on disk."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Generic, Self, TypeVar

from pydantic import BaseModel

Entry = TypeVar("Entry", bound=BaseModel)


class Spool(Generic[Entry]):
    """Fill it first, then read it as often as needed."""

    def __init__(self, model: type[Entry]) -> None:
        self._model = model
        self._file = TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        self._count = 0

    def append(self, entry: Entry) -> None:
        self._file.write(entry.model_dump_json().encode() + b"\n")
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        self._file.seek(0)
        return (self._model.model_validate_json(line) for line in self._file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
