import json
import stat
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support.terminal import Terminal, announce


@pytest.fixture(autouse=True)
def outside_any_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stdio(data_dir, **environment):
    words = ["-m", "sayso", "mcp", "--agent", "Claude", "--data-dir", str(data_dir)]
    return Client(StdioServerParameters(command=sys.executable, args=words, env=environment))


async def agent_tokens(product):
    return await product.pool.fetchval("SELECT count(*) FROM tokens WHERE agent = 'Claude'")


async def test_the_printed_configuration_starts_before_the_server_does(product, tmp_path):
    printed = await Terminal(tmp_path).run(
        "mcp", "--print-config", "--engagement", "garden", "--no-start"
    )
    configuration = json.loads(printed.out)["mcpServers"]["sayso"]
    async with Client(StdioServerParameters(**configuration), mode="legacy") as assistant:
        early = await assistant.call_tool("request_authority")
        assert early.is_error
        assert f"`sayso serve --data-dir {tmp_path}`" in early.content[0].text
        announce(tmp_path, product.url, product.token)
        assert (await assistant.call_tool("request_authority")).structured_content["number"] == 1
    request = (await product.memory("garden"))[1]
    assert (request["proposed_by"], request["versions"][0]["actor_kind"]) == ("assistant", "agent")


async def test_the_local_server_is_started_when_none_is_up(tmp_path):
    terminal = Terminal(tmp_path)
    environment = {**terminal.environment, "SAYSO_PORT": "0"}
    try:
        async with stdio(tmp_path, **environment) as assistant:
            while "still starting" in str(asked := await assistant.call_tool("request_authority")):
                pass
        assert asked.structured_content["status"] == "held"
        deciding = await terminal.run("say", "commit 1")
        assert deciding.code == 1 and "passphrase" in deciding.err
    finally:
        await terminal.run("stop")


@pytest.mark.parametrize("private_redis", [False, True])
async def test_no_empty_database_is_started_in_place_of_the_owners(tmp_path, private_redis):
    (tmp_path / "local-token").touch()
    if private_redis:
        (tmp_path / "servers" / "redis-server").mkdir(parents=True)
    before = set(tmp_path.rglob("*"))
    result = await Terminal(tmp_path).run("context", "--start")
    assert result.code == 1 and "no server is running" in result.err
    assert set(tmp_path.rglob("*")) == before


async def test_one_agent_token_is_kept_and_a_revocation_holds(product, tmp_path):
    announce(tmp_path, product.url, product.token)
    for _ in range(2):
        async with stdio(tmp_path) as assistant:
            assert not (await assistant.call_tool("list_held")).is_error
    (kept,) = (tmp_path / "agent-tokens").iterdir()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    await product.pool.execute("UPDATE tokens SET revoked_at = now() WHERE agent = 'Claude'")
    async with stdio(tmp_path) as assistant:
        refused = await assistant.call_tool("list_held")
        assert refused.is_error and str(kept) in refused.content[0].text
        assert await agent_tokens(product) == 1
        kept.unlink()
        assert not (await assistant.call_tool("list_held")).is_error


@pytest.mark.parametrize(("given", "traded"), [("token", 1), ("agent_token", 0)])
async def test_a_token_from_the_environment_acts_as_an_agent(product, tmp_path, given, traded):
    token = getattr(product, given)
    async with stdio(tmp_path, SAYSO_URL=product.url, SAYSO_TOKEN=token) as assistant:
        assert (await assistant.call_tool("propose_note", {"text": "Likes tea"})).is_error
    assert await product.pool.fetchval("SELECT array_agg(actor_kind) FROM turns") == ["agent"]
    assert await agent_tokens(product) == traded


async def test_the_printed_configuration_holds_no_token(tmp_path):
    printed = await Terminal(tmp_path).run(
        "mcp", "--print-config", SAYSO_URL="https://sayso.test", SAYSO_TOKEN="a-secret"
    )
    assert "https://sayso.test" in printed.out
    assert "a-secret" not in printed.out + printed.err
