"""What a question is about, less the words that only ask."""

import re
from dataclasses import dataclass
from typing import Literal

from sayso.recall.terms import fold, query_words

QUESTION_CHARS = 2_000
QUESTION_WORDS = 24

_KNOW = r"(?:know|remember|recall|have|got|saved?|stored?|noted?|kept|say|said|tell|told)"
_ABOUT = r"(?:about|on|regarding|of|for)"
_LEAD_INS = (
    r"(?:hey|hi|ok|okay|so|and|please)",
    r"(?:can|could|would|will) you",
    rf"what(?: else| all)? (?:do|did|have) (?:you|i|we) {_KNOW}(?: you| me| saved)?"
    rf"(?: {_ABOUT}|(?=\W*$))",
    rf"(?:do|did|have) (?:you|i|we) {_KNOW}(?: you)? (?:anything|something|any notes) {_ABOUT}",
    rf"do you (?:know|remember|recall)(?: {_ABOUT})?",
    rf"(?:tell|remind) me(?: everything| all| more)?(?: {_ABOUT})?",
    rf"what (?:you|i|we) {_KNOW}(?: you| me)? {_ABOUT}",
    rf"(?:catch me up|fill me in|update me|brief me|bring me up to (?:speed|date)) {_ABOUT}",
    r"(?:search|look)(?: my notes| my memory)? (?:for|up)",
    rf"(?:what|anything|everything|(?:any |my )?notes) {_ABOUT}",
)
_LEAD_IN = re.compile(rf"(?:{'|'.join(_LEAD_INS)})(?:[ ,:]+|[?.!]*$)", re.IGNORECASE)
_THE_ASKER = {"me", "myself", "about me", "who am i", "who i am"}

# Words that ask rather than name. They are searched only when there is nothing else.
_ASKING = {"will", "would", "can", "could", "might", "please", "know", "remember", "tell", "many"}
_ASKING_UNSPACED = re.compile(
    "为什么|什么时候|什么|什麼|哪里|哪裡|哪儿|多少|怎么|[吗嗎呢谁誰]"
    "|ですか|ますか|ましたか|どこ|いつ|だれ|어디\\w*|언제\\w*|누구\\w*|무엇\\w*|뭐\\w*"
)


@dataclass(frozen=True)
class Question:
    about: Literal["subject", "the asker", "everything"]
    subject: str
    words: list[str]


def read_question(text: str) -> Question:
    asked = subject = " ".join(text[:QUESTION_CHARS].split())
    while lead_in := _LEAD_IN.match(subject):
        subject = subject[lead_in.end() :]
    if " ".join(fold(subject).split()).removesuffix(" please") in _THE_ASKER:
        return Question("the asker", subject, [])
    if not subject and "what" in asked.lower():  # "What do you know?", but not "please".
        return Question("everything", subject, [])
    words = query_words(_ASKING_UNSPACED.sub(" ", subject))
    naming = [word for word in words if word not in _ASKING]
    return Question("subject", subject, (naming or words)[:QUESTION_WORDS])
