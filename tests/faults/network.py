"""What can stand between Sayso and its servers: a link that goes silent, PgBouncer, a partition."""

import asyncio
import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import astuple
from urllib.parse import parse_qs, urlsplit

from sayso.servers.folder import hand_over, unprivileged_user
from sayso.servers.servers import ServerUrls
from tests.support.process import free_port
from tests.support.product import eventually

PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
PGBOUNCER = shutil.which("pgbouncer", path=PATH)
IP, NFT = shutil.which("ip", path=PATH), shutil.which("nft", path=PATH)
NEAR, FAR = "192.0.2.1", "192.0.2.2"
"""They exist only inside the two namespaces, which have no route to anything else."""

_POOLER = """
[databases]
* = {behind}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
pool_mode = {mode}
auth_type = {auth}
auth_file = users.txt
log_connections = 0
log_disconnections = 0
"""
_CUT = (
    "add table inet cut; add chain inet cut in { type filter hook input priority 0; };"
    " add rule inet cut in iifname cable drop"
)


class Link:
    """Carries TCP connections to a server."""

    def __init__(self, connect):
        self._connect = connect
        self._era = 0
        self._writers = set()

    def silence(self):
        """Open connections stay open at both ends, and carry nothing more. New ones work."""
        self._era += 1

    @asynccontextmanager
    async def listening(self, host):
        """Gives its address."""
        async with await asyncio.start_server(self._accept, host, 0) as door:
            try:
                yield f"{host}:{door.sockets[0].getsockname()[1]}"
            finally:
                for writer in self._writers:
                    writer.transport.abort()

    async def _accept(self, from_client, to_client):
        era, writers = self._era, {to_client}
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await self._connect()
            writers.add(to_server)
            self._writers |= writers
            down = asyncio.create_task(self._carry(from_server, to_client, era))
            await self._carry(from_client, to_server, era)
            to_server.close()  # The client has given up, and the server's connections are few.
            await down
        self._writers -= writers
        for writer in writers:
            writer.close()

    async def _carry(self, source, sink, era):
        with suppress(OSError):
            while chunk := await source.read(65536):
                if era == self._era and not sink.is_closing():
                    sink.write(chunk)
                    await sink.drain()
        if era == self._era:
            sink.close()


@asynccontextmanager
async def linked(urls, host="127.0.0.1"):
    """Gives URLs that lead to these private servers, or pooler, and the two links."""
    database, redis = urlsplit(urls.database), urlsplit(urls.redis)
    if database.port:
        to_database = Link(lambda: asyncio.open_connection(database.hostname, database.port))
    else:
        path = f"{parse_qs(database.query)['host'][0]}/.s.PGSQL.5432"
        to_database = Link(lambda: asyncio.open_unix_connection(path))
    to_redis = Link(lambda: asyncio.open_unix_connection(redis.path))
    async with to_database.listening(host) as first, to_redis.listening(host) as second:
        through = ServerUrls(
            f"postgresql://{_login(database)}{first}{database.path}?sslmode=disable",
            f"redis://{_login(redis)}{second}",
        )
        yield through, {"database": to_database, "redis": to_redis}


def _login(url):
    return "".join(url.netloc.rpartition("@")[:2])


def home_in(scratch, name):
    (home := scratch / name).mkdir()
    hand_over(home)
    return home


def unprivileged(home):
    user = unprivileged_user()
    ids = {"user": user.pw_uid, "group": user.pw_gid} if user else {}
    return {"cwd": home, "umask": 0o077, "stdout": subprocess.DEVNULL, **ids}


@asynccontextmanager
async def server(home, *command, stop=signal.SIGINT):
    process = await asyncio.create_subprocess_exec(*command, **unprivileged(home))
    try:
        yield
    finally:
        process.send_signal(stop)
        await process.wait()


async def listening(port):
    with suppress(OSError):
        _, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.close()
        return True


@asynccontextmanager
async def pooler(scratch, behind, mode, password=""):
    """PgBouncer with its default pool. `behind` is "host=... port=...". Gives its own port."""
    home, port = home_in(scratch, f"pgbouncer-{secrets.token_hex(4)}"), free_port()
    auth = "scram-sha-256" if password else "trust"
    (home / "users.txt").write_text(f'"sayso" "{password}"\n')
    settings = _POOLER.format(behind=behind, port=port, mode=mode, auth=auth)
    (home / "pgbouncer.ini").write_text(settings)
    async with server(home, PGBOUNCER, "pgbouncer.ini", stop=signal.SIGKILL):
        await eventually(lambda: listening(port))
        yield port


def why_no_namespaces():
    if not (IP and NFT):
        return "a partition needs `ip` and `nft`; Debian has them as iproute2 and nftables"
    name = f"sayso-{secrets.token_hex(4)}"
    trials = f"netns add {name}", f"-n {name} link add type veth", f"netns exec {name} {NFT} {_CUT}"
    try:
        for trial in trials:
            _ip(trial)
    except subprocess.CalledProcessError as error:
        return f"network namespaces are not allowed here ({error.stderr.strip()})"
    finally:
        with suppress(subprocess.CalledProcessError):
            _ip(f"netns delete {name}")
    return None


class FarSide:
    """A network namespace that reaches the servers only through a cable to another one."""

    def __init__(self, near, far, urls):
        self.prefix = IP, "netns", "exec", far
        self.urls = urls
        self._ends = near, far

    def cut(self):
        """Packets on the cable vanish, with no reset and no error."""
        for name in self._ends:
            _ip(f"netns exec {name} {NFT} {_CUT}")

    def mend(self):
        for name in self._ends:
            _ip(f"netns exec {name} {NFT} delete table inet cut")


@asynccontextmanager
async def far_side(urls):
    near, far = (f"sayso-{secrets.token_hex(4)}" for _ in range(2))
    links = None
    try:
        _ip(f"netns add {near}")
        _ip(f"netns add {far}")
        _ip(f"-n {near} link add cable type veth peer name cable netns {far}")
        for name, address in ((near, NEAR), (far, FAR)):
            _ip(f"-n {name} address add {address}/30 dev cable")
            _ip(f"-n {name} link set cable up")
            _ip(f"-n {name} link set lo up")
        # The servers' sockets are files, which every network namespace can reach.
        command = IP, "netns", "exec", near, sys.executable, "-m", __name__, *astuple(urls)
        links = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
        yield FarSide(near, far, ServerUrls(*(await links.stdout.readline()).decode().split()))
    finally:
        if links:
            links.kill()
            await links.communicate()
        for name in (near, far):
            with suppress(subprocess.CalledProcessError):
                _ip(f"netns delete {name}")


def _ip(words):
    subprocess.run([IP, *words.split()], check=True, capture_output=True, text=True)


async def _link_the_near_side():
    async with linked(ServerUrls(*sys.argv[1:]), NEAR) as (urls, _):
        print(*astuple(urls), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_link_the_near_side())
