"""Installs through the real rattler, from a channel of tiny packages on loopback."""

import asyncio
import hashlib
import io
import json
import os
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sayso.errors import SaysoError
from sayso.servers.programs import installed_programs
from sayso.settings import Settings

VERSIONS = [
    ("postgresql", "18.1"),
    ("postgresql", "19.0"),
    ("pgvector", "1"),
    ("redis-server", "8.2"),
]


def build_package(folder, name, version):
    index = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": "noarch"}
    files = {
        "info/index.json": json.dumps(index),
        "info/files": f"bin/{name}",
        f"bin/{name}": version,
    }
    path = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(member)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    packed = path.read_bytes()
    return path.name, index | {"size": len(packed), "sha256": hashlib.sha256(packed).hexdigest()}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def packages(tmp_path):
    folder = tmp_path / "channel/noarch"
    folder.mkdir(parents=True)
    listed = dict(build_package(folder, *package) for package in VERSIONS)
    (folder / "repodata.json").write_text(json.dumps({"packages": listed}))
    return folder


@pytest.fixture
def mirrored(packages, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        channel = f"http://127.0.0.1:{server.server_port}/channel"
        yield Settings(cache_dir=tmp_path / "cache", conda_channel=channel)
        server.shutdown()


async def test_many_starts_install_the_pinned_version_once(mirrored, capfd):
    folders = await asyncio.gather(*(installed_programs(mirrored) for _ in range(3)))
    assert {(folder / "postgresql").read_text() for folder in folders} == {"18.1"}
    out, err = capfd.readouterr()
    assert (out, err.count("Installing")) == ("", 1)


async def test_a_strict_umask_does_not_close_the_programs(mirrored):
    previous = os.umask(0o077)
    try:
        programs = await installed_programs(mirrored)
    finally:
        assert os.umask(previous) == 0o077
    for path in (programs / "postgresql", programs, programs.parent, mirrored.cache_dir):
        assert path.stat().st_mode & 0o004


async def test_an_interrupted_install_is_done_again(mirrored):
    programs = await installed_programs(mirrored)
    (programs.parent / "complete").unlink()
    (programs / "postgresql").unlink()
    assert (await installed_programs(mirrored) / "postgresql").read_text() == "18.1"


@pytest.mark.parametrize("missing", ["repodata.json", "pgvector-1-0.tar.bz2"])
async def test_a_failed_download_is_one_line_and_can_be_tried_again(mirrored, packages, missing):
    aside = (packages / missing).rename(packages / "aside")
    with pytest.raises(SaysoError, match=r"^could not install .* SAYSO_DATABASE_URL.*\Z"):
        await installed_programs(mirrored)
    aside.rename(packages / missing)
    assert (await installed_programs(mirrored) / "pgvector").exists()


async def test_an_unusable_cache_names_its_setting(mirrored):
    mirrored.cache_dir.touch()
    with pytest.raises(SaysoError, match="SAYSO_CACHE_DIR"):
        await installed_programs(mirrored)
