"""ChatGPT's memories. Its export has each as a message, and each request to forget one too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.files.findings import Note, Remarks, tidy
from sayso.language.likeness import stems

_FORGET = re.compile(
    r"(?:please |(?:the )?user (?:\w+ ){1,4}?to )?forget\b(?: that| about)?"
    r"|(?:delete|remove) (?:the |all |any )?memor(?:y|ies)\b",
    re.IGNORECASE,
)
_SAYS_NOTHING = stems("user user's information memory details everything")


class _Said(NamedTuple):
    time: float
    file: str
    note: Note


class Memories:
    """Kept until every file is read, since a later conversation may forget an earlier one's."""

    def __init__(self) -> None:
        self._said: list[_Said] = []

    def add(self, message: object, file: str, line: int) -> None:
        match message:
            case {"recipient": "bio", "content": {"parts": [*parts]}, **rest}:
                text = "\n".join(part for part in parts if isinstance(part, str))
            case {"recipient": "bio", "content": {"text": str(text)}, **rest}:
                pass
            case _:
                return
        time = str(rest.get("create_time")).partition(".")[0][:18]
        self._said.append(_Said(int(time) if time.isdecimal() else 0, file, Note(line, tidy(text))))

    def remembered(self, remarks: Remarks) -> Iterator[tuple[str, Note]]:
        kept: list[_Said] = []
        requests: list[tuple[float, str]] = []
        for said in sorted(self._said, key=lambda said: said.time):
            if request := _FORGET.match(said.note.text):
                requests.append((said.time, said.note.text[request.end() :]))
                remarks.skipped["requests to forget"] += 1
            else:
                kept.append(said)
        words = {said: stems(said.note.text) for said in kept}
        for time, request_text in requests:
            wanted = stems(request_text) - _SAYS_NOTHING
            shared = {said: len(wanted & words[said]) for said in kept if said.time <= time}
            # The closest earlier memories, if they have most of the request's words.
            most = max([0.7 * len(wanted), 1, *shared.values()])
            for said in (said for said, count in shared.items() if count >= most):
                kept.remove(said)
                remarks.skipped["memories that ChatGPT was told to forget"] += 1
        if self._said:
            remarks.warnings.append("ChatGPT's export also has memories that you since deleted")
        return ((said.file, said.note) for said in kept)
