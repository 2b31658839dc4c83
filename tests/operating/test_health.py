import json
import os
import signal

from sayso.servers.servers import reach_servers
from sayso.settings import Settings
from tests.support.process import environment, sayso
from tests.support.product import eventually, run_product
from tests.support.servers import server_pids


async def test_health_follows_each_server_down_and_up(data_dir):
    private = Settings(data_dir=data_dir, local_model=False, stuck_seconds=0.3)
    async with reach_servers(private, create=True) as urls:
        addresses = {"database_url": urls.database, "redis_url": urls.redis}
        async with run_product(private.model_copy(update=addresses)) as product:

            async def health(status):
                response = await product.http.get("/healthz")
                return response.status_code == status and response.json()

            for pid, name, part in (
                (server_pids(private).redis, "redis", "streams"),
                (server_pids(private).database, "postgresql", "record"),
            ):
                os.kill(pid, signal.SIGKILL)
                await eventually(lambda: health(503))
                status = await sayso("status", "--json", env=environment(product.settings))
                assert (await health(503))[name] is False
                assert status.code == 1
                assert name in status.err.lower()
                assert [key for key, value in json.loads(status.out).items() if not value] == [part]
                metrics = (await product.http.get("/metrics")).text
                assert f'sayso_server_up{{server="{name}"}} 0.0' in metrics

                async with reach_servers(private):
                    await eventually(lambda: health(200))
                assert (await product.say(f"note: {name} is back"))["outcome"] == "held"

            # As on a full disk: PostgreSQL answers, but can make no new file.
            new_files = data_dir / "servers/postgres/base/pgsql_tmp"
            new_files.rmdir()
            new_files.touch()
            assert (await health(503))["postgresql"] is False
            assert await product.pool.fetchval("SELECT 1") == 1
