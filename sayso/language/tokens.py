"""The one tokenizer and the one stemmer, for any script."""

import re
import unicodedata
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found]

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not set their words apart.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U000323af"
)
# Marks that writers often leave out: Latin, Greek and Cyrillic accents, Hebrew and Arabic
# vowels, variation selectors. Other marks, such as Devanagari's, are part of the spelling.
OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f"

_MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
_LETTERS = rf"[^\W\d]+(?:[{_MARKS}]+[^\W\d]*)*"
# "4:30pm", "2.5" and "1,000" stay whole, so that no part of them passes for an item's number.
_NUMBER = r"\d+(?:[:.]\d+|,\d{3}(?!\d))*\w*"
_SIGN = r"[$£€¥₹%°=+/&@<>→👍👎]"
WORD = re.compile(f"{_NUMBER}|{_LETTERS}(?:['’]{_LETTERS})*|{_SIGN}")
"""A word, number or sign as it was written. Use it where its place in the text matters."""

_OPTIONAL_MARK = re.compile(f"[{OPTIONAL_MARKS}]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_CONTRACTION = re.compile(r"\b[a-z]{2,6}n['’]t\b|(?<=\w)['’](?:s|d|m|ll|re|ve)\b", re.IGNORECASE)
_SIGNED_NAME = re.compile(r"\b([a-z])(?:(\+\+)|#)(?!\w)", re.IGNORECASE)
_CYRILLIC = re.compile("[\u0430-\u044f]")
_SHORT_I = re.compile("(?<=[аеиоуыя])и$")


@lru_cache(maxsize=8192)
def fold_character(character: str) -> str:
    """Lower case without accents. A pictograph stands alone, and punctuation is a space."""
    if unicodedata.category(character) == "So":
        return f" {character} "
    parts = _OPTIONAL_MARK.sub("", unicodedata.normalize("NFKD", character)).casefold()
    kept = (part if unicodedata.category(part)[0] in "LNM" else " " for part in parts)
    return "".join(kept).translate(_PLAIN_LETTERS)


def fold(text: str) -> str:
    """The form in which texts are compared: `fold(text).split()` gives its words."""
    text = _SIGNED_NAME.sub(lambda name: name[1] + ("plusplus" if name[2] else "sharp"), text)
    return unicodedata.normalize("NFC", "".join(map(fold_character, _CONTRACTION.sub("", text))))


def stem(word: str) -> str:
    """Of a folded word, in English or Russian. Other words pass through."""
    # A stemmer costs less to make than to share between threads.
    if _CYRILLIC.match(word):
        return fold(Stemmer.Stemmer("russian", 0).stemWord(_SHORT_I.sub("й", word)))
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
