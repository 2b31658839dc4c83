"""The part of a data folder that the servers live in, and the user who runs them."""

import hashlib
import os
import pwd
import re
import stat
from contextlib import suppress
from pathlib import Path

from sayso.errors import SaysoError

# A socket's address holds 104 bytes on macOS. This leaves room for "/postgres/.s.PGSQL.5432".
_FIT_FOR_SOCKET_URLS = re.compile(r"[\w./-]{1,76}", re.ASCII)


class Folder:
    """`DATA/servers`, closed to everyone but the user who runs Sayso."""

    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir.expanduser().resolve()
        self.path = self.data_dir / "servers"
        # Shows in the command line of every process of this folder's servers, and of no other.
        self.mark = "sayso-" + hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]
        self.short_path = self.path
        if not _FIT_FOR_SOCKET_URLS.fullmatch(str(self.path)):
            # Not TMPDIR, which can be long itself and differs between a service and a shell.
            self.short_path = Path("/tmp", f"sayso-{os.geteuid()}", self.mark)

    def exists(self) -> bool:
        try:
            owner = self.path.stat().st_uid
        except FileNotFoundError:
            return False
        except OSError as error:
            raise self._unusable(error) from None
        if owner != os.geteuid():
            raise SaysoError(
                f"{self.data_dir} belongs to another user (uid {owner}); "
                "run sayso as that user, or choose another --data-dir"
            )
        return True

    def create(self) -> None:
        self.exists()
        try:
            self.data_dir.mkdir(0o700, parents=True, exist_ok=True)
            self.path.mkdir(0o700, exist_ok=True)
            self.path.chmod(0o700)
        except OSError as error:
            raise self._unusable(error) from None

    def link_short_path(self) -> None:
        if self.short_path == self.path:
            return
        links = self.short_path.parent
        links.mkdir(0o700, exist_ok=True)
        found = links.lstat()
        if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o77:
            raise SaysoError(
                f"{links} is not a folder of yours alone; remove it, or use a shorter --data-dir"
            )
        with suppress(FileExistsError):
            self.short_path.symlink_to(self.path)

    def unlink_short_path(self) -> None:
        if self.short_path != self.path:
            with suppress(FileNotFoundError, PermissionError):
                self.short_path.unlink()

    def _unusable(self, error: OSError) -> SaysoError:
        return SaysoError(
            f"cannot use {self.data_dir} as the data folder: {error.strerror}; "
            "choose another with --data-dir"
        )


def unprivileged_user() -> pwd.struct_passwd | None:
    """Who runs the servers in root's place, since PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    for name in ("sayso", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise SaysoError("PostgreSQL cannot run as root; add a user for it: useradd --system sayso")


def hand_over(home: Path) -> None:
    """Closes `home` to all but the servers' user, as it may not be after a copy."""
    home.chmod(0o700)
    user = unprivileged_user()
    if user is None or home.stat().st_uid == user.pw_uid:
        return
    # From the bottom up, so that an interrupted pass is taken up again.
    for _, folders, files, parent in os.fwalk(home, topdown=False):
        for name in folders + files:
            os.chown(name, user.pw_uid, user.pw_gid, dir_fd=parent, follow_symlinks=False)
    os.chown(home, user.pw_uid, user.pw_gid)
