"""What a release stored opens whole in this one.

`released/VERSION.dump` is a `sayso backup` made by that release, and `VERSION.json` what its
routes then gave. Add a pair for each release that changes what is stored, and never remake one.
"""

import json
from pathlib import Path

import httpx
import pytest

from tests.support.process import Serve, sayso
from tests.support.product import bearer

DUMPS = sorted((Path(__file__).parent / "released").glob("*.dump"))


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_a_released_database_opens_whole_and_goes_on(dump, data_dir):
    assert (await sayso("restore", dump, "--data-dir", data_dir)).code == 0
    async with Serve(data_dir) as server:
        headers = bearer(server.token)
        async with httpx.AsyncClient(base_url=server.url, headers=headers, trust_env=False) as http:
            for route, then in json.loads(dump.with_suffix(".json").read_text()).items():
                assert holds((await http.get(route)).json(), then), route
        for said, answer in {
            "where is the spare key?": "under the blue pot",
            "note: the SPARE key is under the blue pot": "already saved",
            "commit all": "Saved",
        }.items():
            assert answer in (await sayso("say", said, env=server.env)).out
        verified = await sayso("audit", "verify", env=server.env)
        assert verified.code == 0, verified.out + verified.err
