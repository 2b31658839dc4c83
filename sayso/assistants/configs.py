"""Where each assistant keeps its servers, hooks and deny rules, and how to add Sayso's to them.

They hold this machine's paths. So each goes in the project's file only while Git can be kept from
committing that, and otherwise in the user's own.
"""

import json
import os
import shlex
import sys
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import platformdirs
import tomlkit

from sayso.assistants.project import Project
from sayso.errors import SaysoError

# -P: a folder named sayso, wherever the assistant starts this, is not the package.
_SAYSO = (sys.executable, "-P", "-m", "sayso")
_HOOK_SIGNS = ("-m sayso hook ", "-m sayso context ")
_READERS = ["cat", "head", "tail", "less", "strings", "base64", "cp", "ls", "find", "du", "cd"]

Table = MutableMapping[str, Any]


def server_entry(*options: str, environment: dict[str, str] | None = None) -> dict[str, Any]:
    """Spells everything out, since an assistant starts Sayso without the shell's environment."""
    entry = {"command": _SAYSO[0], "args": [*_SAYSO[1:], "mcp", *options]}
    return {**entry, "env": environment} if environment else entry


@dataclass
class Setup:
    """The files to write for one assistant. Nothing is written here."""

    assistant: str
    project: Project
    data_dir: Path
    capture: bool
    desktop_entry: dict[str, Any]
    keeping: bool = True
    """Whether the files' texts have what they hold now, or Sayso's part alone."""
    user_hooks: bool = False
    stale: list[Path] = field(default_factory=list)
    """Shared files in which an earlier entry of Sayso's names this machine's paths."""
    _documents: dict[Path, Any] = field(default_factory=dict)

    def texts(self) -> dict[Path, str]:
        """The new text of each file. An empty one means that the file should go."""
        getattr(self, f"_{self.assistant.replace('-', '_')}")()
        return {path: _text(path, document) for path, document in self._documents.items()}

    def _claude_code(self) -> None:
        own = os.environ.get("CLAUDE_CONFIG_DIR")
        # Claude Code looks both up by the main checkout, in a worktree too.
        main = Project(self.project.main_checkout, self.project.git_dir)
        local_scope = ("projects", str(main.folder), "mcpServers")
        self._edit(Path(own or Path.home()) / ".claude.json", partial(self._server, local_scope))
        self._withdraw(self.project.folder / ".mcp.json", partial(_drop_server, "mcpServers"))
        path = main.folder / ".claude/settings.local.json"
        if self.project.folder != main.folder:
            self._withdraw(self.project.folder / ".claude/settings.local.json", _drop_hooks)
        if main.shares(path):
            self.user_hooks, path = True, Path(own or Path.home() / ".claude") / "settings.json"
        self._edit(path, self._hooks)
        self._edit(path, self._deny_claude)

    def _claude_desktop(self) -> None:
        path = platformdirs.user_config_path("Claude") / "claude_desktop_config.json"
        self._edit(path, lambda table: _set_server(table, ("mcpServers",), self.desktop_entry))

    def _cursor(self) -> None:
        user = Path.home() / ".cursor"
        self._place_server(".cursor/mcp.json", user / "mcp.json", "mcpServers")
        self._place_hooks(".cursor/hooks.json", user / "hooks.json")
        path = self._place(".cursor/cli.json", user / "cli-config.json", self._undeny_cursor)
        if path.parent == user:
            self._edit(path, lambda table: table.setdefault("version", 1))
        self._edit(path, self._deny_cursor)

    def _vscode(self) -> None:
        user = platformdirs.user_config_path("Code") / "User/mcp.json"
        self._place_server(".vscode/mcp.json", user, "servers")

    def _codex(self) -> None:
        user = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
        self._place_server(".codex/config.toml", user / "config.toml", "mcp_servers")
        self._place_hooks(".codex/hooks.json", user / "hooks.json")
        path = self.project.folder / ".codex/rules/sayso.rules"
        # Codex matches whole words from a command's start, so each path has to be named.
        inside = ("", "/", "/contact.json", "/serve.log", "/servers", "/agent-tokens")
        pattern = [_READERS, [f"{self.data_dir}{name}" for name in inside]]
        self._documents[user / "rules/sayso.rules" if self.project.shares(path) else path] = (
            f"prefix_rule(\n    pattern = {json.dumps(pattern, ensure_ascii=False)},\n"
            '    decision = "forbidden",\n'
            "    justification = \"This is the user's memory. Use Sayso's tools.\",\n)\n"
        )

    def _place_server(self, name: str, user: Path, key: str) -> None:
        path = self._place(name, user, partial(_drop_server, key))
        # An editor starts the user's servers in a folder of its own choosing.
        in_workspace = path == user and self.assistant != "codex"
        self._edit(path, partial(self._server, (key,), in_workspace=in_workspace))

    def _place_hooks(self, name: str, user: Path) -> None:
        path = self._place(name, user, _drop_hooks)
        self.user_hooks = path == user
        self._edit(path, self._hooks)

    def _place(self, name: str, user: Path, drop: Callable[[Table], object]) -> Path:
        """The project's file, unless it is tracked or has settings that may be meant for Git."""
        path = self.project.folder / name
        if not self.project.shares(path):
            if not self.project.would_commit(path):
                return path
            theirs = _read(path)
            _checked(path, drop, theirs)
            if _is_bare(theirs):
                return path
        self._withdraw(path, drop)
        return user

    def _withdraw(self, path: Path, drop: Callable[[Table], object]) -> None:
        """Takes Sayso's earlier entry out of a file that is not the place for it."""
        if not (self.keeping and path.exists() and "sayso" in path.read_text(errors="replace")):
            return
        document = _read(path)
        before = _text(path, document)
        _checked(path, drop, document)
        if _text(path, document) == before:
            return
        if self.project.shares(path):
            self.stale.append(path)
        else:
            self._documents[path] = "" if _is_bare(document) else document

    def _edit(self, path: Path, change: Callable[[Table], object]) -> None:
        if path not in self._documents:
            self._documents[path] = _read(path) if self.keeping else _parse(path, "")
        _checked(path, change, self._documents[path])

    def _server(self, keys: tuple[str, ...], table: Table, in_workspace: bool = False) -> None:
        entry = server_entry(f"--connected={self.assistant}")
        if in_workspace:
            words = ['cd "$0" && exec "$@"', "${workspaceFolder}", entry["command"], *entry["args"]]
            entry = {"command": "sh", "args": ["-c", *words]}
        _set_server(table, keys, entry if self.assistant == "codex" else {"type": "stdio", **entry})

    def _hooks(self, table: Table) -> None:
        _drop_hooks(table)
        flags = [self.assistant, *["--user"] * self.user_hooks]
        start = shlex.join([*_SAYSO, "hook", "start", *flags])
        # Status 2 would block the person's prompt, whatever release this comes to run.
        prompt = shlex.join([*_SAYSO, "hook", "prompt", *flags]) + " || true"
        wanted: dict[str, dict[str, Any]]
        if self.assistant == "cursor":
            table.setdefault("version", 1)
            wanted = {"sessionStart": {"command": start}, "beforeSubmitPrompt": {"command": prompt}}
        else:
            wanted = {
                "SessionStart": {"hooks": [{"type": "command", "command": start}]},
                "UserPromptSubmit": {"hooks": [{"type": "command", "command": prompt}]},
            }
        # The user's hooks serve other projects too, and each project's own record decides.
        for event in list(wanted)[: 2 if self.capture or self.user_hooks else 1]:
            _table(table, "hooks").setdefault(event, []).append(wanted[event])

    def _deny_claude(self, table: Table) -> None:
        # In these rules two slashes begin an absolute path.
        files = [f"{tool}(/{self.data_dir}/**)" for tool in ("Read", "Edit")]
        rules = [*files, f"Bash(*{self.data_dir}*)", "Read(//**/*sayso/*.connection)"]
        _add(_table(table, "permissions"), "deny", rules)
        _add(_table(table, "sandbox", "filesystem"), "denyRead", [str(self.data_dir)])

    @property
    def _cursor_rules(self) -> list[str]:
        return [f"{tool}({self.data_dir}/**)" for tool in ("Read", "Write")]

    def _deny_cursor(self, table: Table) -> None:
        _add(_table(table, "permissions"), "allow", [])
        _add(_table(table, "permissions"), "deny", self._cursor_rules)

    def _undeny_cursor(self, table: Table) -> None:
        denied = table.get("permissions", {}).get("deny", [])
        denied[:] = [rule for rule in denied if rule not in self._cursor_rules]


def _set_server(table: Table, keys: tuple[str, ...], server: dict[str, Any]) -> None:
    entry = _table(table, *keys, "sayso")
    # What the owner added to an earlier entry stays, but not the way to another server.
    theirs = {
        k: v for k, v in entry.pop("env", {}).items() if k not in ("SAYSO_URL", "SAYSO_TOKEN")
    }
    for remote in ("url", "headers"):
        entry.pop(remote, None)
    entry.update(server)
    if theirs:
        entry["env"] = {**theirs, **server.get("env", {})}


def _drop_server(key: str, table: Table) -> None:
    table.get(key, {}).pop("sayso", None)


def _drop_hooks(table: Table) -> None:
    def others(hooks: list[Table]) -> list[Table]:
        """Claude Code and Codex put hooks in groups, and Cursor does not."""
        kept = [{**it, "hooks": others(it["hooks"])} if "hooks" in it else it for it in hooks]
        return [
            it
            for it in kept
            if it.get("hooks", True) and not any(s in it.get("command", "") for s in _HOOK_SIGNS)
        ]

    events = table.get("hooks", {})
    for event, hooks in list(events.items()):
        events[event] = others(hooks)
        if hooks and not events[event]:
            del events[event]


def _add(table: Table, key: str, values: list[str]) -> None:
    listed = table.setdefault(key, [])
    listed.extend([value for value in values if value not in listed])


def _table(table: Table, *keys: str) -> Table:
    for place, key in enumerate(keys, 1):
        if key not in table:
            takes_tables = isinstance(table, tomlkit.TOMLDocument | tomlkit.items.Table)
            table[key] = tomlkit.table(place < len(keys)) if takes_tables else {}
        table = table[key]
    return table


def _is_bare(value: Any) -> bool:
    if isinstance(value, MutableMapping):
        return all(_is_bare(inner) for key, inner in value.items() if key != "version")
    return bool(value == [])


def _checked(path: Path, change: Callable[[Table], object], document: Any) -> None:
    try:
        change(document)
    except (AttributeError, TypeError, ValueError):
        raise _unreadable(path, "its settings are not in the usual shape") from None


def _read(path: Path) -> Any:
    try:
        return _parse(path, path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except ValueError as error:
        # Comments too, which VS Code allows: writing the file again would lose them.
        raise _unreadable(path, f"it has comments or a fault ({error})") from None


def _parse(path: Path, text: str) -> Any:
    return tomlkit.parse(text) if path.suffix == ".toml" else json.loads(text.strip() or "{}")


def _text(path: Path, document: Any) -> str:
    if isinstance(document, str):
        return document
    if path.suffix == ".toml":
        return tomlkit.dumps(document)
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _unreadable(path: Path, cause: str) -> SaysoError:
    return SaysoError(f"{path}: {cause}. Nothing was changed: --print shows what to add by hand")
