from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.sync.comparing import kept_out
from sayso.sync.document import Document, essence
from tests.files.test_markdown import READINGS
from tests.files.test_round_trip import AWKWARD

DOCUMENTS = [text for text, _ in READINGS.values()]


@pytest.mark.parametrize("text", DOCUMENTS, ids=READINGS)
def test_a_note_can_be_added_anywhere_without_changing_another(text):
    before = Document(text)
    assert before.edited({})[0] == text
    for entry in (each for each in before.entries if each.own.kind != "heading"):
        document = Document(text)
        section = [each for each in document.entries if each.topic == entry.topic]
        document.add(9, "Oil the hinge", entry.topic, section, section.index(entry) + 1)
        edited, numbers = document.edited({})
        after = Document(edited).entries
        [new] = [each for each in after if each.own.line in numbers]
        assert (new.own.text, new.topic) == ("Oil the hinge", entry.topic), edited
        assert [e.text for e in after if e != new] == [e.text for e in before.entries], edited


@settings(max_examples=60, deadline=None, database=None, derandomize=True)
@given(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3).map(" ".join))
def test_any_note_reads_back_as_one_entry(text):
    document = Document("")
    document.add(1, text, "Topic", [], 0)
    [entry] = Document(document.edited({})[0]).entries
    assert essence(text) in map(essence, [*entry.readings(), entry.text.removeprefix("Topic: ")])


@pytest.mark.parametrize(
    ("text", "note", "edited"),
    [
        ("|A|B|\n|-|-|\n| x | 15 |\n", "A: x; B: 16", "|A|B|\n|-|-|\n| x | 16 |\n"),
        ("Run:\n\n```sh\nmake\n```\n", "Run: just\ntest", "Run:\n\n```sh\njust\ntest\n```\n"),
        ("Avoid:\n- yarn\n", "Avoid: npm", "Avoid:\n- npm\n"),
        ("Avoid:\n- yarn\n", "Yarn is fine", None),
    ],
)
def test_a_changed_note_stays_where_it_means_the_same(text, note, edited):
    document = Document(text)
    assert document.rewrite(document.entries[0], note) == bool(edited)
    assert document.edited({})[0] == (edited or text)


def test_removing_a_line_does_not_join_its_neighbours():
    document = Document(
        "The ferry leaves from the\nnorth dock.\nBring a ticket.\nDogs ride free.\n"
    )
    document.remove(document.entries[2])
    left = [entry.text for entry in Document(document.edited({})[0]).entries]
    assert left == ["The ferry leaves from the north dock.", "Bring a ticket."]


def test_an_unsettled_note_is_not_written_without_the_later_one():
    plain = dict.fromkeys(("topic", "secret", "about_me", "everywhere", "lapsed"))
    older = SimpleNamespace(**plain, state="committed", content="Tea", outdated_by=(2,))
    later = SimpleNamespace(**plain, state="committed", content="Coffee", outdated_by=())
    assert not kept_out(older, {2: later})
    later.about_me = True
    assert "outdated by note 2" in kept_out(older, {2: later})
