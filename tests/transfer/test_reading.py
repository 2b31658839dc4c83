import codecs
import json

import pytest

from sayso.errors import SaysoError
from sayso.schemas import limits
from sayso.transfer import json_stream
from sayso.transfer.spool import Source, spooled

NOTES = ["Café opens at 7, closes at 3; bring €5", 'Zoë said "bring the ladder"']
QUOTED = ['"' + note.replace('"', '""') + '"' for note in NOTES]
CLEAN = {
    "n.txt": "\n".join(NOTES) + "\n",
    "n.md": "# House\n\n" + "".join(f"- {note}\n" for note in NOTES),
    "n.csv": f"id,text\n1,{QUOTED[0]}\n2,{QUOTED[1]}\n",
    "n.tsv": f"text\tid\n{NOTES[0]}\t1\n{NOTES[1]}\t2\n",
    "n.json": json.dumps({"results": [{"memory": n} for n in NOTES]}, ensure_ascii=False, indent=1),
}
SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old-mac-lines": lambda text: text.replace("\n", "\r").encode(),
    "blank-rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with spooled(Source(path, **options)) as spool:
            read.remarks = spool.remarks
            return list(spool)

    return read


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_how_a_file_was_saved_makes_no_difference(read, name, saved_as):
    assert read(name.upper(), SAVED_AS[saved_as](CLEAN[name])) == NOTES


def test_a_guessed_encoding_is_owned_up_to(read):
    read("n.txt", "plain\nCafé\n".encode("cp1252"))
    assert "line 2" in read.remarks.warnings[0] and "Windows-1252" in read.remarks.warnings[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Ключ у соседа", "cp1251"), ("鍵は隣の家にある", "shift_jis"), ("Le café", "mac_roman")],
)
def test_another_code_page_is_asked_for_rather_than_misread(read, text, encoding):
    content = f"first\n{text}\n".encode(encoding)
    with pytest.raises(SaysoError, match=r"line 2: .*--encoding"):
        read("n.txt", content)
    assert read("n.txt", content, encoding=encoding) == ["first", text]


@pytest.mark.parametrize(
    "table",
    [
        "ID;Text\n1;a b\n2;c d\n",
        "sep=;\nid;text\n1;a b\n2;c d\n",
        "Notes\nid,text\n1,a b\n2,c d\n",
        "Notes,,\nExported on Friday,,\n,,\nid, TEXT ,x\n1, a b ,\n,,\n2,c d,\n",
        "Work, notes\ntext,id\na b,1\nc d,2\n",
        "Notes\n\ntext\na b\nc d\n",
        "id|memory\n1|a b\nid|memory\n2|c d\n",
        "content,kind\na b,note\nc d,text\n",
        "```csv\ntext,id\na b,1\nc d,2\n```\n",
    ],
)
def test_the_header_and_delimiter_are_found(read, table):
    assert read("n.csv", table) == ["a b", "c d"]


def test_one_column_is_not_split(read):
    rows = ["milk, note", "eggs; flour", "tea"]
    assert read("n.csv", "\n".join(["text", *rows])) == rows


def test_a_column_can_be_named_and_a_choice_between_two_is_reported(read):
    table = "notes,text,Remark\na,b,c\n"
    assert read("n.csv", table) == ["b"]
    assert "--column" in read.remarks.warnings[0]
    assert read("n.csv", table, column="remark") == ["c"]


def test_excels_unicode_text_is_a_table(read):
    assert read("n.txt", "id\tText\r\n1\ta b\r\n".encode("utf-16")) == ["a b"]


def test_text_loses_list_marks_but_not_its_own_numbers(read):
    text = "1. tea\n2) milk\n• eggs\n---\n28. Juni gegossen\n-5 degrees at night\n#1 is C:\\*\n"
    expected = ["tea", "milk", "eggs", "28. Juni gegossen", "-5 degrees at night", "#1 is C:\\*"]
    assert read("n.txt", text) == expected


def test_markdown_gives_a_note_for_each_item_and_paragraph(read):
    document = """\
---
tags: [house]
---
House
=====
<!-- private
     remark -->
- [x] Fix the gate
  Before winter
  - Hinges are in the shed
1. Rent is \\$900 &amp; due on the 1st

> The boiler was serviced
> in March.
Bins go out on Monday

| Who | Phone |
|-----|-------|
| Ana | 555   |

```sh
# not a heading
ls
```
- Run `dir C:\\*`
"""
    assert read("n.md", document) == [
        "Fix the gate Before winter",
        "Hinges are in the shed",
        "Rent is $900 & due on the 1st",
        "The boiler was serviced in March.",
        "Bins go out on Monday",
        "Ana | 555",
        "# not a heading\nls",
        "Run `dir C:\\*`",
    ]


def test_the_memory_servers_graph(read):
    graph = jsonl(
        {"type": "entity", "name": "Ana", "entityType": "person", "observations": ["Rows", " "]},
        {"type": "entity", "name": "Bo", "entityType": "cat", "observations": []},
        {"type": "relation", "from": "Ana", "to": "Nobody", "relationType": "works_with"},
    )
    # That server's own name for its JSON Lines file.
    assert read("memory.json", graph) == ["Ana: Rows", "Ana works with Nobody"]
    assert read.remarks.skipped == {"entities with no observation": 1, "entries with no text": 1}


@pytest.mark.parametrize(("rows", "warned"), [(19, False), (20, True), (21, False)])
def test_mem0_and_its_default_page(read, rows, warned):
    results = [{"id": n, "memory": f"fact {n}" if n else "", "metadata": None} for n in range(rows)]
    assert read("m.json", json.dumps({"results": results})) == [f"fact {n}" for n in range(1, rows)]
    assert bool(read.remarks.warnings) == warned


@pytest.mark.parametrize("indent", [None, 2])
def test_records_may_straddle_the_chunks_that_are_read(read, monkeypatch, indent):
    monkeypatch.setattr(json_stream, "CHUNK", 7)
    notes = [f"é {n} " + "x" * n * 37 for n in range(1, 30)]
    relation = {"source": "ana", "relationship": "owns", "target": "bo"}
    rows = [{"memory": note, "score": 1e-9, "ok": True} for note in notes]
    document = json.dumps({"results": rows, "relations": [relation]}, indent=indent)
    assert read("m.json", document) == [*notes, "ana owns bo"]
    assert read("m.json", json.dumps({"count": 29, "results": rows}, indent=indent)) == notes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("n.txt", "fine\nnot\0fine but long enough to be no UTF-16\n", "line 2: holds a NUL"),
        ("n.txt", "fine\n" + "x" * (limits.TEXT_CHARS + 1), "line 2: a note of 20,001 characters"),
        ("n.txt", "Café\n".encode() + "Café\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("n.txt", "a\nb\nc".encode("utf-16")[:-1], "line 3: this is not utf-16"),
        ("n.txt", "\n \n", "no notes"),
        ("n.xlsx", b"PK\x03\x04...", "save it as CSV"),
        ("n.md", "- a\n```\ncode\n", "line 2: this code block is never closed"),
        ("n.csv", "id,stuff\n1,a\n", "--column"),
        ("n.csv", "id,kind,stuff\n1,note,a\n2,task,b\n", "--column"),
        ("n.csv", "Notes\nid,stuff\n1,a\n", "--column"),
        ("n.csv", "id,text\n1,fine\n2,milk, eggs\n", "line 3: 3 cells under a header of 2"),
        (
            "n.csv",
            'id,text\n1,"two\nlines"\n2,"cut off\n3,x\n',
            "line 4: a cell opens with a quote",
        ),
        ("n.csv", "id,text\n1,fine\n2\n", "line 3: the row ends before its 'text' cell"),
        ("n.jsonl", '{"memory":"a"}\n{"memory":"b\n{"memory":"c"}\n', "line 2: not valid JSON"),
        ("n.jsonl", '{"memory":"a"}\r{"other":1}\r', "line 2: this is not a record"),
        ("n.jsonl", '{"memory":"\\ud83d"}', "line 1: holds half of a surrogate pair"),
        ("n.jsonl", '{"memory":7}', 'line 1: "memory" is missing or is not a string'),
        ("n.json", '{"results":[\n{"memory":"a"},\n{"memory":"b"}', "line 3: .*ends too soon"),
        ("n.json", '{"a":' * 5000, "line 1: JSON too deep"),
        ("n.jsonl", '{"type":"sayso-export","version":2}', "line 1: .*upgrade Sayso"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else None,
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(read, name, content, message):
    with pytest.raises(SaysoError, match=message):
        read(name, content)


def test_a_missing_file_and_an_unknown_encoding_are_named(read, tmp_path):
    with pytest.raises(SaysoError, match=r"gone\.txt: No such file"):
        spooled(Source(tmp_path / "gone.txt")).__enter__()
    with pytest.raises(SaysoError, match="'rot13' is not an encoding"):
        read("n.txt", "a", encoding="rot13")
