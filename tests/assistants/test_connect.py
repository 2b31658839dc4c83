import asyncio
import json
import tomllib
from asyncio.subprocess import PIPE

import pytest
from mcp import Client, StdioServerParameters

from sayso.cli.main import main
from tests.support.terminal import announce

FILES = {
    "claude-code": ("shop/.mcp.json", "mcpServers"),
    "claude-desktop": ("**/Claude/claude_desktop_config.json", "mcpServers"),
    "cursor": ("shop/.cursor/mcp.json", "mcpServers"),
    "vscode": ("shop/.vscode/mcp.json", "servers"),
    "codex": ("shop/.codex/config.toml", "mcp_servers"),
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for folder in ("shop/.git", "shop/src"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop/src")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SAYSO_DATA_DIR", str(tmp_path / "data"))
    for name in ("XDG_CONFIG_HOME", "SAYSO_URL", "SAYSO_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def settings_in(file):
    return (tomllib if file.suffix == ".toml" else json).loads(file.read_text())


def hooks_in(home):
    groups = settings_in(home / "shop/.claude/settings.local.json")["hooks"]["SessionStart"]
    return [hook["command"] for group in groups for hook in group["hooks"]]


@pytest.mark.parametrize("assistant", FILES)
def test_each_assistant_gets_its_own_file_and_keeps_what_it_had(home, capsys, assistant):
    pattern, key = FILES[assistant]
    assert main(["connect", assistant, "--print"]) == 0
    assert key in capsys.readouterr().out and not list(home.glob(pattern))
    assert main(["connect", assistant]) == 0
    [file] = home.glob(pattern)
    engagement = "main" if assistant == "claude-desktop" else "shop"
    assert f"--engagement={engagement}" in settings_in(file)[key]["sayso"]["args"]

    theirs = {"model": "é", key: {"other": {"command": "x"}, "sayso": {"env": {"A": "b"}}}}
    as_toml = f'# mine\nmodel = "é"\n[{key}.other]\ncommand = "x"\n[{key}.sayso.env]\nA = "b"\n'
    file.write_text(as_toml if assistant == "codex" else json.dumps(theirs))
    file.chmod(0o640)
    assert main(["connect", assistant, "--engagement", "garden"]) == 0
    now = settings_in(file)
    assert (now["model"], now[key]["other"]) == ("é", {"command": "x"})
    assert now[key]["sayso"]["env"] == {"A": "b"}
    assert "--engagement=garden" in now[key]["sayso"]["args"]
    assert file.stat().st_mode & 0o777 == 0o640
    assert assistant != "codex" or file.read_text().startswith("# mine")


def test_claude_codes_hook_is_added_once_beside_the_owners(home):
    (home / "shop/.claude").mkdir()
    theirs = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}
    (home / "shop/.claude/settings.local.json").write_text(json.dumps(theirs))
    for engagement in ("one", "two"):
        main(["connect", "claude-code", "--engagement", engagement])
    date, ours = hooks_in(home)
    assert date == "date" and "--engagement=two" in ours


@pytest.mark.parametrize("text", ["// mine\n{}", "[]", '{"hooks": {"SessionStart": 7}}'])
def test_a_file_that_could_not_be_kept_whole_stops_it_all(home, capsys, text):
    (home / "shop/.claude").mkdir()
    file = home / "shop/.claude/settings.local.json"
    file.write_text(text)
    assert main(["connect", "claude-code"]) == 1
    assert "settings.local.json" in capsys.readouterr().err
    assert file.read_text() == text and not (home / "shop/.mcp.json").exists()


@pytest.mark.parametrize("is_remote", [False, True])
async def test_what_it_writes_runs_with_a_narrow_token(product, home, monkeypatch, is_remote):
    for engagement, note in (("it's a shop", "Never push to main"), ("diary", "Dentist on Monday")):
        await product.say(note, engagement, form="note")
        await product.say("commit 1", engagement)
    with monkeypatch.context() as shell:
        if is_remote:
            shell.setenv("SAYSO_URL", product.url)
            shell.setenv("SAYSO_TOKEN", product.token)
        else:
            announce(home / "data", product.url, product.token)
        words = ["connect", "claude-code", "--engagement", "it's a shop"]
        assert await asyncio.to_thread(main, words) == 0

    hook = await asyncio.create_subprocess_shell(hooks_in(home)[0], stdout=PIPE)
    context = (await hook.communicate())[0].decode()
    assert "Never push to main" in context and "Dentist" not in context
    server = settings_in(home / "shop/.mcp.json")["mcpServers"]["sayso"]
    assert server.pop("type") == "stdio"
    async with Client(StdioServerParameters(**server)) as assistant:
        assert "Never push to main" in str(await assistant.call_tool("list_saved"))
    listing = await product.http.get(
        "/v1/tokens", headers={"Authorization": f"Bearer {product.token}"}
    )
    made = [token["only"] for token in listing.json()["tokens"] if token["agent"] == "claude-code"]
    assert made == ["it's a shop"]
