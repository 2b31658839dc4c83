"""The passphrase in the page, ended sign-ins, short-lived tokens, and other sites' pages."""

import json
import unicodedata

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from sayso.audit.verify import verify
from sayso.settings import Settings
from sayso.store import tokens
from tests.support.product import bearer, run_product

PASSPHRASE = "café by the weir"
HOST_PAGE = "http://localhost:3000"


@pytest.fixture(scope="module")
async def site(fresh_settings):
    changes = {"operator": "ann", "embed_origins": HOST_PAGE + "/", "local_model": False}
    async with (
        fresh_settings(host="0.0.0.0", **changes) as settings,
        run_product(settings) as product,
    ):
        product.admin = await tokens.create(product.pool, "", purpose="admin")
        await product.http.put("/v1/passphrase", json={"passphrase": PASSPHRASE})
        yield product


@pytest.fixture
async def tab(site):
    async with httpx.AsyncClient(base_url=site.url, trust_env=False, verify=False) as http:
        typed = unicodedata.normalize("NFD", PASSPHRASE)
        (await http.post("/v1/sign-in", json={"passphrase": typed})).raise_for_status()
        yield http


async def ended(tab):
    return (await tab.get("/v1/sign-in")).json()["ended"]


async def test_a_new_passphrase_ends_the_other_sign_ins(site, tab):
    assert (await tab.put("/v1/passphrase", json={"passphrase": "short"})).status_code == 422
    assert (await tab.put("/v1/passphrase", json={"passphrase": PASSPHRASE})).status_code == 204
    assert (await tab.get("/v1/sign-in")).json()["owner"]
    await site.http.put("/v1/passphrase", json={"passphrase": PASSPHRASE})
    assert await ended(tab) == "passphrase_changed"


async def test_only_the_owner_sets_the_owners_passphrase(site):
    body = {"passphrase": "one of my own"}
    for token, status in ((site.agent_token, 403), (site.other_token, 204)):
        response = await site.http.put("/v1/passphrase", json=body, headers=bearer(token))
        assert response.status_code == status
    assert (await site.http.post("/v1/unlock", json=body)).status_code in (401, 409)
    assert (await site.http.post("/v1/unlock", json=body | {"name": "bob"})).status_code == 200


async def test_an_ended_sign_in_has_its_reason(site, tab):
    assert await ended(tab) is None
    [own] = [it["id"] for it in (await tab.get("/v1/tokens")).json()["tokens"] if it["current"]]
    await site.pool.execute("UPDATE tokens SET expires_at = now() WHERE id = $1", own)
    assert await ended(tab) == "expired"
    await site.http.delete(f"/v1/tokens/{own}")
    assert await ended(tab) == "revoked"


async def test_repeated_guesses_must_wait_even_when_right(site):
    async def guess(passphrase):
        return await site.http.post("/v1/unlock", json={"passphrase": passphrase})

    await site.pool.execute("UPDATE passphrases SET guesses = 11, guessed_at = '2000-01-01'")
    assert (await guess("wrong")).status_code == 401
    refused = await guess(PASSPHRASE)
    assert (refused.status_code, refused.json()["retry_after"] > 200) == (429, True)
    await site.pool.execute("UPDATE passphrases SET guessed_at = '2000-01-01'")
    assert (await guess(PASSPHRASE)).status_code == 200


async def test_a_hosts_token_expires_and_makes_nothing_that_outlasts_it(site):
    wanted = {"operator": "ann", "expires_in": 600}
    made = (await site.http.post("/v1/tokens", json=wanted, headers=bearer(site.admin))).json()
    lent = bearer(made["token"])
    assert (await site.say("note: Oil the gate", token=made["token"]))["outcome"] == "held"
    for path in ("/v1/tokens", "/v1/sign-in-links", "/v1/lock"):
        assert (await site.http.post(path, json={}, headers=lent)).status_code == 403
    left = "SELECT extract(epoch FROM expires_at - created_at) FROM tokens WHERE id = $1"
    assert await site.pool.fetchval(left, made["id"]) == 600


@pytest.mark.parametrize("extra", [{"expires": 60}, {"expires_in": 0}, {"expires_in": 10**30}])
async def test_a_token_with_a_limit_that_cannot_be_kept_is_refused(site, extra):
    refused = await site.http.post("/v1/tokens", json={"agent": "scribe", **extra})
    assert refused.status_code == 422
    assert refused.json()["message"].startswith(next(iter(extra)))


async def test_an_administrator_lists_operators(site):
    assert (await site.http.get("/v1/operators")).status_code == 403
    first = (await site.http.get("/v1/operators?limit=1", headers=bearer(site.admin))).json()
    assert ([it["name"] for it in first["operators"]], first["next"]) == (["ann"], "ann")
    rest = (await site.http.get("/v1/operators?after=ann", headers=bearer(site.admin))).json()
    own = (await site.http.get("/v1/tokens", headers=bearer(site.other_token))).json()["tokens"]
    bob = {"name": "bob", "engagements": 0, "tokens": len(own)}
    assert own
    assert rest == {"operators": [bob], "next": None}


async def test_a_listed_origin_works_with_a_token_but_never_with_the_cookie(site, tab):
    listed, other = {"Origin": HOST_PAGE}, {"Origin": "http://localhost:3001"}
    asks = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    assert (await tab.options("/v1/me", headers=listed | asks)).status_code == 200
    assert (await tab.options("/v1/me", headers=other | asks)).status_code == 403
    allowed = await site.http.get("/v1/me", headers=listed)
    assert allowed.headers["Access-Control-Allow-Origin"] == HOST_PAGE
    assert (await tab.get("/v1/me", headers=listed)).status_code == 401

    url = f"ws{site.url.removeprefix('http')}/v1/engagements/main/ws"
    options = {"subprotocols": ["sayso", site.token], "proxy": None}
    async with connect(url, origin=HOST_PAGE, **options) as socket:
        assert (socket.subprotocol, json.loads(await socket.recv())["type"]) == ("sayso", "hello")
    with pytest.raises(InvalidStatus, match="403"):
        await connect(url, origin=other["Origin"], **options)


async def test_a_bridge_open_to_a_network_refuses_a_name_that_it_was_not_given(site):
    assert (await site.http.get("/v1/me", headers={"Host": "other.test"})).status_code == 403


@pytest.mark.parametrize("origin", ["*", "app.example.com", "https://app.example.com/chat"])
def test_what_is_no_origin_is_refused(origin):
    with pytest.raises(ValueError, match="not an origin"):
        Settings(embed_origins=origin)


def test_a_key_counts_only_once_claude_is_turned_on(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "another program's")
    assert Settings().anthropic_api_key is None
    monkeypatch.setenv("SAYSO_CLAUDE", "on")
    assert Settings().anthropic_api_key is not None


async def test_an_empty_engagement_is_listed_and_takes_an_import(site):
    assert (await site.http.put("/v1/engagements/Shed")).json()["turns"] == 0
    listed = (await site.http.get("/v1/engagements")).json()["engagements"]
    assert "Shed" in [it["name"] for it in listed]
    assert (await verify(site.settings.database_url)).ok
    assert (await site.say('["Rake", "Hoe"]', "Shed", form="import"))["held_total"] == 2


async def test_a_renamed_engagement_answers_to_its_title_but_opens_to_no_other_token(site):
    async def narrow(only):
        made = await site.http.post("/v1/tokens", json={"agent": "coder", "only": only})
        return bearer(made.json()["token"])

    async def reads(name, token):
        return (await site.http.get(f"/v1/engagements/{name}/assertions", headers=token)).is_success

    await site.say("note: Desk 4 wobbles", "Work")
    earlier = await narrow("Office")
    await site.http.patch("/v1/engagements/Work", json={"title": "Office"})
    assert (await site.say("commit 1", "Office"))["outcome"] == "committed"
    assert (await site.http.put("/v1/engagements/Office")).json()["name"] == "Work"
    later = await narrow("Office")
    for name in ("Work", "Office"):
        assert (await reads(name, earlier), await reads(name, later)) == (False, True)
    await site.http.put("/v1/engagements/Attic")
    taken = await site.http.patch("/v1/engagements/Attic", json={"title": "Office"})
    assert taken.status_code == 409
