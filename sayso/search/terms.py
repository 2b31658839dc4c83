"""Text to the words that are searched, the same way in every script and database locale."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

import Stemmer  # type: ignore[import-not-found]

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
_SIGNED_NAME = re.compile(r"\b([a-z])(?:(\+\+)|#)(?!\w)", re.IGNORECASE)
_SIGNS = re.compile(r"(?<=^[a-z])(?:plusplus|sharp)$")
_CYRILLIC = re.compile("[\u0430-\u044f]")
_SHORT_I = re.compile("(?<=[аеиоуыя])и$")

# Marks that writers often leave out: Latin, Greek and Cyrillic accents, Hebrew and Arabic
# vowels, variation selectors. Other marks, such as Devanagari's, are part of the spelling.
_OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f"
_OPTIONAL_MARK = re.compile(f"[{_OPTIONAL_MARKS}]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_PIECE = re.compile("ss|ae|oe|th|.")
"""A character, or a pair that some spell with one letter."""
_APOSTROPHES = "'’‘ʼ`"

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
    text = _SIGNED_NAME.sub(lambda name: name[1] + ("plusplus" if name[2] else "sharp"), text)
    return unicodedata.normalize("NFC", "".join(map(_fold_character, _CONTRACTION.sub("", text))))


def stem(word: str) -> str:
    """Of a folded word, in English or Russian. Other words pass through."""
    # A stemmer costs less to make than to share between threads.
    if _CYRILLIC.match(word):
        return fold(Stemmer.Stemmer("russian", 0).stemWord(_SHORT_I.sub("й", word)))
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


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
            spellings[_fold_character(letter)] += letter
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
        _fold_character(character) if unicodedata.category(character)[0] in "LM" else character
        for character in unicodedata.normalize("NFC", text)
    )
    pieces = _PIECE.findall(unicodedata.normalize("NFC", plain))
    return f"[{_OPTIONAL_MARKS}]*".join(map(_piece_pattern, pieces))


def _piece_pattern(piece: str) -> str:
    if piece in _APOSTROPHES:
        return f"[{_APOSTROPHES}]?"
    if len(piece) == 2:
        return f"(?:[{_spellings()[piece]}]|{any_spelling(piece[0])}{any_spelling(piece[1])})"
    if piece.isalpha() and piece in _spellings():
        return f"[{_spellings()[piece]}]"
    forms = {piece, piece.upper(), unicodedata.normalize("NFD", piece)}
    return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"


def in_latin_script(text: str) -> bool:
    """The models are English: texts in another script all look much alike to them."""
    letters = [letter for letter in fold(text[:500]) if letter.isalnum()]
    return 2 * sum(letter.isascii() for letter in letters) > len(letters)
