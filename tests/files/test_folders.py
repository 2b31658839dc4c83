import io
import json
import zipfile

import pytest

from sayso.errors import SaysoError
from sayso.files import files
from sayso.files.spool import Source, spooled

VAULT = {
    "People/Ana.md": "# Ana\n- Rows on Sundays",
    "Boiler/README.md": "Due in May",
    "Shopping.txt": "Tea",
    "facts.json": '["Bins go out on Monday"]',
    "package.json": '{"name": "site"}',
    "photo.png": "\0",
    ".trash/Old.md": "Deleted",
}


def zipped(contents, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, text in contents.items():
            archive.writestr(name, text)
    return packed.getvalue()


def unpacked(folder, contents):
    zipfile.ZipFile(io.BytesIO(zipped(contents))).extractall(folder)


@pytest.mark.parametrize("name", ["vault", "vault.zip"])
def test_a_files_name_is_the_context_of_its_notes(read, tmp_path, name):
    unpacked(tmp_path / "vault", VAULT)
    notes = read(name, zipped(VAULT) if name.endswith(".zip") else None)
    assert notes == [
        *("Boiler: Due in May", "Ana: Rows on Sundays", "Shopping: Tea", "Bins go out on Monday")
    ]
    assert read.sources[1] == f"{name}/People/Ana.md:2"
    assert read.remarks.skipped == {"other files": 2}
    assert "package.json was left out" in read.remarks.warnings[0]


def test_a_link_out_of_the_folder_is_not_followed(read, tmp_path):
    unpacked(tmp_path, {"vault/a.md": "Tea", "private/b.md": "Secret"})
    (tmp_path / "vault/b.md").symlink_to(tmp_path / "private/b.md")
    (tmp_path / "vault/more").symlink_to(tmp_path / "private")
    assert read("vault") == ["a: Tea"]
    assert read.remarks.skipped == {"links": 2}


def test_at_files_are_followed_once_and_only_within_the_project(read, tmp_path):
    project = {
        "app/.git/HEAD": "",
        "app/web/CLAUDE.md": "@../AGENTS.md\n- Tea\n- See @a.md\n- `@b.md`\n@../../private.md",
        "app/web/a.md": "Milk\n\n@link.md",
        "app/web/b.md": "Unread",
        "app/AGENTS.md": "Rice\n\n@web/CLAUDE.md",
        "private.md": "Secret",
    }
    unpacked(tmp_path, project)
    (tmp_path / "app/web/link.md").symlink_to(tmp_path / "private.md")
    own = ["Tea", "See @a.md", "`@b.md`"]
    assert read("app/web/CLAUDE.md") == [*own, "Rice", "Milk"]
    assert read.sources[3] == "../AGENTS.md:1"
    assert read.remarks.skipped == {"@files": 2}
    with spooled(Source(tmp_path / "app/web/CLAUDE.md", name="upload.md")) as upload:
        assert [note.text for note in upload] == own


def test_claude_codes_memory_folder(read, tmp_path):
    memory = {
        "MEMORY.md": "- [Tests](feedback_tests.md) — no mocks\n- Prefers tabs",
        "feedback_tests.md": "---\nname: Tests\ndescription: No mocks\ntype: feedback\n---\n"
        "Use a real database.\n\n**Why:** A mock hid a fault.\n**How to apply:** In CI too.",
        "user_role.md": "---\nname: Role\ndescription: Is a vet\n---\n",
    }
    unpacked(tmp_path / "memory", memory)
    assert read("memory") == [
        "Prefers tabs",
        "Tests: Use a real database. **Why:** A mock hid a fault. **How to apply:** In CI too.",
        "Role: Is a vet",
    ]


def test_only_the_memories_of_an_accounts_export_are_read(read):
    export = {
        "users.json": '[{"email": "a@example.org"}]',
        "conversations.json": json.dumps([{"chat_messages": [{"text": "hello", "content": []}]}]),
        "memories/1.json": json.dumps({"conversations_memory": "Is a vet."}),
        "uploads/contract.txt": "The tenant shall",
    }
    assert read("export.zip", zipped(export)) == ["Is a vet."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({f"{n}.txt": "\n" * 500_000 for n in range(9)}), "unpacks to more than 100 times"),
        (zipped({"a.txt": "tea"}, zipfile.ZIP_BZIP2), "unpack the ZIP"),
        (zipped({f"{n}.txt": "tea" for n in range(11)}), "more than 10 files"),
        (zipped({"a.txt": "tea"}, zipfile.ZIP_STORED).replace(b"tea", b"sea"), "is damaged"),
        (zipped({"[Content_Types].xml": ""}), "save it as CSV"),
        (zipped({"a.md": "Tea", "b.md": "```\nls"}), "n.zip/b.md: line 1: .*Nothing was imported"),
    ],
    ids=["bomb", "method", "many", "damaged", "spreadsheet", "bad member"],
)
def test_a_bad_zip_is_refused_with_the_cause(read, monkeypatch, content, message):
    monkeypatch.setattr(files, "MOST_FILES", 10)
    with pytest.raises(SaysoError, match=message):
        read("n.zip", content)
