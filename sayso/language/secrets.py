"""Whether a text states a credential: a key, a token, a password, a PIN or a door code.

Every pattern starts at a literal or at the start of a word and looks a bounded way ahead, so the
time taken grows only with the length of the text.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from sayso.language.vocabulary import any_of, merged

_listed = partial(merged, "secrets")


def _any(*keys: str) -> str:
    return any_of(word for key in keys for word in _listed(key))


_NAME_LISTS = ("password", "login", "pin", "code", "key")
_NAMES = {key: frozenset(_listed(key)) for key in _NAME_LISTS}
_ALL_NAMES = frozenset[str]().union(*_NAMES.values())
_SIGNS = [name for name in _ALL_NAMES if not any(other in name for other in _ALL_NAMES - {name})]
"""A text that has none of these is passed over without a pattern."""
_FUNCTION_WORDS = frozenset(_listed("function_words"))
_PRODUCTS = frozenset(_listed("products"))
_TALK = _FUNCTION_WORDS | _PRODUCTS | {*_listed("descriptions")}
_TALK_ENDINGS = tuple(_listed("endings"))
_PLACEHOLDER_WORDS = frozenset(_listed("placeholders"))

# Machine credentials.
_VALUE = r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'`&;,]{1,200})"""
_ISSUED = re.compile(
    r"""(?:(?<![A-Za-z0-9])(?:
        gh[pousr]_ | github_pat_ | gl(?:pat|ptt|dt|rt|cbt|sa|c)[-_] | hf_ | sk- | whsec_ | npm_
      | pypi-(?=Ag) | xox[a-z]- | xapp- | AIza | GOCSPX- | ya29\. | SG\. | sq0[a-z]{3}-
      | shp(?:at|ss|ca|pa)_ | dckr_pat_ | hv[sb]\. | lin_api_ | ntn_ | gsk_ | xai- | pplx- | r8_
      | AGE-SECRET-KEY- | tskey- | sntry[su]_ | sbp_ | do[por]_v1_ | dapi(?=[0-9a-f]{32})
      | ATATT | PMAK- | key-(?=[0-9a-f]{32}) | \d{8,10}:(?=AA)
      | eyJ[\w-]{8,400}\.eyJ[\w-]{8,4000}\.
    ) | [sr]k_(?:live|test)_ | hooks\.slack\.com/\w+/\w+/\w+/ | /api/webhooks/\d+/
    )(?P<value>[\w.-]{16,200})""",
    re.VERBOSE,
)
_OPTIONS = r"\b[^\n]{0,200}? "
# Each pattern is tried only on a text that has the characters before it.
_SETTINGS = [
    (sign, re.compile(form))
    for sign, form in (
        ("PRIVATE KEY", r"(?P<value>BEGIN) [A-Z ]{0,20}PRIVATE KEY"),
        ("IA", r"\b(?:AKIA|ASIA)(?P<value>[A-Z0-9]{16})\b"),
        ("@", r"://[^\s:/@]{0,100}:(?P<value>[^\s/]{1,200})@[\w\[]"),
        (":", r"(?i:authorization)\W{1,4}(?i:basic|bearer|token) (?P<value>[\w.+/=~-]{12,200})"),
        (" -p", rf"\b(?:mysql\w*|mariadb|7z){_OPTIONS}-p{_VALUE}"),
        (" -p", rf"\b(?:sshpass|(?:docker|podman|az|oc) login|mongo\w*){_OPTIONS}-p ?{_VALUE}"),
        (" -a", rf"\b(?:redis|valkey)-cli{_OPTIONS}-a {_VALUE}"),
        (" -P", rf"\b(?:sqlcmd|zip|unzip|mosquitto_[ps]ub){_OPTIONS}-P ?{_VALUE}"),
        ("-u", rf"\bcurl{_OPTIONS}(?:-u ?|--user[ =])[\"']?[^\s:]{{1,100}}:{_VALUE}"),
        ("--", rf"--[a-z-]{{0,20}}(?:password|passphrase|pass|secret) (?!-){_VALUE}"),
    )
]
_ASSIGNED = re.compile(
    rf"""(?:(?P<password>{_any("password")}|(?<![a-z])(?:pass|pwd?|psk|secret))
         |(?:api|access|secret|private|account|master|signing|encryption|license)[_-]?key|token|auth)
        (?:=|["']\s?(?::|=>?)\s?|\s=\s(?=["'])|(?P<loose>:\ |\s=\s))(?![=>]){_VALUE}""",
    re.VERBOSE | re.IGNORECASE,
)
_LINK = re.compile(r"https?://[^\s?#]*|ssh-\w+ \S+|base64,\S*|\bsha\d+[-:]\S+|\bpk_\w+", re.I)
_RUN = re.compile(r"[A-Za-z0-9+/_-]{32,}")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_STANDS_FOR = re.compile(
    r"^(?:[<{\[(~/]|\$[{(]|\$[A-Z_a-z]+$|%\w+%|%s|\.\w|\w+://|[\W_]+$|x+$)|x{4}|X{4}|\*{3}|\.{3}|…"
    r"|EXAMPLE(?:KEY)?$|0{12}|^(?i:your)[_-]|^[A-Z]+(?:_[A-Z]+)+$|^[A-Za-z_.]+[(\[]"
    r"|^(?:os|env|process|settings|config|self|secrets|var|args)\."
)

# Credentials in plain words.
_NAME = re.compile(rf"{any_of(_ALL_NAMES)}(?![^\W_])")
_GAP_WORD = rf"(?!{_any('conjunctions')}\s)[^\s,;]{{0,40}}[^\s,;.!?:]"
_TO_VALUE = [
    re.compile(
        rf"""[*`"”]{{0,2}}(?:\ \([^)\n]{{1,40}}\))? {whose} (?:,?\ {_any("fillers")}){{0,3}}
        (?:\ ?(?:[:=→\n]|->|\ [-–—]\ )[*]{{0,2}}\s{{0,4}}
           |(?:,?\ |(?=['’]))(?:{_any("links")}|it['’]s)(?:\ {_any("fillers")}){{0,3}}\ ?:?\s+)
        (?=[^\s?])""",
        re.VERBOSE | re.IGNORECASE,
    )
    # Both are tried: "the password to hunter2", and "the password to the router is hunter2".
    for whose in (
        r"(?:\ (?-i:[A-Z][\w-]{1,20}|wi-?fi|admin|root))?",
        rf"\ {_any('prepositions')}(?:\ ?(?<=[ '’]){_GAP_WORD}){{1,7}}?",
    )
]
_VALUE_FIRST = re.compile(
    rf"(?<!\S)(\S+) {_any('links')} {_any('function_words')} (?:[\w'’-]+[ -]){{0,2}}$",
    re.I,
)
_VALUE_LATER = re.compile(rf"[^.\n]{{1,80}}?[,;:] {_any('afterthoughts')} (\S+)$", re.IGNORECASE)
_AFTER_PREPOSITION = re.compile(rf"\b(?:{_any('prepositions')}|with) (?:\w+ )?$", re.IGNORECASE)
_AFTER_ARTICLE = re.compile(rf"\b{_any('articles')} $", re.IGNORECASE)
_LOCK = re.compile(rf"\b{_any('locks')}\b", re.IGNORECASE)
_OTHER_CODE = re.compile(rf"\b{_any('other_codes')} $", re.IGNORECASE)
_OPEN_KEY = re.compile(rf"\b(?:{_any('open_keys')}|commit|sha|hash|fingerprint)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""["“„«'‘`] ?([^"“”»'’`\n]{3,100}?) ?["“”»'’`]""")
_CLAUSE_END = re.compile(r"[.,;!?](?:\s|$)|\s[(–—-]|\n")
_NUMBER = re.compile(r"[#*]?(?:[A-D]?\d[A-D]?[ -]?){3,12}[#*]?(?![\w%/]|[.,:]\d)")
_PAIR = re.compile(r"[\w.@-]{2,60}(?: ?/ ?|:| and )(\S+)")
_NO_PASSWORD = re.compile(
    r"[\d./:-]+|\d+[A-Z]\w?[a-z]{1,2}|\d+\+?-?[a-z]{1,10}(?:-\w+)?|[A-Z]+-\d+|v\d[\d.]*|#\d+|\S+@\S+\.[a-z]+|\S+/\S+"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-")
_NEAR, _FAR = 60, 200


def looks_secret(text: str) -> bool:
    """Whether it states any credential. Talk of one, and a placeholder for one, do not count."""
    return _has_machine_form(text) or any(_stated(text))


def is_machine_credential(text: str) -> bool:
    """Whether it has a key or a token, or a password in a setting, an address or a command."""
    return _has_machine_form(text) or "key" in _stated(text)


def _has_machine_form(text: str) -> bool:
    long_words = " ".join([word for word in text.split() if len(word) >= 20])
    if long_words and (
        any(_is_random(found["value"], 0) for found in _ISSUED.finditer(long_words))
        or (_RUN.search(text) and any(map(_is_unnamed_key, _RUN.findall(_LINK.sub(" ", text)))))
    ):
        return True
    if ("=" in text or ":" in text) and any(map(_assigns_credential, _ASSIGNED.finditer(text))):
        return True
    forms = (form for sign, form in _SETTINGS if sign in text)
    return any(_is_real(found["value"]) for form in forms for found in form.finditer(text))


def _assigns_credential(found: re.Match[str]) -> bool:
    value = found["value"].strip("\"'")
    if found["loose"] and not found.string.endswith("_", 0, found.start()):
        return False  # "Wifi password: ..." is plain words.
    if found["password"]:
        return len(value) > 2 and _is_real(value)
    return _is_real(value) and (_is_random(value, 0.1) or _looks_chosen(value))


def _is_real(value: str) -> bool:
    """Neither a placeholder nor a pointer to where the value is kept."""
    value = value.strip("\"'`").rstrip(".,;)")
    parts = {*re.split(r"[_ -]|(?<=[a-z])(?=[A-Z])", value)}
    return not (
        _STANDS_FOR.search(value)
        or value.lower() in _TALK
        or {part.lower() for part in parts} <= _PLACEHOLDER_WORDS | {""}
    )


def _is_random(value: str, changes: float) -> bool:
    """Words and names seldom go from small letters to capitals, or between letters and digits."""
    return (
        len(value) >= 16
        and re.search(r"[A-Za-z0-9]{12}", value) is not None
        and (len(_CHANGE_OF_KIND.findall(value)) >= changes * len(value) or value.isalpha())
        and _is_real(value)
    )


def _is_unnamed_key(run: str) -> bool:
    """Hashes and UUIDs are in one case, and names have few digits."""
    least = min(sum(map(str.isupper, run)), sum(map(str.islower, run)))
    return least > len(run) / 5 and any(map(str.isdigit, run)) and _is_random(run, 0.27)


def _stated(text: str) -> Iterator[str]:
    """The kind of each credential that is named beside its value."""
    lower = text.replace("İ", "I").lower()  # The one letter that would grow longer.
    if not any(map(lower.__contains__, _SIGNS)):
        return
    for name in _NAME.finditer(lower):
        kinds = {key for key, names in _NAMES.items() if name[0] in names}
        before = text[max(name.start() - _NEAR, 0) : name.start()]
        after = text[name.end() : name.end() + _FAR]
        if before[-1:].isalpha() and (len(name[0]) < 6 or "password" not in kinds):
            continue  # "bypass", "spin", "monkey"
        for value, linked in _values(before, after):
            context = f"{before[-30:]} {after[: len(after) - len(value)][:_NEAR]}"
            if "key" in kinds and _is_key(value, context):
                yield "key"
            elif _is_password(value, kinds, before, linked) or (
                _is_code(value, linked)
                and (
                    kinds & {"pin", "password"}
                    or ("code" in kinds and _opens(before, context, value))
                )
            ):
                yield "password"


def _values(before: str, after: str) -> Iterator[tuple[str, bool]]:
    """Where the value of a name may start, and whether "is" or a colon says that it does."""
    yield from ((after[link.end() :], True) for form in _TO_VALUE if (link := form.match(after)))
    if after.startswith(" "):
        yield after[1:], False
    if first := _VALUE_FIRST.search(before):
        yield first[1], False
    if later := _VALUE_LATER.match(after):
        yield later[1], False


def _first_word(value: str) -> str:
    return "".join(value.split(maxsplit=1)[:1]).strip("\"'`*“”„«»‘’").rstrip(".,;:?)\"'`”’")


def _is_key(value: str, context: str) -> bool:
    word = _first_word(value)
    if _OPEN_KEY.search(context) or not re.fullmatch(r"[\w+/=.~-]+", word):
        return False
    return bool(_UUID.match(word)) or (_is_random(word, 0.2) and not word.isalpha())


def _is_code(value: str, linked: bool) -> bool:
    number = _NUMBER.match(value.lstrip("\"'`*“„«‘ "))
    return number is not None and sum(map(str.isalnum, number[0])) >= (3 if linked else 4)


def _opens(before: str, context: str, value: str) -> bool:
    """Whether "code" is one that opens something, unlike an error code or a postcode."""
    if _OTHER_CODE.search(before):
        return False
    alone = not re.search(r"[^\W\d]{2}", _CLAUSE_END.split(value)[0])
    return bool(_LOCK.search(context) or (alone and _AFTER_ARTICLE.search(before)))


def _is_password(value: str, kinds: set[str], before: str, linked: bool) -> bool:
    if not kinds & {"password", "login"}:
        return False
    word = _first_word(value)
    pair = _PAIR.match(value)
    if _looks_chosen(word) or (pair and "login" in kinds and _looks_chosen(_first_word(pair[1]))):
        return True
    if "password" not in kinds:
        return False
    if quoted := _QUOTED.match(value):
        return _is_real(quoted[1])
    # "user ana, password sunflower"; "wifi password sunflower"
    listed = " " not in value and before.lower().endswith((", ", "/ ", "wifi ", "wi-fi "))
    if not (linked or listed) or not (_is_real(word) or word.lower() in _TALK):
        return False
    if word.endswith(("'s", "’s")):
        return False
    if not word.isalpha() and word.lower() not in _TALK:
        return len(word) > 3 and not re.fullmatch(r"\d+\+?-?[a-z-]{0,12}s|\d+-\w+|\d+/[\d/]+", word)
    return not _AFTER_PREPOSITION.search(before) and _are_own_words(value)


def _looks_chosen(word: str) -> bool:
    """Letters with digits or signs, and no measure, version, ticket or address."""
    return (
        len(word) >= 6
        and re.search(r"\d|\w[!$%&*#@+]", word) is not None
        and not _NO_PASSWORD.fullmatch(word)
        and _is_real(word)
    )


def _are_own_words(value: str) -> bool:
    """True of "sunflower" and "correct horse battery", but not of "stored in the vault"."""
    clause = _CLAUSE_END.split(value, maxsplit=1)[0].lower().split()
    words = list(takewhile(lambda word: word not in _FUNCTION_WORDS, clause))
    endings = _TALK_ENDINGS if len(clause) > 1 else ()
    own = [word for word in words if word not in _TALK and not word.endswith(endings)]
    return 2 * len(own) > len(words) and len("".join(own)) > 3
