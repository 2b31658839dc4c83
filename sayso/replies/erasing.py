"""Asking before an erasure, and reporting it."""

from sayso.replies.phrases import count, numbers, series, stated
from sayso.schemas.replies import Erasure, Prompt
from sayso.schemas.results import Erased, Result

LEFT = {
    "rows": "I may not clear PostgreSQL's dead rows or statistics, so the words may stay in those.",
    "log": "The words stay in PostgreSQL's write-ahead log until it is overwritten, and in any"
    " archive of that.",
    "reader": "Another program is reading the database. Its files keep the words until that ends.",
}


def question(prompt: Prompt, cards: list[str]) -> list[str]:
    erases = prompt.erases or Erasure(numbers=prompt.numbers)
    end = "This cannot be undone. Erase?"
    if erases.everything:
        return ["This erases every note, grant and exchange of this engagement for good.", end]
    if erases.member:
        return [f"This erases every turn and draft of {erases.member} here for good.", end]
    if erases.turn:
        return [f"This erases what was said in turn {erases.turn} for good.", end]
    lead = f"This erases {numbers(erases.numbers)} for good"
    if copies := [number for number in prompt.numbers if number not in erases.numbers]:
        lead += f", and with it {numbers(copies)}, for holding the same words"
    reach = "The words go from every version, and from the turns, replies and briefs that had them."
    return [f"{lead}.", *cards, f"{reach} {end}"]


def erased(event: Erased, result: Result) -> str:
    lines = [f"{stated(event.claims[0])}."] if event.count else []
    if event.turn:
        lines.append(f"Erased turn {event.turn}.")
    elif event.everything:
        lines.append("Erased everything that was said in this engagement.")
    elif event.member:
        lines.append(f"Erased the turns and drafts of {event.member}.")
    elif event.exchanges:
        lines.append(f"The words of {count(event.exchanges, 'turn')} went too.")
    if event.kept and event.member:
        theirs = [holder.number for holder in event.kept]
        lines.append(
            f"They wrote saved note{'s' * bool(theirs[1:])} {numbers(theirs)}, still here."
        )
    elif event.kept:
        places = (
            f"{number}{'' if name == result.engagement else f' in {name}'}"
            for name, number in event.kept
        )
        where = f"{series(places)} (now or in an earlier version)"
        lines.append(f"The same words are still in {where}, which I left alone.")
    lines += (LEFT[cause] for cause in event.left)
    lines.append("Earlier backups and exports are out of my reach.")
    return "\n".join(lines)
