"""What is left of one turn after an erasure. Pure."""

from collections.abc import Iterator

from sayso.erasing import format_1
from sayso.erasing.doomed import Doomed, strings
from sayso.schemas.references import OPEN, REFERENCE
from sayso.store.rows import StepRow, VersionRow
from sayso.store.whole_turns import WholeTurn

_PROPOSING = ('"verb":"change_assertion"', '"verb":"propose_revision"', '"reason":"')
"""In an intent, these show that the turn offered words for a note."""


def redacted(whole: WholeTurn, doomed: Doomed) -> WholeTurn:
    turn, own = whole.turn, whole.turn.engagement_id == doomed.engagement_id
    theirs = doomed.member is not None and turn.member == doomed.member
    named = own and (doomed.everything or theirs or turn.seq == doomed.turn)
    wrote = turn[:2] in doomed.written_by
    gives_away = named or wrote or _repeats(whole, doomed) or _is_about(whole, doomed)
    if gives_away and not doomed.wholesale:
        # The options of a "which" question are item numbers, which many turns have.
        said = (*_pieces(whole), turn.text)
        doomed.gone.update(text for text in said if not (text.isdigit() and len(text) < 4))
    # The "yes" that applied a change gives nothing away, though its later steps do.
    if gives_away and (named or not wrote or has_words(whole) or doomed.is_in(turn.text)):
        turn = turn._replace(text="")
    if gives_away:
        turn = turn._replace(source=None)

    def kept(words: list[str]) -> list[str]:
        return ["" if gives_away or doomed.is_copied_by(text) else text for text in words]

    steps = [step._replace(words=kept(step.words)) if step.words else step for step in whole.steps]
    versions = [row.erased() if _goes(row, doomed) else row for row in whole.versions]
    left = whole._replace(turn=turn, steps=steps, versions=versions)
    return format_1.redacted(left, doomed, gives_away=gives_away)


def has_words(whole: WholeTurn) -> bool:
    """The turn was read as more than a verb and numbers."""
    return any(
        any(format_1.said(step.intent)) if step.format == 1 else OPEN in step.intent
        for step in whole.steps[:1]
    )


def _pieces(whole: WholeTurn) -> Iterator[str]:
    """What its steps hold of the turn's own words."""
    for step in whole.steps:
        if step.format == 1:
            yield from (*format_1.said(step.intent), *format_1.said(step.result))
        yield from step.words or ()


def _goes(row: VersionRow, doomed: Doomed) -> bool:
    return row.engagement_id == doomed.engagement_id and row.number in doomed.numbers


def _written_to_stay(whole: WholeTurn, doomed: Doomed) -> list[str]:
    """The texts that the turn gave to notes that are not being erased."""
    return [row.content for row in whole.versions if row.content and not _goes(row, doomed)]


def _repeats(whole: WholeTurn, doomed: Doomed) -> bool:
    """It has one of the texts whole, other than within a note that stays."""
    said = strings([whole.turn.text, whole.turn.source])
    stays = _written_to_stay(whole, doomed)
    return any(map(doomed.is_in, said)) and not any(map(doomed.is_in, stays))


def _is_about(whole: WholeTurn, doomed: Doomed) -> bool:
    """It was answered with one of the notes, and proposed words for it or used some of its own.
    A word that the turn put into another note belongs to that note."""
    if not has_words(whole) or not any(_shows(step, doomed) for step in whole.steps):
        return False
    if any(sign in whole.steps[0].intent for sign in _PROPOSING):
        return True
    return doomed.shares_a_word_with(whole.turn.text, besides=_written_to_stay(whole, doomed))


def _shows(step: StepRow, doomed: Doomed) -> bool:
    if step.format == 1:
        return format_1.shows(step, doomed)
    places = (found["place"].split(".") for found in REFERENCE.finditer(step.result))
    own = f"v{doomed.engagement_id}"
    return any(row == own and int(number) in doomed.numbers for row, number, _ in places)
