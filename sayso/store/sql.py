"""Named SQL, shipped as files."""

from functools import cache
from importlib.resources import files


@cache
def sql(name: str, package: str = "sayso.store") -> str:
    """The text of `queries/NAME.sql` in a package."""
    return (files(package) / "queries" / f"{name}.sql").read_text(encoding="utf-8")
