"""Installs conda-forge's Docker Compose into a folder, so that compose.yaml can be validated."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def main(prefix: Path) -> None:
    system = VirtualPackage.detect()
    records = await solve(["conda-forge"], ["docker-compose"], virtual_packages=system)
    await install(records, prefix.resolve(), show_progress=False)


asyncio.run(main(Path(sys.argv[1])))
