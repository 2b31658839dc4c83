"""Which saved note a description names: "the wifi password", "the boiler one"."""

import asyncio
import re

from sayso.schemas.findings import Described, Findings
from sayso.schemas.limits import RECALLED
from sayso.search.index import Index
from sayso.search.notes import Gathered
from sayso.search.question import QUESTION_CHARS, telling_words
from sayso.search.ranking import Models, Ranked, rank
from sayso.search.sentence import Sentence
from sayso.search.shelves import Scope

FAR = 0.6
"""A note less similar than this is not meant, unless it has half of the words."""
LEAST_ALONE = 0.63
SAME_KIND_OF_VALUE = 0.06
CLEAR_LEAD = 0.05
IN_THE_RUNNING = 0.15

_POINTING = re.compile(
    r"^(?:(?:the |that |this )?(?:saved |old )?(?:note|one|thing|entry|bit)"
    r"|what i (?:said|told you))"
    r" (?:about|on|for|with|regarding|that says|saying) | (?:note|one|entry|thing)$|^the old ",
    re.IGNORECASE,
)


async def describe(index: Index, scope: Scope, quest: Described) -> Findings:
    description = _POINTING.sub("", " ".join(quest.description[:QUESTION_CHARS].split()))
    # To the model, "my" makes every note in the first person look near.
    description = re.sub(r"(?i)^(?:my|our|the) (?=.)", "", description)
    words = telling_words(description)
    if not words:
        return Findings()
    await index.catch_up(scope, words)
    found = await index.gather(scope, description, words)
    found.notes = [note for note in found.notes if note.ref.engagement_id == scope.engagement_id]
    meant = await asyncio.to_thread(choose, quest.new_words, found, index.models)
    return Findings(best=tuple(each.note.ref for each in meant[:RECALLED]), total=len(meant))


def choose(new_words: str, found: Gathered, models: Models) -> list[Ranked]:
    kinds = Sentence(new_words).kinds()
    ranked = [
        each
        for each in rank(found, models)
        if found.similarity(each.note) >= FAR or found.share(each.note) >= 0.5
    ]
    changeable = [each for each in ranked if kinds and kinds <= each.sentence.kinds()]
    for each in ranked:
        each.score += SAME_KIND_OF_VALUE * (each in changeable)
    ranked.sort(key=lambda each: each.score, reverse=True)

    # Where several have all its words, a higher score says nothing of which the speaker meant.
    if whole := [each for each in ranked if found.share(each.note) == 1]:
        able = [each for each in whole if each in changeable]
        return able if len(able) == 1 else whole
    if not ranked:
        return []
    best, *others = ranked
    plausible = found.fit(best.note) >= LEAST_ALONE
    if not others or (plausible and best.score - others[0].score >= CLEAR_LEAD):
        return [best]
    return [each for each in ranked if each.score > best.score - IN_THE_RUNNING][:RECALLED]
