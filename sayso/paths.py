"""Where Sayso keeps things. Light to import, so that `sayso say` starts quickly."""

import hashlib
import os
from pathlib import Path

import platformdirs


def default_data_dir() -> Path:
    # Under root PostgreSQL runs as another user, who cannot enter root's home.
    return Path("/var/lib/sayso") if os.geteuid() == 0 else platformdirs.user_data_path("sayso")


def default_cache_dir() -> Path:
    return Path("/var/cache/sayso") if os.geteuid() == 0 else platformdirs.user_cache_path("sayso")


def contact_file(data_dir: Path) -> Path:
    """Holds `{"url", "token", "pid"}` of the running server. Once locked, the token is null."""
    return data_dir / "contact.json"


def proof_file(data_dir: Path, secret: str) -> Path:
    """Whoever knows `secret` and has made this file is the user who owns the folder."""
    return data_dir / f"proof-{hashlib.sha256(secret.encode()).hexdigest()}"
