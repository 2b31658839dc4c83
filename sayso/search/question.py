"""What a question is about, less the words that only ask."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sayso.language.tokens import fold
from sayso.language.vocabulary import any_of, merged
from sayso.search import english
from sayso.search.periods import Period, find_period
from sayso.search.terms import in_english, is_common_abroad, query_words

QUESTION_CHARS = 2_000
QUESTION_WORDS = 24

_KNOW = r"(?:know|remember|recall|have|got|saved?|stored?|noted?|kept|say|said|tell|told)"
_ABOUT = r"(?:about|on|regarding|of|for)"
_LEAD_INS = (
    r"(?:hey|hi|ok|okay|so|and|please)",
    r"(?:can|could|would|will) you",
    rf"what(?: else| all)? (?:do|did|have|should) (?:you|i|we) {_KNOW}(?: you| me| saved)?"
    rf"(?: {_ABOUT}|(?=\W*$))",
    rf"(?:do|did|have) (?:you|i|we) {_KNOW}(?: you)? (?:anything|something|any notes) {_ABOUT}",
    rf"(?:did|have) (?:i|we) ever (?:{_KNOW}|mention(?:ed)?)(?: you)?(?: that| anything about)?",
    rf"do you (?:know|remember|recall)(?: {_ABOUT})?",
    rf"(?:tell|remind) me(?: everything| all| more)?(?: {_ABOUT})?",
    rf"what (?:you|i|we) {_KNOW}(?: you| me)? {_ABOUT}",
    rf"(?:catch me up|fill me in|update me|brief me|bring me up to (?:speed|date)) {_ABOUT}",
    r"(?:search|look)(?: my notes| my memory)? (?:for|up)",
    rf"(?:what|anything|everything|(?:any |my )?notes) {_ABOUT}",
)
_LEAD_IN = re.compile(rf"(?:{'|'.join(_LEAD_INS)})(?:[ ,:]+|[?.!]*$)", re.IGNORECASE)
_THE_ASKER = {"me", "myself", "about me", "who am i", "who i am"}

_ONLY_ASKS = re.compile(
    r"\btype of\b"
    "|为什么|什么时候|什么|什麼|哪里|哪裡|哪儿|多少|怎么|[吗嗎呢谁誰]"
    "|ですか|ますか|ましたか|どこ|いつ|だれ|어디\\w*|언제\\w*|누구\\w*|무엇\\w*|뭐\\w*|कहाँ|कब|कौन|क्या"
)


_SAYING = re.compile(
    r"\b(?:(?:i|we|you)(?:['’]ve| have| just)? (?:sa(?:y|id|ved?)|t(?:ell|old)|noted?|add(?:ed)?"
    r"|wr[io]te|record(?:ed)?|mention(?:ed)?|stored?)|(?:was|were|been) (?:saved|added|noted))\b"
    r"(?: (?:you|me|down)\b)?",
    re.IGNORECASE,
)
_OF_THAT_DAY = re.compile(r"\b(?:about|for|was|is|had|have)(?: on)? $", re.IGNORECASE)
_DID = re.compile(r"\b(?:did|was|were|happened)\b", re.IGNORECASE)
_NEXT = re.compile(
    rf"\b{any_of(merged('words', 'next'))}\b(?! (?:door|of kin|to)\b)", re.IGNORECASE
)
_OF_THE_PAST = re.compile(
    r"\b(?:before(?: that| then)?\W*$|previous(?:ly)?\b|used to\b|originally\b)", re.IGNORECASE
)

# With only these beside a day, a question asks for all that there is on that day.
_AGENDA = """agenda appointment appointments booked calendar coming date dates day diary due else
    event events everything happening list note notes plan planned plans schedule scheduled show
    last past week"""


@dataclass(frozen=True)
class Question:
    about: Literal["subject", "the asker", "everything", "a period"]
    subject: str
    words: list[str]
    said: Period | None = None
    """When the notes that it asks for were said."""
    mentions: Period | None = None
    """The days that it names, in `subject`."""
    of_the_past: bool = False
    as_of: bool = False
    """It asks how things stood on those days: "what was the dose in November?"."""
    soonest: bool = False
    """It asks for the next of something."""


def read_question(text: str, now: datetime) -> Question:
    """`now` is in the speaker's zone."""
    asked = " ".join(text[:QUESTION_CHARS].split())
    said = _when_said(asked, now)
    if said:
        asked = _without(asked, said)
    subject = asked
    while lead_in := _LEAD_IN.match(subject):
        subject = subject[lead_in.end() :]
    if said:
        words = telling_words(_SAYING.sub(" ", subject))
        return Question("subject" if names_more(words) else "a period", subject, words, said)
    if " ".join(fold(subject).split()).removesuffix(" please") in _THE_ASKER:
        return Question("the asker", subject, [])
    if not subject and "what" in asked.lower():  # "What do you know?", but not "please".
        return Question("everything", subject, [])
    looks_back = bool(_DID.search(subject))
    days = find_period(subject, now, past=looks_back or None)
    if not days and not looks_back and _NEXT.search(subject):
        if words := telling_words(_NEXT.sub("", subject)):
            return Question("subject", subject, words, soonest=True)
        return read_question("coming up", now)
    whole_day = days and not names_more(query_words(_without(subject, days)))
    return Question(
        "a period" if whole_day else "subject",
        subject,
        telling_words(subject),
        mentions=days,
        of_the_past=bool(_OF_THE_PAST.search(asked)),
        as_of=bool(looks_back and days and days.start < now),
    )


def telling_words(text: str) -> list[str]:
    """Words that only ask are searched when there is nothing else."""
    words = query_words(_ONLY_ASKS.sub(" ", text))
    abroad = not in_english(text)
    telling = [w for w in words if w not in english.LIGHT and not (abroad and is_common_abroad(w))]
    return (telling or words)[:QUESTION_WORDS]


def _when_said(asked: str, now: datetime) -> Period | None:
    period = find_period(asked, now, past=True) if _SAYING.search(asked) else None
    if period and period.start <= now and not _OF_THAT_DAY.search(asked, 0, period.span[0]):
        return period
    return None


def _without(text: str, period: Period) -> str:
    start, end = period.span
    return f"{text[:start].rstrip()} {text[end:].lstrip()}".strip()


def names_more(words: list[str]) -> bool:
    return bool(set(words) - english.LIGHT - set(_AGENDA.split()))
