"""The SQL of erasing."""

from sayso.store.sql import sql


def query(name: str) -> str:
    return sql(name, "sayso.erasing")
