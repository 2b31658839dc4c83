"""Characters that no screen shows, and that can carry words which an assistant would read."""

import re

_KINDS = {
    "Unicode tags": "\U000e0000-\U000e007f",
    "variation selectors": "\ufe00-\ufe0f\U000e0100-\U000e01ef\u180b-\u180d",
    "direction overrides": "\u202a-\u202e\u2066-\u2069",
    "zero-width characters": (
        "\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u2060-\u2064\u206a-\u206f\u3164"
        "\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a"
    ),
}
_RUN = re.compile(f"[{''.join(_KINDS.values())}]+")

_FLAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"gb{country}\x7f")
    for country in ("eng", "sct", "wls")
)
_SELECTOR = f"[{_KINDS['variation selectors']}]"
_JOINER = "[\u061c\u180e\u200b-\u200f\u2060]"
# The runs that writing needs, each known by the character before or after it.
_NEEDED = re.compile(
    rf"""
      (?<=\U0001f3f4) (?:{_FLAGS})                  # England, Scotland and Wales
    | (?<=[\#*0-9]) \ufe0f                          # a keycap
    | (?<=[^\0-\x7f]) {_SELECTOR}? {_JOINER}?       # emoji, and scripts that join their letters
    | {_JOINER} (?=[^\0-\x7f])
    | \u00ad                                        # a soft hyphen
    """,
    re.VERBOSE,
)


def split_off(text: str) -> tuple[str, list[str]]:
    """The text as a screen shows it, and the kinds of character that were left out."""
    hidden: list[str] = []

    def shown(run: re.Match[str]) -> str:
        needed = _NEEDED.match(text, run.start())
        if needed and needed.end() == run.end():
            return run[0]
        hidden.append(run[0])
        return needed[0] if needed and text[run.start() - 1] == "\U0001f3f4" else ""

    seen = text if text.isascii() else _RUN.sub(shown, text)
    left_out = "".join(hidden)
    kinds = [kind for kind, them in _KINDS.items() if hidden and re.search(f"[{them}]", left_out)]
    return seen, kinds


def visible(text: str) -> str:
    return split_off(text)[0]
