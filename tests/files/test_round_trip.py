import csv
import io
import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sayso.client import Assertion
from sayso.files.batches import batches
from sayso.files.findings import Sourced
from sayso.files.spool import Source, spooled
from sayso.files.writers import WRITERS
from sayso.schemas import limits
from sayso.schemas.turns import imported_notes
from sayso.schemas.unseen import visible

AWKWARD = [
    *("=1+1", "+44 20", "-5 degrees", "@ana", " =1", "\t=1", "'=1", "'tis", "''", "＝1", "a;=1"),
    *("# title", "- item", "1. one", "2)", "[x] done", "> quote", "---", "===", "```", "| a |"),
    *("![a](b.png)", "<script>", "<!-- c", "<br>", "&amp; &#10;", "C:\\*\\", "*a* _b_ `c`", "• a"),
    *("two\nlines", "two\r\nlines\r", " padded ", "\x1b[31m", "a\u2028b", "text"),
    *('say "hi", twice', "note", "content"),
    *("50%% or %%60", "a ^block1", "![[a]]", "Never:", "snake_case _x_", "a #"),
]
PIECES = st.sampled_from([*AWKWARD, *" \n\r\t\\&#;`\x1a\x85\xa0"]) | st.characters(
    codec="utf-8", exclude_characters="\0"
)


def assertion(number, content, state="committed", kind="note"):
    version = {
        **{"version": 1, "state": state, "content": content, "was_revision_of": None},
        **{"actor_kind": "human", "actor_name": "me", "created_at": "2026-06-28T10:00:00Z"},
        **{"engagement": "main", "seq": number, "turn_id": str(number)},
    }
    return Assertion(
        display_number=number,
        kind=kind,
        content=content,
        version=1,
        state=state,
        versions=[version],
    )


async def exported(format, assertions):
    async def arriving():
        for one in assertions:
            yield one

    return "".join([piece async for piece in WRITERS[format]("main", arriving())])


def saved(texts):
    return [assertion(number, text) for number, text in enumerate(texts, 1)]


def imported(folder, export):
    # With no suffix to go by, as when it is piped.
    path = folder / "export"
    path.write_bytes(export.encode())
    with spooled(Source(path)) as spool:
        return [note.text for note in spool], spool.remarks


@pytest.mark.parametrize("format", WRITERS)
async def test_awkward_texts_come_back_the_same(tmp_path, format):
    notes, remarks = imported(tmp_path, await exported(format, saved(AWKWARD)))
    assert notes == AWKWARD
    assert not remarks.warnings


@pytest.mark.parametrize("format", WRITERS)
@settings(max_examples=60, deadline=None, database=None)
@given(
    texts=st.lists(
        st.lists(PIECES).map("".join).map(visible).filter(str.strip), min_size=1, max_size=5
    )
)
async def test_any_text_comes_back_the_same(tmp_path_factory, format, texts):
    export = await exported(format, saved(texts))
    assert imported(tmp_path_factory.getbasetemp(), export)[0] == texts


@pytest.mark.parametrize("format", WRITERS)
async def test_only_current_notes_come_back(tmp_path, format):
    everything = [
        assertion(1, "saved"),
        assertion(2, "You can take notes", kind="grant"),
        assertion(3, "dropped", "discarded"),
        assertion(4, "forgotten", "retracted"),
        assertion(5, "waiting", "held"),
        assertion(6, "", "erased"),
        assertion(7, "saved", "held").model_copy(update={"replaces": 1, "retracts": True}),
    ]
    notes, remarks = imported(tmp_path, await exported(format, everything))
    assert notes == ["saved", "waiting"]
    if format != "markdown":
        assert remarks.skipped == {
            **{"grants": 1, "discarded notes": 1, "retracted notes": 1},
            **{"erased notes": 1, "proposals to retract": 1},
        }


@pytest.mark.parametrize("format", WRITERS)
async def test_topics_come_back_in_their_order(tmp_path, format):
    filing = {"Tag": ("=Ship *it*", 9), "Tea": (None, None), "Bump": ("=Ship *it*", 2.5)}
    filing["Lint"] = ("Checks", 4)
    notes = [
        note.model_copy(update=dict(zip(("topic", "place"), filing[note.content], strict=True)))
        for note in saved(filing)
    ]
    (path := tmp_path / "export").write_bytes((await exported(format, notes)).encode())
    with spooled(Source(path)) as spool:
        back = [(note.text, note.topic) for note in sorted(spool, key=lambda n: n.place or 0)]
    expected = ["Tea", "Bump", *(["Tag", "Lint"] if format == "markdown" else ["Lint", "Tag"])]
    assert back == [(text, filing[text][0]) for text in expected]


@pytest.mark.parametrize("format", ["jsonl", "csv"])
async def test_a_lapsed_or_personal_note_comes_back_so(tmp_path, format):
    note = assertion(1, "Tea").model_copy(update={"until": date(2020, 3, 1), "about_me": True})
    (path := tmp_path / "export").write_bytes((await exported(format, [note])).encode())
    with spooled(Source(path)) as spool:
        [back] = imported_notes(next(batches(spool)))
    assert (back.until, back.about_me) == ("2020-03-01", True)


@pytest.mark.parametrize("delimiter", ",;")
async def test_no_cell_is_a_formula(delimiter):
    export = (await exported("csv", saved(AWKWARD))).removeprefix("\ufeff")
    rows = list(csv.reader(io.StringIO(export, newline=""), delimiter=delimiter))
    assert len(rows) == len(AWKWARD) + 1
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]


async def test_markdown_renders_as_a_list_of_plain_texts():
    tokens = MarkdownIt("commonmark").parse(await exported("markdown", saved(AWKWARD)))
    assert sum(token.type == "list_item_open" for token in tokens) == len(AWKWARD)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.content for child in inline if child.type != "text"} == {"<br>"}


@pytest.mark.parametrize(
    ("note", "count"),
    [("tea", 1200), ('"' * 900, 200), ("猫" * 900, 200), ("\x01" * limits.TEXT_CHARS, 3)],
    ids=["short", "quotes", "wide", "controls"],
)
def test_every_batch_is_within_the_servers_limits(note, count):
    notes = [Sourced(note, "é" * limits.SOURCE_CHARS)] * count
    texts = list(batches(notes))
    assert [one for text in texts for one in imported_notes(text)] == notes
    for text in texts:
        body = json.dumps({"turn_id": "x" * limits.ID_CHARS, "text": text}, ensure_ascii=False)
        assert len(body.encode()) <= limits.BODY_BYTES
