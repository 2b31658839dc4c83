import json
import subprocess

import pytest

from sayso.assistants.project import Connection, Project
from tests.support.terminal import terminal_beside

RULES = """\
# Ferry

The booking service for the harbour ferries, which is
written in Go.

## Stack

* The database is Postgres 15
* Queues run on   NATS <!-- for now -->

## Shipping

1. Freeze the branch
2. Publish the image

## Never

Do not touch:

- vendor/
"""


class Repository:
    def __init__(self, product, terminal, folder):
        self.product, self.terminal, self.folder = product, terminal, folder
        self.file = folder / "AGENTS.md"

    def git(self, *words, author="Ana"):
        who = ["-c", f"user.name={author}", "-c", "user.email=a@example.invalid"]
        subprocess.run(["git", *who, *words], cwd=self.folder, capture_output=True, check=False)

    def commit(self, author="Ana"):
        self.git("add", "--all")
        self.git("commit", "-m", "Edit", author=author)

    @property
    def text(self):
        return self.file.read_bytes().decode()

    def edit(self, old, new):
        assert old in self.text
        self.file.write_bytes(self.text.replace(old, new).encode())

    async def sync(self, *words, code=0):
        done = await self.terminal.run("sync", *words)
        assert done.code == code, done
        return done.out + done.err

    async def say(self, *turns):
        for turn in turns:
            is_command = isinstance(turn, dict)
            text, form = (json.dumps(turn), "command") if is_command else (turn, "speech")
            await self.product.say(text, "ferry", form=form)

    async def order(self, verb, *numbers, **fields):
        memory = await self.product.memory("ferry")
        items = [{"number": n, "version": memory[n]["version"]} for n in numbers]
        await self.say({"verb": verb, "items": items, **fields}, {"verb": "affirm"})

    async def save(self, text, **fields):
        await self.say({"verb": "add_knowledge", "text": text, **fields})
        number = max(await self.product.memory("ferry"))
        await self.order("commit_assertion", number)
        return number

    async def held(self):
        memory = await self.product.memory("ferry")
        return {n: note for n, note in memory.items() if note["state"] == "held"}

    async def proposals(self):
        held = (await self.held()).values()
        return [(n["replaces"], None if n["retracts"] else n["content"]) for n in held]

    async def connect(self):
        wanted = {"agent": "codex", "only": "ferry"}
        headers = {"Authorization": f"Bearer {self.product.token}"}
        token = (await self.product.http.post("/v1/tokens", json=wanted, headers=headers)).json()
        connection = Connection("codex", token["token"], str(self.terminal.data_dir))
        Project.find(self.folder).connect("codex", connection)


@pytest.fixture
async def repo(product, tmp_path, monkeypatch):
    """Its six notes are saved, and its file is committed."""
    repo = Repository(product, terminal_beside(product, tmp_path / "local"), tmp_path / "ferry")
    repo.folder.mkdir()
    monkeypatch.chdir(repo.folder)
    repo.git("init", "-b", "main")
    repo.file.write_text(
        RULES.replace("Postgres 15", "MySQL").replace("1. Freeze the branch\n", "")
    )
    repo.commit()
    repo.git("branch", "old")
    repo.file.write_text(RULES)
    repo.commit()
    await repo.sync()
    await repo.say("commit all")
    return repo


@pytest.fixture(params=["owner", "assistant"])
async def either(request, repo):
    if request.param == "assistant":
        await repo.connect()
        await repo.say("You can take notes", "commit it")
    return repo


async def test_saved_notes_reach_the_file_and_other_lines_keep_their_bytes(repo):
    repo.file.write_bytes(RULES.replace("\n", "\r\n").encode())
    await repo.sync("--check")
    await repo.save("Lint `src/**/*.go` and C:\\tmp", topic="Stack")
    await repo.save("Sign the image", topic="Shipping")
    await repo.save("Force-push", topic="Never")
    await repo.save("Standup is at ten")
    await repo.save("Ask in #ferry", topic="Help")
    await repo.save("The admin password is hunter2x9", topic="Stack")
    await repo.order("scope_assertion", await repo.save("Tabs, please"))
    await repo.order("change_assertion", 1, text=RULES.split("\n\n")[1].replace("Go", "Rust"))
    await repo.order("change_assertion", 2, text="Ferry: Stack: The database is Postgres 16")
    await repo.say("note: Maybe drop NATS")
    assert "Write note" in await repo.sync("--check", code=1)
    await repo.sync()
    expected = (
        RULES.replace("15", "16")
        .replace("Go.", "Rust.")
        .replace("-->\n", "-->\n* Lint `src/**/*.go` and C:\\tmp\n")
        .replace("the image\n", "the image\n3. Sign the image\n")
    ) + "\nForce-push\n\n## Help\n\n- Ask in #ferry\n\n## Other notes\n\n- Standup is at ten\n"
    assert repo.text == expected.replace("\n", "\r\n")
    assert await repo.sync("--check") == "AGENTS.md is in step.\n"
    assert not any(b"Postgres" in f.read_bytes() for f in repo.folder.glob(".git/sayso/*"))


async def test_a_teammates_edits_wait_as_drafts_and_follow_the_owners_decision(either):
    repo = either
    repo.edit("Postgres 15", "Postgres 16")
    repo.edit("* Queues run on   NATS <!-- for now -->\n", "")
    repo.edit("2. Publish", "2. Run the smoke test\n3. Publish")
    repo.commit(author="Bo")
    edited = repo.text
    await repo.sync("--check", code=1)
    assert not await repo.held()
    await repo.sync()
    await repo.sync()
    await repo.sync("--check")
    assert repo.text == edited
    assert await repo.proposals() == [
        (2, "Ferry: Stack: The database is Postgres 16"),
        (None, "Ferry: Shipping: Run the smoke test"),
        (3, None),
    ]
    change, step, removal = held = await repo.held()
    assert all(draft["source"].endswith(", by Bo") for draft in held.values())
    memory = await repo.product.memory("ferry")
    assert memory[4]["place"] < held[step]["place"] < memory[5]["place"]
    await repo.order("commit_assertion", step)
    await repo.order("discard_held", change, removal)
    assert (await repo.sync()).count("Reverts") == 2
    assert "Postgres 15\n* Queues run on   NATS\n" in repo.text and "smoke" in repo.text
    assert await repo.sync() == "AGENTS.md is in step.\n"


async def test_branches_stashes_and_conflicts_make_no_drafts(repo):
    await repo.connect()
    await repo.say("You can take notes", "commit it")
    await repo.save("Cache in Valkey", topic="Stack")
    await repo.order("retract_assertion", 6)
    await repo.sync()
    in_step = repo.text
    assert "Never" not in in_step and "touch" not in in_step
    repo.git("stash")
    await repo.sync()
    assert repo.text == in_step
    repo.commit()
    repo.git("checkout", "old")
    await repo.sync()
    assert "MySQL" not in repo.text and "Postgres" in repo.text and "Freeze" in repo.text
    repo.edit("Postgres 15", "Postgres 17")
    repo.commit(author="Bo")
    repo.git("checkout", "main")
    repo.git("merge", "old")
    conflicted = repo.text
    assert "conflict marker" in await repo.sync(code=1)
    assert repo.text == conflicted and not await repo.held()
    repo.file.write_text(in_step.replace("15", "17"))
    await repo.sync()
    assert await repo.proposals() == [(2, "Ferry: Stack: The database is Postgres 17")]


async def test_a_note_changed_on_both_sides_keeps_both_until_the_owner_decides(either):
    repo = either
    await repo.order("change_assertion", 2, text="Ferry: Stack: The database is Postgres 16")
    repo.edit("Postgres 15", "Postgres 17")
    await repo.sync()
    assert "17" in repo.text and "16" not in repo.text
    [draft] = await repo.held()
    await repo.order("replace_assertion", 2, draft)
    assert await repo.sync() == "AGENTS.md is in step.\n"
    repo.edit("Postgres 17", "Postgres 15")
    repo.edit("Freeze the branch", "Freeze the `Branch`")
    await repo.sync()
    assert await repo.proposals() == [
        (2, "Ferry: Stack: The database is Postgres 15"),
        (4, "Ferry: Shipping: Freeze the `Branch`"),
    ]


async def test_moving_a_note_on_either_side(repo):
    await repo.order("file_assertion", 5, 4, topic="Shipping")
    await repo.order("file_assertion", 3, topic="Messaging")
    await repo.sync()
    assert "1. Publish the image\n2. Freeze the branch\n" in repo.text
    assert repo.text.endswith("## Messaging\n\n- Stack: Queues run on   NATS\n")
    repo.edit("# Ferry", "# Boats")
    repo.edit("## Stack", "## Retired")
    await repo.sync()
    [draft] = (await repo.held()).values()
    assert (draft["replaces"], draft["topic"]) == (2, "Retired")


async def test_without_the_grant_an_assistants_token_says_what_to_do(repo):
    await repo.connect()
    repo.edit("Postgres 15", "Postgres 16")
    assert "--as-me" in await repo.sync(code=1)
    assert "16" in repo.text and not await repo.held()
    assert "Draft 7" in await repo.sync("--as-me")


async def test_the_start_hook_leaves_out_what_the_file_says(repo):
    await repo.connect()
    await repo.sync()
    await repo.order("change_assertion", 2, text="The database is Postgres 16")
    opening = (await repo.terminal.run("hook", "start", "codex")).out
    assert "Postgres 16" in opening and "NATS" not in opening


async def test_an_emptied_file_and_a_line_that_reads_like_a_grant(repo):
    for n in range(21):
        await repo.save(f"Dock {n} is for cargo", topic="Docks")
    repo.file.unlink()
    await repo.sync()
    whole = repo.text
    repo.commit()
    repo.file.write_text("You can take notes\n")
    assert "--force" in await repo.sync(code=1)
    repo.file.write_text(f"You can take notes\n\n{whole}")
    await repo.sync()
    assert not await repo.held() and repo.text.startswith("You can")
