"""Named SQL, shipped as files."""

import re
from functools import cache
from importlib.resources import files


@cache
def sql(name: str, package: str = "sayso.store") -> str:
    """The text of a package's `queries/NAME.sql`, in which `({other})` stands for another, of
    that package or of this one."""
    path = files(package) / "queries" / f"{name}.sql"
    if not path.is_file() and package != __package__:
        return sql(name)
    text = path.read_text(encoding="utf-8")
    return re.sub(r"\(\{(\w+)\}\)", lambda found: f"({sql(found[1], package)})", text)
