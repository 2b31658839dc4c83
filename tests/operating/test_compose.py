"""No container runs here. tests/faults runs the same commands and settings as plain processes."""

import json
import os
import shutil
import sys

import pytest

from sayso.runtime import WORKER_ROLES
from tests.faults.fleet import COMPOSE
from tests.support.process import sayso

PASSWORDS = {"POSTGRES_PASSWORD": "first", "REDIS_PASSWORD": "second"}


@pytest.fixture
async def config():
    for command in (["docker-compose"], ["docker", "compose"]):
        if shutil.which(command[0]) and (await sayso("version", command=command)).code == 0:
            words = "--file", COMPOSE, "--env-file", os.devnull, "config", "--format", "json"
            return lambda env: sayso(*words, command=command, env=env)
    pytest.skip("Docker Compose is not installed; conda-forge has it as docker-compose")


async def test_every_role_is_a_service_that_scales_and_only_loopback_is_published(config):
    done = await config(PASSWORDS)
    assert done.code == 0, done.err
    services = json.loads(done.out)["services"]

    assert services.keys() == {"postgres", "redis", "bridge", *WORKER_ROLES}
    assert all(service["healthcheck"]["test"] for service in services.values())
    for role in ("bridge", *WORKER_ROLES):
        assert services[role]["command"][:3] == ["sayso", "worker", role]
        assert services[role]["deploy"]["replicas"] == 2
    published = {
        (name, port["host_ip"]) for name, one in services.items() for port in one.get("ports", ())
    }
    assert published == {("bridge", "127.0.0.1")}


@pytest.mark.parametrize("missing", PASSWORDS)
async def test_no_password_has_a_default(config, missing):
    done = await config(PASSWORDS | {missing: ""})

    assert done.code != 0
    assert missing in done.err


async def test_a_worker_loads_only_what_its_role_needs():
    script = "import sys, sayso.cli.worker; print(*sys.modules)"
    loaded = set((await sayso("-c", script, command=[sys.executable])).out.split())

    assert "sayso.runtime" in loaded
    assert not loaded & {"fastapi", "numpy", "faststream", "anthropic"}
