import json
from pathlib import Path

from tests.client.claude_replies import uses
from tests.support.fake_anthropic import FakeAnthropic, Response
from tests.support.terminal import Terminal

EXAMPLE = Path(__file__).parents[2] / "examples" / "claude_chat.py"


class Assistant(FakeAnthropic):
    """Proposes what it is told, and answers a question with the notes that it was given."""

    def _response_to(self, call):
        last = call.body["messages"][-1]["content"]
        if not isinstance(last, str):
            return Response("I have proposed that.")
        prompt = json.loads(last)
        if prompt["message"].endswith("?"):
            return Response(" ".join(prompt["saved_notes"]) or "I do not know.")
        return uses("propose_note", text=prompt["message"])


async def test_claude_recalls_what_it_proposed_only_once_it_is_committed(product, tmp_path):
    await product.say("You can take notes")
    await product.say("commit 1")
    async with Assistant() as claude:
        server = {"SAYSO_URL": product.url, "SAYSO_TOKEN": product.agent_token}
        chat = await Terminal(tmp_path).start(
            program=("-u", EXAMPLE), **server, **claude.environment
        )
        chat.stdin.write(b"The shed roof is slate\nWhat is the shed roof?\n")
        before = (await chat.stdout.readuntil(b"I do not know.")).decode()
        await product.say("commit 2")
        after, errors = await chat.communicate(b"What is the shed roof?\n\n")
    assert "[Sayso] Held 2" in before
    assert "[Claude] The shed roof is slate" in after.decode()
    assert (chat.returncode, errors) == (0, b"")
    assert (await product.memory())[2]["versions"][0]["actor_kind"] == "agent"
    said = await product.pool.fetch("SELECT text FROM turn_texts WHERE actor_kind = 'agent'")
    assert [row["text"] for row in said] == ["The shed roof is slate"]
