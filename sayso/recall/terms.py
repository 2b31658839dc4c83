"""Text to the words that are searched, the same way in every script and database locale."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

WORD_CHARS = 40

# Too common to tell notes apart. "Will", "Don" and "Can" are left out: they are also names.
_COMMON = """
    a about after again all also am an and any are as at be because been before being between both
    but by did do does doing during each for from had has have having he her here hers herself him
    himself his how i if in into is it its itself just me more most my myself no nor not of on or
    other our ours she should so some such than that the their theirs them themselves then there
    these they this those through to too until very was we were what when where which while who
    whom whose why with you your yours
"""
_STOP_WORDS = frozenset(_COMMON.split())
_CONTRACTION = re.compile(r"\b[a-z]{2,6}n['’]t\b|(?<=\w)['’](?:s|d|m|ll|re|ve)\b", re.IGNORECASE)

# Marks that writers often leave out: Latin, Greek and Cyrillic accents, Hebrew and Arabic
# vowels, variation selectors. Other marks, such as Devanagari's, are part of the spelling.
_OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f"
_OPTIONAL_MARK = re.compile(f"[{_OPTIONAL_MARKS}]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not set their words apart.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U000323af"
)
_RUN = re.compile(f"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)")


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    """Lower case without accents. A pictograph stands alone, and punctuation is a space."""
    if unicodedata.category(character) == "So":
        return f" {character} "
    parts = _OPTIONAL_MARK.sub("", unicodedata.normalize("NFKD", character)).casefold()
    kept = (part if unicodedata.category(part)[0] in "LNM" else " " for part in parts)
    return "".join(kept).translate(_PLAIN_LETTERS)


def fold(text: str) -> str:
    spelt_out = _CONTRACTION.sub("", text)
    return unicodedata.normalize("NFC", "".join(map(_fold_character, spelt_out)))


def note_words(text: str) -> list[str]:
    """What a note is filed under. Unspaced scripts give each character and each pair."""
    return _words(text, every_character=True)


def query_words(text: str) -> list[str]:
    """What is looked up. Unspaced scripts give pairs, since one character says too little."""
    return _words(text, every_character=False)


def _words(text: str, *, every_character: bool) -> list[str]:
    words: list[str] = []
    for unspaced, word in _RUN.findall(fold(text)):
        if word and word not in _STOP_WORDS:
            words.append(word[:WORD_CHARS])
        if every_character or len(unspaced) == 1:
            words.extend(unspaced)
        words.extend(unspaced[start : start + 2] for start in range(len(unspaced) - 1))
    return list(dict.fromkeys(words))


@cache
def _spellings() -> dict[str, str]:
    """Each plain letter, and all the Latin, Greek and Cyrillic letters that fold to it."""
    spellings: dict[str, str] = defaultdict(str)
    for letter in map(chr, (*range(0x41, 0x530), *range(0x1E00, 0x2000))):
        if letter.isalpha():
            spellings[_fold_character(letter)] += letter
    return dict(spellings)


def unfolded_pattern(word: str) -> str:
    """A regular expression for a folded word's beginning, in text that has not been folded."""
    letters = (f"[{_spellings().get(letter, letter)}]" for letter in word)
    boundary = "(?:^|[^A-Za-z])" if word.isascii() else ""
    return boundary + f"[{_OPTIONAL_MARKS}]*".join(letters)
