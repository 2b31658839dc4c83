"""What a reply claims was written, as data. The audit holds these against the rows."""

from typing import Literal, NamedTuple

from sayso.schemas.records import Item

Act = Literal[
    "held",
    "saved",
    "updated",
    "discarded",
    "retracted",
    "revoked",
    "restored",
    "erased",
    "pinned",
    "unpinned",
    "widened",  # more of the operator's engagements or assistants read it
    "narrowed",
    "filed",  # its topic or its place changed
    "dated",  # its last day changed
    "kept",  # it stands beside the note that it was marked against
    "guarded",  # the operator said whether it is a secret
    "rendered",
]


class Claim(NamedTuple):
    act: Act
    numbers: tuple[int, ...]
    """The first NUMBERS_LISTED of them. For "rendered", the brief's version."""
    total: int = 1
    place: str | None = None
    """The items' engagement, if that is not the turn's."""


def acts(before: Item | None, after: Item) -> list[Act]:
    """What a new version must be claimed as."""
    if before is None:
        return ["held"]
    if after.state == "erased":
        return ["erased"]
    done: list[Act] = []
    if after.state != before.state:
        if after.state == "held" or before.state == "retracted":
            done.append("restored")
        elif after.state == "retracted":
            done.append("revoked" if after.grant else "retracted")
        else:
            done.append("saved" if after.state == "committed" else "discarded")
    if after.content != before.content:
        done.append("updated")  # and with the text, all that is read from it
    else:
        done += ["dated"] if after.until != before.until else []
        done += ["kept"] if after.kept != before.kept else []
        if (after.secret, after.cleared) != (before.secret, before.cleared):
            done.append("guarded")
    if (after.topic, after.place) != (before.topic, before.place):
        done.append("filed")
    if after.pinned != before.pinned:
        done.append("pinned" if after.pinned else "unpinned")
    if wider := after.about_me + after.everywhere - before.about_me - before.everywhere:
        done.append("widened" if wider > 0 else "narrowed")
    return done
