"""`sayso connect` and the hooks, as real processes on one computer with one real server."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import httpx
import psutil
import pytest
from mcp import Client, StdioServerParameters

from sayso.assistants.earlier import token_file
from sayso.paths import default_cache_dir
from tests.support.process import SAYSO

PASSPHRASE = "walnut ferry lamp\n"


class Computer:
    def __init__(self, folder):
        self.home, self.data = folder / "home", folder / "data"
        self.home.mkdir()
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SAYSO_", "GIT_"))}
        for name in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
            inherited.pop(name, None)
        self.env = inherited | {
            "HOME": str(self.home),
            "SAYSO_DATA_DIR": str(self.data),
            "SAYSO_CACHE_DIR": str(default_cache_dir()),
            "SAYSO_PORT": "0",
        }
        self.owner = self.sayso(self.home, "token", "create", "me").stdout.strip()

    def run(self, where, *argv, stdin="", **env):
        return subprocess.run(
            argv,
            cwd=where,
            env=self.env | env,
            input=stdin,
            capture_output=True,
            text=True,
            start_new_session=True,
        )

    def sayso(self, where, *words, **options):
        return self.run(where, *SAYSO, *words, **options)

    def git(self, where, *words):
        done = self.run(where, "git", "-c", "user.name=A", "-c", "user.email=a@b.test", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def repository(self, name=None, files=None):
        folder = self.home / secrets.token_hex(4) / (name or secrets.token_hex(4))
        folder.mkdir(parents=True)
        self.git(folder, "init", "-q")
        write(folder, files or {})
        self.git(folder, "add", "--all")
        self.git(folder, "commit", "-q", "--allow-empty", "-m", "Begin")
        return folder

    def connect(self, where, *words):
        done = self.sayso(where, "connect", *words, "--passphrase-stdin", stdin=PASSPHRASE)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def api(self, method, path, token=None, **options):
        url = json.loads((self.data / "contact.json").read_text())["url"]
        headers = {"Authorization": f"Bearer {token or self.owner}"}
        return httpx.request(method, f"{url}/v1{path}", headers=headers, timeout=60, **options)

    def save(self, engagement, text):
        for words in (f"note: {text}", "commit all"):
            turn = {"turn_id": secrets.token_hex(8), "text": words}
            self.api("POST", f"/engagements/{engagement}/turns", json=turn).raise_for_status()

    def engagement(self, folder):
        return self.git(folder, "config", "--local", "sayso.engagement")

    def hook(self, file, event, where, given=None, **env):
        [hook] = [it for it in read(file)["hooks"][event] if "sayso" in json.dumps(it)]
        command = hook.get("hooks", [hook])[0]["command"]
        return self.run(where, "sh", "-c", command, stdin=json.dumps(given or {}), **env)

    def opening(self, folder, where=None, **env):
        file = folder / ".claude/settings.local.json"
        return self.hook(file, "SessionStart", where or folder, **env).stdout

    def mcp(self, entry, where):
        parameters = {"command": entry["command"], "args": entry["args"], "cwd": where}
        return Client(StdioServerParameters(**parameters, env=entry.get("env")))


def read(file):
    return (tomllib if file.suffix == ".toml" else json).loads(file.read_text())


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture(scope="module")
def computer():
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        Path(folder).chmod(0o755)  # under root, PostgreSQL runs as another user
        computer = Computer(Path(folder))
        try:
            computer.connect(computer.repository(), "vscode")  # which starts the server
            computer.save("main", "The dentist is on Monday")
            yield computer
        finally:
            computer.sayso(computer.home, "stop")


def test_memory_follows_the_repository_and_not_its_name(computer):
    first, second, main = (computer.repository(name) for name in ("api", "api", "main"))
    for folder in (first, second, main):
        computer.connect(folder, "claude-code")
    assert [*map(computer.engagement, (first, second, main))] == ["api", "api-2", "main-2"]
    computer.save("api", "Staging is called heron")
    assert "heron" not in computer.opening(second) and "dentist" not in computer.opening(main)
    computer.git(first, "worktree", "add", "-q", "../fix")
    assert "heron" in computer.opening(first, first.parent / "fix")
    assert "heron" in computer.opening(first.rename(first.parent / "billing"))


def test_an_engagement_made_elsewhere_is_adopted_only_by_name(computer):
    computer.save("diary", "Slept badly")
    folder = computer.home / "plain/diary"
    (folder / "drafts").mkdir(parents=True)
    assert "“diary” (1 saved note)" in computer.connect(folder, "claude-code")
    assert "Slept" not in computer.opening(folder)
    for words in (("--engagement", "diary"), ("--engagement", "diary", "--agent", "claude-code")):
        done = computer.sayso(folder, "context", *words)
        assert done.returncode == 1 and "Slept" not in done.stdout
    computer.connect(folder, "codex", "--engagement", "diary")
    assert "Slept" in computer.opening(folder, folder / "drafts")
    owners = computer.sayso(folder / "drafts", "context", "--project", SAYSO_TOKEN=computer.owner)
    assert "Slept" in owners.stdout
    tokens = computer.api("GET", "/tokens").json()["tokens"]
    assert "diary-2" not in [token["only"] for token in tokens]


SHARED = {
    ".mcp.json": {"mcpServers": {"other": {"command": "x"}}},
    ".claude/settings.local.json": {"model": "é"},
    ".cursor/mcp.json": {"mcpServers": {}},
    ".cursor/hooks.json": {"version": 1, "hooks": {}},
    ".cursor/cli.json": {"permissions": {"allow": [], "deny": []}},
    ".vscode/mcp.json": '// ours\n{"servers": {}}',
    ".codex/config.toml": 'model = "é"\n',
    ".codex/hooks.json": {"hooks": {}},
}
EVENTS = {
    "claude-code": (".claude/settings.local.json", ".claude/settings.json", "SessionStart"),
    "codex": (".codex/hooks.json", ".codex/hooks.json", "SessionStart"),
    "cursor": (".cursor/hooks.json", ".cursor/hooks.json", "sessionStart"),
}


@pytest.mark.parametrize("is_shared", [False, True])
def test_each_assistant_starts_with_the_notes_and_git_has_nothing_to_commit(computer, is_shared):
    folder, other = computer.repository(files=SHARED if is_shared else {}), computer.repository()
    for assistant in (*EVENTS, "vscode"):
        computer.connect(folder, assistant)
    assert computer.git(folder, "status", "--porcelain") == ""
    computer.save(folder.name, "Never push on Fridays")
    for assistant, (own, users, event) in EVENTS.items():
        file = computer.home / users if is_shared else folder / own
        where = computer.home if assistant == "cursor" else folder
        said = computer.hook(file, event, where, {"workspace_roots": [str(folder)]}).stdout
        assert "Fridays" in (json.loads(said)["additional_context"] if where != folder else said)
        if is_shared:
            elsewhere = computer.hook(file, event, other)
            assert (elsewhere.returncode, elsewhere.stdout, elsewhere.stderr) == (0, "", "")
    claude = read(
        computer.home / ".claude/settings.json" if is_shared else folder / EVENTS["claude-code"][0]
    )
    assert f"Read(/{computer.data}/**)" in claude["permissions"]["deny"]
    assert claude["sandbox"]["filesystem"]["denyRead"] == [str(computer.data)]
    cursor = computer.home / ".cursor/cli-config.json" if is_shared else folder / ".cursor/cli.json"
    assert f"Read({computer.data}/**)" in read(cursor)["permissions"]["deny"]
    assert str(computer.data) in (folder / ".codex/rules/sayso.rules").read_text()


async def test_the_mcp_entries_run_with_a_narrow_token(computer):
    folder = computer.repository("it's a shop", {".cursor/mcp.json": {}})
    for assistant in ("cursor", "claude-desktop", "claude-code"):
        computer.connect(folder, assistant, "--allow-notes")
    cursor = read(computer.home / ".cursor/mcp.json")["mcpServers"]["sayso"]
    cursor["args"] = [word.replace("${workspaceFolder}", str(folder)) for word in cursor["args"]]
    claude = read(computer.home / ".claude.json")["projects"][str(folder)]["mcpServers"]["sayso"]
    for entry, where in ((cursor, "/"), (claude, folder)):
        async with computer.mcp(entry, where) as assistant:
            proposed = await assistant.call_tool("propose_note", {"text": f"It runs in {where}"})
            assert "it%27s+a+shop" in proposed.structured_content["link"]
    [desktop] = computer.home.glob("**/claude_desktop_config.json")
    assert desktop.stat().st_mode & 0o777 == 0o600
    async with computer.mcp(read(desktop)["mcpServers"]["sayso"], "/") as assistant:
        assert "dentist" in str(await assistant.call_tool("list_saved"))


def test_what_the_files_held_stays_and_a_second_run_adds_nothing(computer):
    folder = computer.repository(files={".gitignore": ".codex/\n"})
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}
    toml = '# mine\n[mcp_servers.other]\ncommand = "x"\n[mcp_servers.sayso.env]\nA = "b"\n'
    write(folder, {".codex/hooks.json": {"hooks": hooks}, ".codex/config.toml": toml})
    printed = computer.sayso(folder, "connect", "codex", "--print").stdout
    assert "hook start" in printed and (folder / ".codex/config.toml").read_text() == toml
    for _ in range(2):
        computer.connect(folder, "codex")
    date, ours = read(folder / ".codex/hooks.json")["hooks"]["SessionStart"]
    assert date == hooks["SessionStart"][0] and "sayso" in str(ours)
    servers = read(folder / ".codex/config.toml")["mcp_servers"]
    assert servers["other"] == {"command": "x"} and servers["sayso"]["env"] == {"A": "b"}
    assert (folder / ".codex/config.toml").read_text().startswith("# mine")
    tokens = computer.api("GET", "/tokens").json()["tokens"]
    assert [token["agent"] for token in tokens if token["only"] == folder.name] == ["codex"]


@pytest.mark.parametrize("text", ["// mine\n{}", "[]", '{"hooks": {"SessionStart": 7}}'])
def test_a_file_that_could_not_be_kept_whole_stops_it_all(computer, text):
    folder = computer.repository()
    write(folder, {".claude/settings.local.json": text})
    done = computer.sayso(folder, "connect", "claude-code", "--passphrase-stdin", stdin=PASSPHRASE)
    assert done.returncode == 1 and "settings.local.json" in done.stderr
    assert (folder / ".claude/settings.local.json").read_text() == text
    assert not (folder / ".git/sayso").exists()


def test_of_two_projects_that_shared_an_engagement_the_first_keeps_it(computer):
    """The files are as release 0.2 wrote them."""
    computer.save("site", "The footer is teal")
    made = computer.api("POST", "/tokens", json={"agent": "claude-code", "only": "site"})
    kept = token_file(computer.data, None, "me", "claude-code", "site")
    write(kept.parent, {kept.name: made.json()["token"]})
    flags = ["--agent=claude-code", "--engagement=site", "--narrow", f"--data-dir={computer.data}"]
    entry = {"command": sys.executable, "args": ["-P", "-m", "sayso", "mcp", *flags]}
    hook = " ".join([sys.executable, "-P -m sayso context --start", *flags])
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": hook}]}]}
    first, second, stranger = (computer.repository("site") for _ in range(3))
    for folder in (first, second):
        write(folder, {".mcp.json": {"mcpServers": {"sayso": entry}}})
        write(folder, {".claude/settings.local.json": {"hooks": hooks}})
    assert computer.run(stranger, "sh", "-c", hook).returncode == 1
    assert "teal" in computer.opening(first) and not kept.exists()
    assert "teal" in computer.opening(first)
    assert "choose its engagement" in computer.run(second, "sh", "-c", hook).stderr
    assert "shared it" in computer.connect(second, "claude-code")
    computer.connect(first, "claude-code")
    assert "teal" in computer.opening(first) and "teal" not in computer.opening(second)
    assert computer.git(first, "status", "--porcelain") == "" and not (first / ".mcp.json").exists()


@pytest.mark.parametrize("assistant", EVENTS)
def test_the_prompt_hook_holds_a_fact_and_never_blocks(computer, assistant):
    folder = computer.repository()
    computer.connect(folder, assistant, "--capture")
    event = "beforeSubmitPrompt" if assistant == "cursor" else "UserPromptSubmit"
    given = {"hook_event_name": event, "prompt": "Retry it. We never deploy on Fridays."}
    done = computer.hook(folder / EVENTS[assistant][0], event, folder, given)
    answer = '{"continue": true}\n' if assistant == "cursor" else ""
    assert (done.returncode, done.stdout, done.stderr) == (0, answer, "")
    path = f"/engagements/{folder.name}/assertions?state=held"
    while not (held := computer.api("GET", path).json()["assertions"]):
        time.sleep(0.1)
    assert [draft["content"] for draft in held] == ["We never deploy on Fridays."]
    for words in (("--gone", "prompt"), ("prompt", assistant, "--gone=1")):
        assert computer.sayso(computer.home, "hook", *words, stdin="{").returncode == 0


def test_a_server_that_a_hook_starts_has_none_of_the_assistants_settings(computer):
    computer.connect(folder := computer.repository(), "claude-code")
    computer.save(folder.name, "Builds take an hour")
    computer.sayso(folder, "stop")
    theirs = {"ANTHROPIC_API_KEY": "its-key", "SAYSO_CLAUDE": "on", "SAYSO_TOKEN": "its-token"}
    while "an hour" not in computer.opening(folder, **theirs):
        time.sleep(0.1)
    server = psutil.Process(read(computer.data / "contact.json")["pid"])
    assert not theirs.keys() & server.environ().keys()
