"""The hardware and the versions, in a sentence."""

import platform
import re
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from benchmarks.contenders import PEERS
from benchmarks.rig import Rig


async def describe(rig: Rig) -> str:
    versions = {"Python": platform.python_version()} | await rig.versions()
    for peer in PEERS:
        with suppress(PackageNotFoundError):
            versions[peer] = version(peer)
    software = ", ".join(f"{name} {number}" for name, number in versions.items())
    memory = f"{psutil.virtual_memory().total / 2**30:.0f} GiB"
    return f"{psutil.cpu_count()} cores ({_processor()}), {memory}, {platform.system()}; {software}"


def _processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return named[1]
    return platform.machine()
