"""Text to the words that are searched, the same way in every script and database locale."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from sayso.language.tokens import OPTIONAL_MARKS, UNSPACED, fold, fold_character, stem
from sayso.language.vocabulary import merged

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
_STOP_WORDS_ABROAD = frozenset(merged("words", "too_common"))
"""Some are English words too, such as "die" and "son"."""
_SIGNS = re.compile(r"(?<=^[a-z])(?:plusplus|sharp)$")
_PIECE = re.compile("ss|ae|oe|th|.")
"""A character, or a pair that some spell with one letter."""
_APOSTROPHES = "'’‘ʼ`"

_RUN = re.compile(f"([{UNSPACED}]+)|([^ {UNSPACED}]+)")


def note_terms(text: str) -> list[str]:
    return list(dict.fromkeys(map(stem, note_words(text))))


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
            spellings[fold_character(letter)] += letter
    return dict(spellings)


def word_pattern(word: str) -> str:
    """A regular expression for where a folded word's forms begin, in text that is not folded."""
    root, written = stem(word), _SIGNS.sub("", word)
    while not written.startswith(root):  # "party" has the stem "parti"
        root = root[:-1]
    return ("(?:^|[^A-Za-z])" if root.isascii() else "") + any_spelling(root)


def any_spelling(text: str) -> str:
    """A regular expression for the text, whatever its case, accents and apostrophes."""
    plain = "".join(
        fold_character(character) if unicodedata.category(character)[0] in "LM" else character
        for character in unicodedata.normalize("NFC", text)
    )
    pieces = _PIECE.findall(unicodedata.normalize("NFC", plain))
    return f"[{OPTIONAL_MARKS}]*".join(map(_piece_pattern, pieces))


def _piece_pattern(piece: str) -> str:
    if piece in _APOSTROPHES:
        return f"[{_APOSTROPHES}]?"
    if len(piece) == 2:
        return f"(?:[{_spellings()[piece]}]|{any_spelling(piece[0])}{any_spelling(piece[1])})"
    if piece.isalpha() and piece in _spellings():
        return f"[{_spellings()[piece]}]"
    forms = {piece, piece.upper(), unicodedata.normalize("NFD", piece)}
    return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"


def in_english(text: str) -> bool:
    """As far as its script and its commonest words tell. The reranker reads nothing else."""
    words = fold(text[:300]).split()
    abroad = sum(word in _STOP_WORDS_ABROAD or not word.isascii() for word in words)
    return abroad <= sum(word in _STOP_WORDS for word in words)


def is_common_abroad(word: str) -> bool:
    return word in _STOP_WORDS_ABROAD
