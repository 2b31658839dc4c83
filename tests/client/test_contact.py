import subprocess
import sys

import pytest

from sayso import Client, SaysoError, Unreachable
from sayso.client.contact import Contact, Locator
from tests.support.terminal import announce


def test_arguments_outrank_the_environment_which_outranks_the_contact_file(tmp_path, monkeypatch):
    announce(tmp_path, "http://local.test", "local")
    announce(tmp_path / "other", "http://other.test", "other")
    assert Locator(None, None, None).find() == Contact("http://local.test", "local")
    assert Locator(None, None, tmp_path / "other").find() == Contact("http://other.test", "other")
    monkeypatch.setenv("SAYSO_TOKEN", "set\n")
    assert Locator(None, None, None).find() == Contact("http://local.test", "set")
    monkeypatch.setenv("SAYSO_URL", "https://set.test/sayso/")
    assert Locator(None, None, None).find() == Contact("https://set.test/sayso", "set")
    assert Locator("http://given.test", "given", None).find() == Contact(
        "http://given.test", "given"
    )


def test_the_local_token_is_not_shown_to_another_server(tmp_path):
    announce(tmp_path, "http://local.test", "local")
    with pytest.raises(SaysoError, match="set SAYSO_TOKEN"):
        Locator("http://other.test", None, None)


@pytest.mark.parametrize("url", ["localhost:8470", "ws://a.test", "http://a:x", "http://a/#secret"])
def test_a_malformed_url_is_refused_without_being_repeated(url):
    with pytest.raises(SaysoError, match="check SAYSO_URL") as refused:
        Locator(url, "token", None)
    assert url not in str(refused.value)


@pytest.mark.parametrize(
    ("host", "proxied"),
    [("127.0.0.2", False), ("[::1]", False), ("LocalHost", False), ("sayso.test", True)],
)
def test_only_another_machine_may_be_reached_by_proxy(host, proxied):
    assert Locator(f"http://{host}:8470", "token", None).may_use_proxy == proxied


async def test_with_no_server_the_error_is_the_command_to_run(tmp_path):
    async with Client() as client:
        with pytest.raises(Unreachable, match=f"`sayso serve --data-dir {tmp_path}`"):
            await client.say("hello")


@pytest.mark.parametrize(
    ("module", "spared"),
    [
        ("sayso", "httpx2 pydantic asyncio"),
        ("sayso.cli.say", "websockets rich prompt_toolkit pydantic_settings"),
        ("sayso.cli.context", "websockets rich pydantic_settings mcp tomlkit"),
        ("sayso.assistants.http", "mcp httpx2"),
    ],
)
def test_slow_imports_wait_until_they_are_needed(module, spared):
    program = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not set(spared.split()) & set(loaded)
