import codecs
import json

import pytest

from sayso.errors import SaysoError
from sayso.files import decoding
from sayso.files.spool import Source, spooled
from sayso.schemas import limits

NOTES = ["Café opens at 7, closes at 3; bring €5", 'Zoë said "bring the ladder"']
QUOTED = ['"' + note.replace('"', '""') + '"' for note in NOTES]
CLEAN = {
    "n.txt": "\n".join(NOTES) + "\n",
    "n.md": "".join(f"- {note}\n" for note in NOTES),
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


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_how_a_file_was_saved_makes_no_difference(read, name, saved_as):
    assert read(name.upper(), SAVED_AS[saved_as](CLEAN[name])) == NOTES


def test_a_guessed_encoding_is_owned_up_to(read):
    read("n.txt", "plain\nSchlüssel beim Nachbarn, Straße 5\n".encode("cp1252"))
    assert "n.txt is not UTF-8, so it was read as cp1252" in read.remarks.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_late_in_a_long_file_decides_its_encoding(read, encoding):
    assert (
        read("n.txt", ("x" * 999 + "\n").encode() * 300 + "Café\n".encode(encoding))[-1] == "Café"
    )


@pytest.mark.parametrize("text", ["BMW is due at Müller's", "MZ has the key", "\x1b[31m\x01red"])
def test_text_that_opens_like_a_binary_file_is_text(read, text):
    assert read("n.txt", text) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ключ у соседа", "cp1251"),
        ("Ключ у соседа, вернуть в среду", "koi8-r"),
        ("Zítra přijede babička, koupit chléb a máslo", "cp1250"),
        ("Το κλειδί είναι στον γείτονα", "cp1253"),
        ("Schlüssel beim Nachbarn, Straße 5", "cp1252"),
        ("鍵は隣の家にある", "shift_jis"),
        ("钥匙在邻居家", "gb18030"),
        ("鑰匙在鄰居家，星期三要還", "big5"),
        ("열쇠는 이웃집에 있다", "cp949"),
    ],
)
def test_another_code_page_is_told_and_named(read, text, encoding):
    content = f"first\n{text}\n".encode(encoding)
    assert read("n.txt", content) == ["first", text]
    assert "--encoding" in read.remarks.warnings[0]


@pytest.mark.parametrize("text", ["Smørrebrød på Ærø", "È già così", "Ça coûte 5 €"])
def test_a_line_too_short_to_tell_gets_a_warning_and_reads_with_its_encoding(read, text):
    read("n.txt", text.encode("cp1252"))
    assert "--encoding names another" in read.remarks.warnings[0]
    assert read("n.txt", text.encode("cp1252"), encoding="cp1252") == [text]


def test_a_stray_nul_is_never_taken_for_utf_16_in_silence(read):
    content = "Café opens at 7\nNever:\n- force push\nZoë has the ladder\0\n".encode()
    read("n.txt", content)
    assert "--encoding names another" in read.remarks.warnings[0]
    with pytest.raises(SaysoError, match="line 4: holds a NUL"):
        read("n.txt", content, encoding="utf-8")


def test_hidden_characters_are_left_out_and_named(read):
    assert read("n.md", "# A\u202e\n- Tea\U000e0041\U000e0042 👩‍🔬") == ["A: Tea 👩‍🔬"]
    assert read.topics == ["A"]
    assert "Unicode tags, in n.md:2" in read.remarks.warnings[0]
    assert "direction overrides" in read.remarks.warnings[1]


def test_an_encoding_can_be_named(read):
    assert read("n.txt", "Klucz u sąsiada".encode("cp1250"), encoding="cp1250") == [
        "Klucz u sąsiada"
    ]
    assert read("n.txt", "tea".encode("utf-8-sig"), encoding="utf-8") == ["tea"]
    assert not read.remarks.warnings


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


@pytest.mark.parametrize(
    ("table", "notes"),
    [
        (
            "Name,Tags,Notes\nRenew passport,,\nBoiler,x,Due in May\nCall Ana\n",
            ["Renew passport", "Boiler: Due in May", "Call Ana"],
        ),
        ("Id,Book,Notes\n1,Emma,Lent to Bo\n2,Dune,\n", ["Emma: Lent to Bo", "Dune"]),
        ("Name,Phone,Town\nAna,555,\n", ["Name: Ana; Phone: 555"]),
        ("Name,Phone,Notes\nAna,555,Rows\n", ["Ana: Phone: 555; Rows"]),
        ("Drug,Dose\nIron,5 mg\n", ["Drug: Iron; Dose: 5 mg"]),
        ("Pills;\n;\nDrug;Dose\nIron;2,5 mg\nZinc;\n", ["Drug: Iron; Dose: 2,5 mg", "Drug: Zinc"]),
        ("Notes\nid,stuff\n1,a\n", ["id: 1; stuff: a"]),
        ("date,note\nMonday,Bins out\n", ["Bins out"]),
    ],
)
def test_a_row_keeps_what_it_is_about(read, table, notes):
    assert read("n.csv", table) == notes


def test_text_keeps_the_line_that_leads_into_a_list(read):
    text = "Never:\n- force push\n- [ ] skip review\nBins go out on Monday\n- tea\n"
    expected = ["Never: force push", "Never: [ ] skip review", "Bins go out on Monday", "tea"]
    assert read("n.txt", text) == expected


def test_excels_unicode_text_is_a_table(read):
    assert read("n.txt", "id\tText\r\n1\ta b\r\n".encode("utf-16")) == ["a b"]


def test_text_loses_list_marks_but_not_its_own_numbers(read):
    text = "1. tea\n2) milk\n• eggs\n---\n28. Juni gegossen\n-5 degrees at night\n#1 is C:\\*\n"
    expected = ["tea", "milk", "eggs", "28. Juni gegossen", "-5 degrees at night", "#1 is C:\\*"]
    assert read("n.txt", text) == expected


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


def test_a_partial_page_of_mem0_says_how_many_are_missing(read):
    pages = [
        {
            "count": 7,
            "next": "page=2",
            "results": [{"memory": f"fact {page}.{n}"} for n in range(3)],
        }
        for page in range(2)
    ]
    assert len(read("m.json", json.dumps(pages[0]))) == 3
    assert "4 are missing" in read.remarks.warnings[0]
    assert len(read("m.json", json.dumps(pages))) == 6
    assert "6 of 7" in read.remarks.warnings[0]


def test_openmemory_less_what_was_put_away(read):
    rows = [{"content": state, "state": state} for state in ("active", "deleted", "archived")]
    export = {"user": {"id": 1}, "apps": [{"name": "a"}], "memories": rows}
    assert read("memories.json", json.dumps(export)) == ["active"]
    assert read.remarks.skipped == {"deleted memories": 1, "archived memories": 1}


def test_chatgpts_memories_and_none_of_its_chat(read):
    def node(recipient, text):
        return {"message": {"recipient": recipient, "content": {"parts": [text]}}}

    mapping = {
        "root": {"message": None},
        "a": node("all", "I have a cat \ud83d"),
        "b": node("bio", "Has a cat 🐈"),
    }
    export = json.dumps([{"title": "Pets", "mapping": mapping}])
    assert read("conversations.json", export) == ["Has a cat 🐈"]
    assert "since deleted" in read.remarks.warnings[0]


def test_what_chatgpt_was_told_to_forget_is_left_out(read):
    said = {
        4: "Has a cat called Miso again.",
        3: "Forget that the user has a cat.",
        2: "Has a dog.",
        1: "User has a cat.",
    }
    export = [
        {"mapping": {"a": {"message": {"recipient": "bio", "create_time": time, "content": text}}}}
        for time, text in ((time + 0.5, {"parts": [text]}) for time, text in said.items())
    ]
    assert read("conversations.json", json.dumps(export)) == [said[2], said[4]]
    assert sorted(read.remarks.skipped.values()) == [1, 1]


def test_claudes_memories(read):
    account = {
        "conversations_memory": "**Work**\n\nIs a vet.\n\n**Past**\n\n*Last year*\n\nMoved.",
        "project_memories": {"0198a1b2-0000-7000-8000-000000000000": "- Uses Rust"},
        "memory_files": [{"path": "/people/Ana.md", "content": "- Rows"}],
    }
    expected = ["Work: Is a vet.", "Past: Last year: Moved.", "Uses Rust", "Ana: Rows"]
    assert read("memories.json", json.dumps([account])) == expected


@pytest.mark.parametrize(
    "content",
    [
        '```json\n[\n {"memory": "a", "score": NaN},\n {"memory": "b"},\n\n]\n```\n',
        '\ufeff{"memory":"a"}\r\n\ufeff{"Memory":"b"}\r\n\x1a',
        '["a", "b"]',
    ],
)
def test_json_as_people_leave_it(read, content):
    assert read("m.json", content) == ["a", "b"]


@pytest.mark.parametrize("indent", [None, 2])
def test_records_may_straddle_the_chunks_that_are_read(read, monkeypatch, indent):
    monkeypatch.setattr(decoding, "LINE_CHARS", 40)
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
        ("n.txt", "Café\n".encode("utf-8-sig") + b"Caf\xe9\n", "line 2: this is not utf-8"),
        ("n.txt", "fine\n" + "x" * 600_000, "line 2: too long"),
        ("n.json", '[\n"' + "x" * 8_100_000, "line 2: a record of more than"),
        ("n.md", "- a\n<!-- b\n", "line 2: this comment is never closed"),
        ("n.md", "> " * 200 + "a", "line 1: this is nested too deeply"),
        ("n.txt", "{\\rtf1 tea}", "save it as CSV"),
        ("n.txt", "a\nb\nc".encode("utf-16")[:-1], "line 3: this is not utf-16"),
        ("n.txt", "\n \n", "no notes"),
        ("n.json", "\n", "no notes"),
        ("n.xlsx", b"PK\x03\x04...", "save it as CSV"),
        ("n.md", "- a\n```\ncode\n", "line 2: this code block is never closed"),
        ("n.csv", "1,note,a\n2,task,b\n", "--column"),
        ("n.csv", "Bins out\nTea\n", "--format text"),
        ("m.json", '{"data_files":[{"export_url":"u"}]}', "manifest .* import that ZIP"),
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
