"""The manual's recipe for a server that others can reach, run as it is printed."""

import json
import os
import re
import shutil
import signal
import ssl
from pathlib import Path

import httpx
import pytest
import trustme
from websockets.asyncio.client import connect

from tests.faults.network import PATH, home_in, listening, server
from tests.support.process import free_port
from tests.support.product import bearer, eventually, frames, run_product

MANUAL = Path(__file__).parents[2] / "docs" / "operating.md"
NGINX = shutil.which("nginx", path=PATH)
AROUND = """daemon off; pid nginx.pid; events {{}}
http {{ access_log off; {paths} {recipe} }}"""


async def test_an_invited_person_joins_and_talks_through_the_recipes_proxy(settings, scratch):
    if NGINX is None:
        missing = pytest.fail if os.environ.get("SAYSO_REQUIRE_NGINX") else pytest.skip
        missing("nginx is not installed")
    home, port, behind = home_in(scratch, "nginx"), free_port(), free_port()
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(home / "tls.pem")
    [recipe] = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(), re.S)
    for printed, here in {
        r"listen 443": f"listen 127.0.0.1:{port}",
        r"/etc/\S+\.pem": str(home / "tls.pem"),
        r"8470": str(behind),
    }.items():
        recipe = re.sub(printed, here, recipe)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (home / "nginx.conf").write_text(AROUND.format(paths=paths, recipe=recipe))
    public = f"https://localhost:{port}"

    async with (
        run_product(settings.model_copy(update={"public_url": public}), behind) as product,
        server(home, NGINX, "-p", home, "-c", "nginx.conf", "-e", "stderr", stop=signal.SIGTERM),
        httpx.AsyncClient(base_url=public, verify=trusting, trust_env=False, timeout=60) as browser,
    ):
        await eventually(lambda: listening(port))
        await product.say("note: The kiln is lit")
        path, owner = "/v1/engagements/main", bearer(product.token)
        invite = await browser.post(f"{path}/invites", json={"role": "editor"}, headers=owner)
        assert invite.json()["url"].startswith(f"{public}/#invite=")

        browser.headers["Origin"] = public
        person = {
            "code": invite.json()["code"],
            "name": "cy",
            "passphrase": "plums ripen late",
        }
        joined = (await browser.post("/v1/invites/accept", json=person)).raise_for_status()
        assert "Secure" in joined.headers["Set-Cookie"]

        own_name = joined.json()["engagement"].replace(" ", "%20")
        url = f"wss://localhost:{port}/v1/engagements/{own_name}/ws"
        cookie = {"Cookie": joined.headers["Set-Cookie"].partition(";")[0]}
        options = {"ssl": trusting, "origin": public, "additional_headers": cookie, "proxy": None}
        async with connect(url, **options) as socket:
            for text in ("show held", "commit 1"):
                await socket.send(json.dumps({"turn_id": text, "text": text}))
            assert (await frames(socket, "reply", 2))[1]["outcome"] == "committed"

        large = await browser.post(f"{path}/turns", content=b" " * 2_000_000)
        assert "a turn may take" in large.json()["message"], "the proxy's limit is not the lower"
        assert (await browser.get("/metrics")).status_code == 404
