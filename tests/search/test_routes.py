"""Finding notes through the whole product: without a turn, and among earlier versions."""

import json

import pytest

from sayso.search.typed import read_typed
from sayso.store import tokens
from tests.support.product import bearer


async def get(product, path, token=None, status=200, **params):
    headers = bearer(token or product.token)
    response = await product.http.get(f"/v1/engagements/{path}", params=params, headers=headers)
    assert response.status_code == status, response.text
    return response.json()


async def save(product, *notes, engagement="main"):
    await product.say(json.dumps(notes), engagement, form="import")
    await product.say("commit all", engagement)


def numbers(cards):
    return [card["display_number"] for card in cards]


async def test_search_and_related_record_nothing(product):
    await save(product, "Choir is at 7:30", "Bea fences on Tuesdays")
    for text in ("note: Choir is at 8:15", "note: Bea has a cold", "discard 4"):
        await product.say(text)
    turns = await product.pool.fetchval("SELECT count(*) FROM turns")

    found = await get(product, "main/search", q="when is choir?")
    assert (numbers(found["recalled"]), found["more"]) == ([1], 0)
    found = await get(product, "main/search", q="when does Otto fence?")
    assert (found["recalled"], numbers(found["related"])[0]) == ([], 2)
    await get(product, "main/search", q="", status=422)
    assert not (await get(product, "main/search", product.other_token, q="choir"))["recalled"]

    related = (await get(product, "main/assertions/3/related"))["related"]
    assert (related[0]["content"], related[0]["may_be_outdated"]) == ("Choir is at 7:30", True)
    each = (await get(product, "main/related", numbers="1,3,4,99"))["related"]
    assert (list(each), each["3"], each["4"]) == (["1", "3", "4"], related, [])
    assert 1 not in numbers(each["1"])
    await get(product, "main/assertions/99/related", status=404)
    assert await product.pool.fetchval("SELECT count(*) FROM turns") == turns


async def test_a_narrow_token_reads_its_own_engagement_before_its_first_turn(product):
    await save(product, "Answers should be short", "The safe is behind the mirror")
    await product.say("make 1 apply everywhere")
    narrow = await tokens.create(product.pool, "ann", "coder", only="shop")

    found = await get(product, "shop/search", narrow, q="safe and answers")
    assert numbers(found["recalled"] + found["related"]) == [1]
    for path in ("context", "search", "related", "assertions/1/related"):
        await get(product, f"main/{path}", narrow, status=403, q="safe", numbers="1")


async def test_earlier_versions_are_found_only_when_asked_for(product):
    await save(product, "Bea lives in Cork", "The shed is green", "Otto keeps geese")
    for text in ("forget 3", "yes", "change Cork to Galway in 1", "yes"):
        await product.say(text)

    async def recalled(question):
        return [(n["content"], n["earlier"]) for n in (await product.say(question))["recalled"]]

    assert await recalled("did I ever say Cork?") == [("Bea lives in Cork", True)]
    assert await recalled("did I ever mention geese?") == [("Otto keeps geese", True)]
    assert await recalled("where does Bea live?") == [("Bea lives in Galway", False)]
    assert (await recalled("where did Bea live before?"))[0] == ("Bea lives in Cork", True)
    assert await recalled("what do you know about Cork?") == []


TEXTS = (
    "Zoë O’Neill moved to Łódź",
    "Rene\u0301e's stall is on Hauptstraße",
    "See issue #7 (50% done)",
    "Room 77 is Ольга's",
    "\u1107\u116e\u1109\u1161\u11ab",
)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("lodz ZOE", [1]),
        ("o'neill", [1]),
        ("Renée’s", [2]),
        ("renee hauptstrasse", [2]),
        ("Straße", [2]),
        ("#7", [3]),
        ("#2", [2]),
        ("(50%", [3]),
        ("ольга", [4]),
        ("부산", [5]),
        (".* \\ [", []),
        ("zoe stall", []),
    ],
)
async def test_what_is_typed_into_a_search_box(shared_pool, typed, expected):
    rows = await shared_pool.fetch(
        """SELECT number FROM unnest($1::text[]) WITH ORDINALITY AS items (content, number)
           WHERE content ~ ALL ($2) OR number = $3""",
        *(TEXTS, *read_typed(typed)),
    )
    assert [row["number"] for row in rows] == expected
