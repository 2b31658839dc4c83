"""Where each assistant keeps its MCP servers, and how to add Sayso and keep all else."""

import json
import shlex
import sys
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
import tomlkit

from sayso.errors import SaysoError

# -P: a folder named sayso, wherever the assistant starts this, is not the package.
_PYTHON_FLAGS = ("-P", "-m", "sayso")
_HOOK_SIGN = "-m sayso context"


@dataclass(frozen=True)
class Launch:
    """Spells everything out, since an assistant starts Sayso without the shell's environment."""

    options: Sequence[str]
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def server(self) -> dict[str, Any]:
        entry = {"command": sys.executable, "args": [*_PYTHON_FLAGS, "mcp", *self.options]}
        return {**entry, "env": self.environment} if self.environment else entry

    @property
    def hook(self) -> str:
        settings = [f"{name}={shlex.quote(value)}" for name, value in self.environment.items()]
        words = [sys.executable, *_PYTHON_FLAGS, "context", "--start", *self.options]
        return " ".join([*settings, shlex.join(words)])


class Assistant(NamedTuple):
    file: str | None
    """In the project's folder. None for one that knows nothing of projects."""
    key: str
    names_type: bool
    next_step: str
    hooks_file: str | None = None


ASSISTANTS = {
    "claude-code": Assistant(
        ".mcp.json",
        "mcpServers",
        True,
        "Start Claude Code in this project, and approve the sayso server when it asks.",
        hooks_file=".claude/settings.local.json",
    ),
    "claude-desktop": Assistant(
        None, "mcpServers", False, "Quit Claude Desktop and open it again."
    ),
    "cursor": Assistant(
        ".cursor/mcp.json", "mcpServers", True, "Turn sayso on in Cursor's MCP settings."
    ),
    "vscode": Assistant(
        ".vscode/mcp.json", "servers", True, "Start sayso from “MCP: List Servers” in VS Code."
    ),
    "codex": Assistant(
        ".codex/config.toml", "mcp_servers", False, "Start Codex in this project, and trust it."
    ),
}


def configured(
    assistant: Assistant, project: Path, launch: Launch, *, keeping: bool
) -> dict[Path, str]:
    """The new text of each of its files: with what they hold now, or Sayso's part alone."""
    desktop = platformdirs.user_config_path("Claude") / "claude_desktop_config.json"
    path = project / assistant.file if assistant.file else desktop
    documents = {path: _document(path, keeping)}
    entry = _table(path, documents[path], assistant.key, "sayso")
    server = launch.server
    # What the owner added to an earlier entry stays, but not the address of another server.
    environment = {**entry.pop("env", {}), "SAYSO_URL": None, **server.pop("env", {})}
    entry.update({"type": "stdio"} if assistant.names_type else {}, **server)
    if environment := {name: value for name, value in environment.items() if value is not None}:
        entry["env"] = environment
    for remote in ("url", "headers"):
        entry.pop(remote, None)
    if assistant.hooks_file:
        path = project / assistant.hooks_file
        documents[path] = _document(path, keeping)
        _add_hook(path, _table(path, documents[path], "hooks"), launch.hook)
    return {path: _text(path, document) for path, document in documents.items()}


def _add_hook(path: Path, hooks: MutableMapping[str, Any], command: str) -> None:
    groups = hooks.setdefault("SessionStart", [])
    try:
        ours = [
            hook
            for group in groups
            for hook in group.get("hooks", [])
            if _HOOK_SIGN in hook.get("command", "")
        ]
        for hook in ours:
            hook["command"] = command
        if not ours:
            groups.append({"hooks": [{"type": "command", "command": command}]})
    except (AttributeError, TypeError):
        raise _unreadable(path, "SessionStart is not a list of hooks") from None


def _document(path: Path, keeping: bool) -> Any:
    try:
        text = path.read_text(encoding="utf-8-sig") if keeping and path.exists() else ""
        return tomlkit.parse(text) if path.suffix == ".toml" else json.loads(text.strip() or "{}")
    except ValueError as error:
        # Comments too, which VS Code allows: writing the file again would lose them.
        raise _unreadable(path, f"it has comments or a fault ({error})") from None


def _table(path: Path, table: Any, *keys: str) -> MutableMapping[str, Any]:
    if not isinstance(table, MutableMapping):
        raise _unreadable(path, "its settings are not in the usual shape")
    if not keys:
        return table
    if keys[0] not in table:
        table[keys[0]] = tomlkit.table(len(keys) > 1) if _takes_tables(table) else {}
    return _table(path, table[keys[0]], *keys[1:])


def _takes_tables(table: object) -> bool:
    return isinstance(table, tomlkit.TOMLDocument | tomlkit.items.Table)


def _text(path: Path, document: Any) -> str:
    if path.suffix == ".toml":
        return tomlkit.dumps(document)
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _unreadable(path: Path, cause: str) -> SaysoError:
    return SaysoError(f"{path}: {cause}. Nothing was changed: --print shows what to add by hand")
