"""Reads what release 0.2 stored when it connected a project.

The engagement stood in the assistant's configuration, and the token in the data folder.
"""

import json
import os
import tomllib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

FILES = {
    "claude-code": (".mcp.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "vscode": (".vscode/mcp.json", "servers"),
    "codex": (".codex/config.toml", "mcp_servers"),
}


class Launch(NamedTuple):
    assistant: str
    agent: str
    engagement: str


def launches(folder: Path) -> list[Launch]:
    found = []
    for assistant, (name, key) in FILES.items():
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            text = (folder / name).read_text(encoding="utf-8-sig")
            entry = (tomllib.loads if name.endswith(".toml") else json.loads)(text)[key]["sayso"]
            flags = dict(word.split("=", 1) for word in entry["args"] if "=" in word)
            # An entry that a teammate committed names the paths of their machine.
            if Path(flags.get("--data-dir") or flags["--token-file"]).exists():
                found.append(Launch(assistant, flags["--agent"], flags["--engagement"]))
    return found


def local_operator() -> str:
    return os.environ.get("SAYSO_OPERATOR") or "me"


def has_token(data_dir: Path, engagement: str) -> bool:
    """Whether it belongs to a project that has not been used since the upgrade."""
    files = (token_file(data_dir, None, local_operator(), agent, engagement) for agent in FILES)
    return any(file.exists() for file in files)


def token_file(
    data_dir: Path, url: str | None, operator: str | None, agent: str, *only: str
) -> Path:
    """Also where the token of a client that runs in no project is kept."""
    name = sha256(json.dumps([url, operator, agent, *only]).encode()).hexdigest()[:16]
    return data_dir / "agent-tokens" / name
