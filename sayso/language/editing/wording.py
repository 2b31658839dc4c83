"""The words and patterns that edits go by: `en/values.toml`, and each language's `dates.toml`."""

import re
from functools import cache

from sayso.language.dates import languages
from sayso.language.vocabulary import merged, tables

TABLE = tables("values")["en"]
OTHERS = {name: table["editing"] for name, table in tables("dates").items() if "editing" in table}


@cache
def words(name: str, language: str = "en") -> tuple[str, ...]:
    if name == "titles":
        return tuple(merged("sentences", name))
    if name not in TABLE["lists"]:
        return tuple(languages()[language].lists[name])
    return tuple(
        " ".join(table.get(name, "") for table in (TABLE["lists"], *OTHERS.values())).split()
    )


@cache
def pattern(name: str) -> re.Pattern[str]:
    return compiled(TABLE["patterns"][name])


def compiled(source: str, language: str = "en") -> re.Pattern[str]:
    return re.compile(_expanded(source, language), re.IGNORECASE)


def _expanded(source: str, language: str) -> str:
    return re.sub(r"\{([a-z]\w*)\}", lambda found: f"(?:{_named(found[1], language)})", source)


def _named(name: str, language: str) -> str:
    if name in TABLE["patterns"]:
        return _expanded(TABLE["patterns"][name], language)
    return "|".join(sorted(words(name, language), key=len, reverse=True)).replace("-", r"[\s-]")
