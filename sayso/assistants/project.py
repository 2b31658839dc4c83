"""A project, and what is recorded with it: its engagement, and its assistants' tokens.

In Git that is the local configuration and `.git/sayso/`, which worktrees share and a move keeps.
Outside Git it is `.sayso/` in the folder.
"""

import json
import subprocess
import unicodedata
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock

from sayso.assistants import earlier
from sayso.errors import SaysoError
from sayso.replacing import replacing
from sayso.schemas import limits


@dataclass(frozen=True)
class Connection:
    """What one assistant needs to reach Sayso from this project."""

    agent: str
    token: str = field(repr=False)
    data_dir: str
    url: str | None = None
    capture: bool = False
    user_hooks: bool = False
    """Its hooks are in the user's own settings, since teammates share the project's."""


@dataclass(frozen=True)
class Project:
    folder: Path
    """The top of this checkout or worktree."""
    git_dir: Path | None = None
    """The one that all worktrees share."""

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        here = start or Path.cwd()
        # Some people keep their whole home folder in Git.
        above = [folder for folder in (here, *here.parents) if folder != Path.home()]
        if top := next((folder for folder in above if (folder / ".git").exists()), None):
            return cls(top, (top / cls(top).git("rev-parse", "--git-common-dir")).resolve())
        return cls(next((folder for folder in above if (folder / ".sayso").is_dir()), here))

    def git(self, *words: str) -> str:
        """Its output. Status 1 is Git's plain "no", and gives none."""
        try:
            done = subprocess.run(
                ["git", "-C", self.folder, *words],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="surrogateescape",
            )
        except FileNotFoundError:
            raise SaysoError(f"{self.folder} is a Git checkout, but git is not on PATH") from None
        if done.returncode not in (0, 1):
            raise SaysoError(f"git, in {self.folder}: {done.stderr.strip()}")
        return done.stdout.removesuffix("\n")

    @property
    def main_checkout(self) -> Path:
        return self.git_dir.parent if self.git_dir and self.git_dir.name == ".git" else self.folder

    @property
    def state(self) -> Path:
        """Sayso's own folder for this project, which Git never commits."""
        own = self.folder / ".sayso"
        # A project keeps its folder through `git init`, but one that came in a clone is not ours.
        if self.git_dir and (not own.is_dir() or self.git("ls-files", ".sayso")):
            return self.git_dir / "sayso"
        return own

    def keep(self, name: str, text: str) -> None:
        """Writes a file in `state`, whole or not at all, for this user alone."""
        state = self.state
        state.mkdir(mode=0o700, exist_ok=True)
        (state / ".gitignore").write_text("*\n")
        with replacing(state / name) as file:
            file.write(text.encode())

    def recorded(self) -> str | None:
        if self.git_dir and (name := self.git("config", "--local", "--get", "sayso.engagement")):
            return name
        file = self.state / "engagement"
        return file.read_text(encoding="utf-8").strip() if file.exists() else None

    def record(self, engagement: str, data_dir: Path) -> None:
        _claim_file(engagement, _claims(data_dir)).touch()
        if self.git_dir:
            self.git("config", "--local", "sayso.engagement", engagement)
        else:
            self.keep("engagement", engagement)

    def engagement(self, data_dir: Path) -> str:
        """What `--project` means here. The first use records it."""
        if name := self.recorded():
            return name
        # An assistant starts its hook and its MCP server at the same moment.
        with FileLock(_claims(data_dir) / "lock"):
            if name := self.recorded():
                return name
            name = self.earlier_engagement()
            if name and not self.may_keep(name, data_dir):
                raise SaysoError(
                    f"this project shared “{name}” with another project, or with your own notes: "
                    "run `sayso connect` here to choose its engagement"
                )
            name = name or self.free_name(data_dir)
            self.record(name, data_dir)
        return name

    def earlier_launches(self) -> list[earlier.Launch]:
        return earlier.launches(self.folder) or earlier.launches(self.main_checkout)

    def earlier_engagement(self) -> str | None:
        return next((launch.engagement for launch in self.earlier_launches()), None)

    def may_keep(self, engagement: str, data_dir: Path) -> bool:
        """Whether an engagement that release 0.2 gave this project is its alone."""
        return not (is_claimed(engagement, data_dir) or engagement == self.folder.name == "main")

    @property
    def plain_name(self) -> str:
        printable = "".join(filter(str.isprintable, self.main_checkout.name))
        # Room is left for a number.
        return " ".join(printable[: limits.NAME_CHARS - 5].split()) or "project"

    def free_name(self, data_dir: Path, *taken: str) -> str:
        names = (f"{self.plain_name}-{n}" if n > 1 else self.plain_name for n in count(1))
        return next(
            name
            for name in names
            if name not in ("main", *taken)
            and not (is_claimed(name, data_dir) or earlier.has_token(data_dir, name))
        )

    def connections(self) -> dict[str, Connection]:
        """By assistant. A damaged one counts as none, which `sayso connect` mends."""
        found = {}
        for file in sorted(self.state.glob("[!.]*.connection")):
            try:
                found[file.stem] = Connection(**json.loads(file.read_bytes()))
            except (ValueError, TypeError):
                continue
        return found

    def connect(self, assistant: str, connection: Connection) -> None:
        self.keep(f"{assistant}.connection", json.dumps(asdict(connection)))

    def shares(self, path: Path) -> bool:
        """Whether Git tracks the file, or is told to in spite of any exclusion."""
        if not (self.git_dir and path.resolve().is_relative_to(self.folder)):
            return False
        name = str(path.resolve())
        return bool(self.git("ls-files", name)) or ":!" in self.git("check-ignore", "-v", name)

    def would_commit(self, path: Path) -> bool:
        """Whether `git add --all` would take the file."""
        inside = self.git_dir and path.resolve().is_relative_to(self.folder)
        return bool(inside) and not self.git("check-ignore", str(path.resolve()))

    def exclude(self, path: Path) -> None:
        if self.git_dir and self.would_commit(path):
            (self.git_dir / "info").mkdir(exist_ok=True)
            with (self.git_dir / "info/exclude").open("a", encoding="utf-8") as excluded:
                excluded.write(f"\n/{path.resolve().relative_to(self.folder)}\n")


def is_claimed(engagement: str, data_dir: Path) -> bool:
    """Whether some project on this machine has recorded that engagement."""
    return _claim_file(engagement, data_dir / "projects").exists()


def _claims(data_dir: Path) -> Path:
    data_dir.mkdir(0o700, parents=True, exist_ok=True)
    (data_dir / "projects").mkdir(exist_ok=True)
    return data_dir / "projects"


def _claim_file(engagement: str, claims: Path) -> Path:
    name = " ".join(unicodedata.normalize("NFC", engagement).split())
    return claims / sha256(name.encode()).hexdigest()[:32]
