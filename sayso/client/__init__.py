"""The Python client. The terminal commands and the MCP tools are built on it."""

from sayso.client.client import Client
from sayso.client.errors import Locked, OtherRecord, Rejected, Unanswered, Unreachable
from sayso.client.models import Assertion, Card, Context, Found, Reply
from sayso.errors import SaysoError

__all__ = [
    "Assertion",
    "Card",
    "Client",
    "Context",
    "Found",
    "Locked",
    "OtherRecord",
    "Rejected",
    "Reply",
    "SaysoError",
    "Unanswered",
    "Unreachable",
]
