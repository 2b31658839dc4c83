"""The routes that the page reads, without a browser."""


async def read(product, path, token=None, **params):
    headers = {"Authorization": f"Bearer {token or product.token}"}
    return await product.http.get(f"/v1/engagements{path}", params=params, headers=headers)


async def test_history_pages_both_ways(product):
    replies = {n: await product.say(f"note: crate {n}") for n in range(1, 6)}
    for params, seqs, following in (
        ({}, [1, 2, 3, 4, 5], None),
        ({"limit": 2}, [4, 5], 4),
        ({"limit": 2, "before": 3}, [1, 2], None),
        ({"limit": 2, "after": 0}, [1, 2], 2),
        ({"limit": 2, "after": 3}, [4, 5], None),
        ({"after": 1, "before": 4}, [2, 3], None),
        ({"before": 0}, [], None),
    ):
        page = (await read(product, "/main/history", **params)).json()
        assert [(turn["text"], turn["reply"]) for turn in page["history"]] == [
            (f"note: crate {n}", replies[n]) for n in seqs
        ]
        assert page["next"] == following


async def test_engagements_count_what_is_held(product):
    await product.say("Oil the gate")
    await product.say("you can take notes")
    await product.say("hello", engagement="garden")
    listed = (await read(product, "")).json()["engagements"]
    assert [(e["name"], e["turns"], e["held"]) for e in listed] == [
        ("garden", 1, 0),
        ("main", 2, 2),
    ]


async def test_grants_are_those_that_stand_and_cover(product):
    for turn in ("you can take notes everywhere", "you can render reports", "commit 1 and 2"):
        await product.say(turn, engagement="garden")
    await product.say("you can render reports")

    async def covering(name):
        grants = (await read(product, f"/{name}/grants")).json()["grants"]
        return [(grant["engagement"], grant["display_number"]) for grant in grants]

    assert await covering("garden") == [("garden", 1), ("garden", 2)]
    assert await covering("main") == await covering("unstarted") == [("garden", 1)]


async def test_briefs_are_paged_and_downloaded(product):
    for turn in ("Oil the gate", "commit 1", "make a brief", "make a brief"):
        await product.say(turn)
    first = (await read(product, "/main/briefs", limit=1)).json()
    second = (await read(product, "/main/briefs", limit=1, before=first["next"])).json()
    assert [page["briefs"][0]["version"] for page in (first, second)] == [2, 1]
    assert second["next"] is None

    download = await read(product, "/main/briefs/2/download")
    assert download.headers["Content-Type"].startswith("text/markdown")
    assert "Oil the gate" in download.text
    assert (await read(product, "/main/briefs/3")).status_code == 404
    assert (await read(product, f"/main/briefs/{2**40}")).status_code == 422


async def test_another_operator_reads_none_of_it(product):
    for turn in ("Oil the gate", "you can take notes everywhere", "commit 1 and 2", "make a brief"):
        await product.say(turn)
    other = product.other_token
    assert (await read(product, "", other)).json() == {"engagements": []}
    assert (await read(product, "/main/grants", other)).json() == {"grants": []}
    for path in ("history", "briefs", "briefs/1", "briefs/1/download"):
        assert (await read(product, f"/main/{path}", other)).status_code == 404
        assert (await read(product, f"/main/{path}", "no-such-token")).status_code == 401
