"""Packs notes into the texts of import turns."""

import json
from collections.abc import Iterable, Iterator

from sayso.files.findings import Sourced
from sayso.schemas import limits

# The array travels as a string inside the turn, so its quotes and backslashes are escaped again.
# That size is never the smaller one, so holding it to both limits is enough.
ROOM = min(limits.IMPORT_BYTES, limits.BODY_BYTES - 4096)


def batches(notes: Iterable[Sourced]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for note in notes:
        given = {name: value for name, value in note._asdict().items() if value is not None}
        element = json.dumps(given, ensure_ascii=False)
        # The two quotes that this adds stand in for the comma and the brackets.
        cost = len(json.dumps(element, ensure_ascii=False).encode())
        if batch and (len(batch) == limits.IMPORT_NOTES or size + cost > ROOM):
            yield f"[{','.join(batch)}]"
            batch, size = [], 0
        batch.append(element)
        size += cost
    if batch:
        yield f"[{','.join(batch)}]"
