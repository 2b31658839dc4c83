from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.language.editing import spans

WRITTEN = {
    "date": "March 12|march 12th|Mar. 12|12 March|the 12th of March|March the 12th|Sept 3, 2027"
    "|March twenty-first|the third of May|2027-03-12|12/03/2027|3/12|12.03.2027|12-Mar-2027"
    "|February 29|the 27th|27th|October|May|May 2027|tomorrow|next week|the day after tomorrow",
    "weekday": "Monday|thursday|Tues|sat|next Friday|Sundays",
    "time": "4pm|4 PM|4:30pm|4.30pm|4 p.m.|16:30|09:05|16h30|noon|midnight|four o'clock|four pm"
    "|half past six|quarter to 5|four thirty pm|7 in the morning|930am",
    "amount": "$40|£1,200.50|40€|€ 40|USD 40|forty dollars|$5k|15%|2.5 kg|500ml|45 minutes|-18°C"
    "|1/2 cup|two hundred and fifty pounds",
    "number": "4|four|one|twenty-one|1,200|3.5|a dozen|555-0142|+44 7700 900123|-5",
}


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, row in WRITTEN.items() for text in row.split("|")]
)
def test_each_way_of_writing_is_one_span_of_its_kind(kind, text):
    assert [(span.kind, span.text) for span in spans.values(text)] == [(kind, text)]


@pytest.mark.parametrize(
    "text", ["Monday at 4pm", "4pm on Monday", "at 4", "on the 3rd.", "Friday morning", "Tue, 9am"]
)
def test_values_may_be_joined(text):
    assert spans.is_value(text)


@pytest.mark.parametrize(
    "text",
    ["", "at", "kitchen", "I don't think so", "4 boxes", "the second one", "morning!", "B12", "4?"],
)
def test_other_words_are_no_value(text):
    assert not spans.is_value(text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Priya may come, and June might", []),
        ("We sat in the sun", []),
        ("Take the blue one", []),
        ("Sun cream is packed", []),
        ("March 3 10am", ["March 3", "10am"]),
        ("Vitamin B12 and an MP3", []),
        ("These 3 may help", ["3"]),
        ("Opens in May", ["May"]),
        ("Fair on Sat, 12 March at 10", ["Sat", "12 March", "10"]),
        ("12 March 4pm", ["12 March", "4pm"]),
        ("12 March 10:30", ["12 March", "10:30"]),
        ("Away March 3-9", ["March 3", "9"]),
        ("Open 9-5pm", ["9", "5pm"]),
        ("Rent is $900, due on the 1st.", ["$900", "the 1st"]),
        ("会议3pm开始", ["3pm"]),
    ],
)
def test_spans_in_a_sentence(text, found):
    assert [span.text for span in spans.find(text)] == found


@pytest.mark.parametrize("text", ["31/31/2027", "2027-13-01", "50/50"])
def test_digits_that_name_no_day_are_no_date(text):
    assert all(span.kind != "date" for span in spans.find(text))


def test_a_day_is_checked_against_its_month():
    assert [spans.exists(date) for date in spans.find("Feb 29, Feb 30")] == [True, False]


pieces = st.sampled_from([text for row in WRITTEN.values() for text in row.split("|")])


@given(st.lists(pieces | st.text(max_size=3) | st.just(" ")).map("".join))
def test_spans_are_slices_in_order_that_never_overlap(text):
    found = spans.find(text)
    assert all(text[span.start : span.end] == span.text for span in found)
    assert all(left.end <= right.start for left, right in pairwise(found))
