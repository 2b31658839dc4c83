"""A validation error in one line, naming the field and the cause but never quoting the input."""

from pydantic import ValidationError


def explain(error: ValidationError) -> str:
    first = error.errors(include_input=False, include_url=False)[0]
    if first["type"] == "union_tag_invalid":
        cause = "has an unknown kind"  # pydantic's message would quote it
    else:
        cause = first["msg"].removeprefix("Value error, ")
    if first["type"] == "json_invalid" and ("hex escape" in cause or "surrogate" in cause):
        cause += " (half of a surrogate pair?)"
    field = ".".join(map(str, first["loc"]))
    return f"{field}: {cause}" if field else cause
