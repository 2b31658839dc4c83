"""The brief: one page of what is true now."""

import json
from datetime import date, timedelta

from tests.erasing.traces import order

PATH = "/v1/engagements/main/briefs/1"


async def test_it_goes_by_topic_then_what_comes_changed_and_is_unsettled(product):
    soon = date.today() + timedelta(days=9)
    notes = [
        {"text": "Warfarin 3 mg at 6pm", "topic": "Medicines"},
        {"text": "Antibiotics until 3 March 2020", "topic": "Medicines"},
        "The spare key is with Pat",
        f"Eye clinic on {soon:%d %B %Y}",
    ]
    await product.say(json.dumps(notes), form="import")
    for text in ("commit all", "change 1 to 4 mg", "yes", "make a brief"):
        await product.say(text)

    content = (await product.read(PATH))["content"]

    sections = dict(part.split("\n", 1) for part in content.split("\n## ")[1:])
    assert list(sections) == ["Medicines", "Other notes", "Coming up", "Changed lately"]
    assert "Warfarin 4 mg" in sections["Medicines"]
    assert "Antibiotics" not in sections["Medicines"]
    assert "Eye clinic" in sections["Coming up"]
    assert "Warfarin 3 mg at 6pm → Warfarin 4 mg at 6pm" in sections["Changed lately"]


async def test_a_long_memory_fits_a_page_and_says_what_it_left_out(product):
    log = [{"text": f"Walked {n} steps", "topic": "Log"} for n in range(300)]
    await product.say(
        json.dumps([{"text": "Warfarin 3 mg", "topic": "Drugs"}, *log]), form="import"
    )
    await product.say("commit all")
    await order(product, verb="render")

    page, whole = [(await product.read(PATH, whole=w))["content"] for w in (False, True)]

    assert len(page.splitlines()) < 70
    assert "Warfarin" in page
    assert "under Log. The whole brief has them." in page
    assert all(f"- {note['text']} (note" in whole for note in log)
