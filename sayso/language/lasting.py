"""Picks, from what a person types to an assistant, the sentences that will still matter later."""

import re
from collections.abc import Iterator
from functools import cache

from sayso.language import grants
from sayso.language.secrets import looks_secret
from sayso.language.sentences import sentences
from sayso.models.embedding import Embedder
from sayso.models.heads import head

LASTING = ("rule", "preference", "fact")
REQUESTS = ("task", "question")
LEAST_ODDS = 0.5
CLAUSE_ODDS = 0.7
LONGEST = 300
SENTENCES_READ = 40
CLAUSES_READ = 6
MOST_PICKED = 5

# A code block, a quotation over several lines, or what an assistant wraps in tags of its own.
_SET_APART = re.compile(
    r'(```|~~~|""").*?(?:\1|\Z)|^<([\w-]+)[^>\n]*>.*?(?:</\2>|\Z)', re.DOTALL | re.MULTILINE
)
# A line that is quoted or indented, or that begins or ends as code, a diff or a log does.
_PASTED_LINE = re.compile(
    r"^(?:[ \t]{2,}(?![-*•] |\d+[.)] |\s)|\t|[>$#/@|+{}<\[]|-\S|\d+[-:/]\d+[-:/.]\d"
    r"|(?:npm )?(?:ERR(?:OR)?|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|E)\b"
    r"|(?i:[\w.]*(?:error|exception|warning)|fatal|hint|panic)(?:\[\w+\]| \w+\d)?:|\S+:\d+\b)"
    r"|[{};]\s*$| = |\S {3,}\S"
)
_THEN = re.compile(r", (?:so|así que|also|donc|alors) |; | [-–—] |, (?=[^,]+\?$)")
_CLAUSE_END = re.compile(r"[,;:] (?:and |but |so )?| (?:so|but|because|since|and|[-–—]) ")
_CODE_SPAN = re.compile(r"`[^`]*`")


def lasting_sentences(text: str, embedder: Embedder | None) -> list[str]:
    """Word for word, in their order. Blocks."""
    typed = dict.fromkeys(one for passage in _typed(text) for one in sentences(passage))

    @cache
    def odds(words: str) -> dict[str, float]:
        return head("lasting").odds(words, embedder.read(words) if embedder else None)

    def share(words: str, labels: tuple[str, ...]) -> float:
        return float(sum(odds(words)[label] for label in labels))

    picked = []
    for sentence in [one for one in typed if len(one) <= LONGEST][:SENTENCES_READ]:
        if looks_secret(sentence):
            continue
        # "We use Yarn, so redo that": the request that follows a fact is no part of it.
        cut = _THEN.search(sentence)
        asks = cut and share(sentence[cut.end() :], REQUESTS) >= LEAST_ODDS
        note = sentence[: cut.start()] if cut and asks else sentence
        if not _could_be_a_note(note):
            continue
        # "Redo that, we use Yarn": what comes first may limit the fact, and so it stays.
        clauses = filter(_could_be_a_note, _CLAUSE_END.split(note)[:CLAUSES_READ])
        if share(note, LASTING) >= LEAST_ODDS or any(
            share(clause, LASTING) >= CLAUSE_ODDS for clause in clauses
        ):
            picked.append(note)
    return picked[:MOST_PICKED]


def _typed(text: str) -> Iterator[str]:
    """The runs of lines that are the person's own prose, and that state no credential."""
    for paragraph in re.split(r"\n\s*\n", _SET_APART.sub("\n\n", text)):
        lines = paragraph.splitlines()
        pasted = [at for at, it in enumerate(lines) if _PASTED_LINE.search(_CODE_SPAN.sub("x", it))]
        # The lines between two pasted ones came with them.
        runs = [lines[: pasted[0]], lines[pasted[-1] + 1 :]] if pasted else [lines]
        for run in map("\n".join, runs):
            # A credential's name and its value may stand in two sentences.
            if not looks_secret(run) or any(map(looks_secret, sentences(run))):
                yield run


def _could_be_a_note(words: str) -> bool:
    return len(words.split()) > 2 and not words.endswith(("?", ":")) and not grants.match(words)
