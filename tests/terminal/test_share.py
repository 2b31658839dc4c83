"""`sayso share`, and a member's assistant."""

import json
import secrets

from mcp import Client, StdioServerParameters

import sayso
from tests.support.product import bearer
from tests.support.terminal import Terminal, terminal_beside

PASSPHRASE = "walnut ferry lamp\n"


async def test_from_an_invitation_to_a_members_assistant_and_out(product, tmp_path, monkeypatch):
    for turn in ("note: Lunch is at noon", "commit 1"):
        await product.say(turn)
    owner = terminal_beside(product, tmp_path / "data")
    guest, name = Terminal(tmp_path / "theirs"), f"ben-{secrets.token_hex(4)}"
    monkeypatch.chdir(tmp_path)

    invited = await owner.run("share", "invite", "--role", "reader")
    assert "1 saved, 0 held" in invited.err
    joining = "share", "join", invited.out.strip(), "--name", name, "--passphrase-stdin"
    engagement = f"main@{product.settings.operator}"
    assert engagement in (await guest.run(*joining, stdin=PASSPHRASE)).out
    assert "has been used" in (await guest.run(*joining, stdin=PASSPHRASE)).err
    await owner.run("share", "role", name, "contributor")
    assert f"contributor  {name}" in (await owner.run("share", "list")).out

    guest.environment |= {"SAYSO_URL": product.url, "HOME": str(tmp_path)}
    signed = await guest.run("share", "sign-in", name, "--passphrase-stdin", stdin=PASSPHRASE)
    guest.environment["SAYSO_TOKEN"] = signed.out.strip()
    connected = await guest.run("connect", "vscode", "--engagement", engagement, "--allow-notes")
    assert "1 saved note" in connected.out and "once the owner says" in connected.out
    for turn in ("You can take notes", "commit 2"):
        await product.say(turn)
    entry = json.loads((tmp_path / ".vscode/mcp.json").read_text())["servers"]["sayso"]
    server = StdioServerParameters(command=entry["command"], args=entry["args"], cwd=tmp_path)
    async with Client(server) as assistant:
        assert "noon" in str(await assistant.call_tool("read_context"))
        assert not (await assistant.call_tool("propose_note", {"text": "Tea is at four"})).is_error
        assert (await product.memory())[3]["proposed_by"] == f"vscode ({name})"
        assert (await guest.run("share", "leave", "--engagement", engagement)).code == 0
        assert "noon" not in str(await assistant.call_tool("read_context"))


async def test_the_client_shares_and_a_readers_assistant_captures_nothing(product):
    for turn in ("You can take notes", "commit 1"):
        await product.say(turn)
    async with (
        sayso.Client(product.url, product.token) as owner,
        sayso.Client(product.url, product.other_token) as guest,
    ):
        link = (await owner.invite("reader")).url
        assert (await guest.invitation(link)).role == "reader"
        name = await guest.join(link)
        member = (await owner.members()).members[-1].operator
        made = await guest.request("POST", "/v1/tokens", json={"agent": "a", "only": name})

        async def capture():
            path, body = f"/v1/engagements/{name}/capture", {"text": "We never deploy on Fridays."}
            return await product.http.post(path, json=body, headers=bearer(made["token"]))

        assert (await capture()).status_code == 403
        await owner.set_role(member, "editor")
        assert (await capture()).json() == {"held": [2]}
        await owner.invite("editor", expires_in=60)
        await owner.withdraw_invites()
        await owner.remove_member(member)
        left = await owner.members()
    assert ([member.role for member in left.members], left.invitations) == (["owner"], 0)
