"""What the models share: fetching their files, and opening them."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from sayso.errors import SaysoError
from sayso.settings import Settings

log = logging.getLogger(__name__)

WEIGHTS_FILE = "model.safetensors"
GRAPH_FILE = "int8.onnx"
ADAPTABLE_FILE = "adaptable.onnx"
WORDS_FILE = "words.npy"

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Model(Generic[T]):
    kind: str
    repository: str
    revision: str
    tokenizer_file: str
    megabytes: int
    open: Callable[[Path], T]
    subfolder: str = ""
    """Of SAYSO_MODEL_DIR. A model that has one may be left out."""

    def folder(self, settings: Settings) -> Path:
        if settings.model_dir is not None:
            return settings.model_dir / self.subfolder
        return settings.cache_dir / "models" / self.repository.replace("/", "--")

    def load(self, settings: Settings) -> T | None:
        """The model, fetched if need be. None if it is switched off or cannot be had. Blocks."""
        folder = self.folder(settings)
        left_out = settings.model_dir and self.subfolder and not folder.exists()
        if left_out or not settings.local_model:
            return None
        try:
            return self.open(folder)
        except Exception as error:  # Missing or damaged. The libraries share no narrower base.
            if settings.model_dir is not None:
                raise SaysoError(
                    f"The {self.kind} in {folder} cannot be loaded "
                    f"({' '.join(str(error).split())}): SAYSO_MODEL_DIR must have a copy of "
                    f"{self.repository} as Sayso's cache has it, with its .onnx files."
                ) from error
        try:
            return self._fetch(folder)
        except Exception as error:
            log.warning(
                "The %s %s could not be fetched (%s), so Sayso runs without it and understands "
                "less. Restart to try again, or set SAYSO_MODEL_DIR to a copy.",
                self.kind,
                self.repository,
                type(error).__name__,
            )
            return None

    def arrive(
        self, settings: Settings, load: Callable[[Settings], U | None], patience: float
    ) -> "Arriving[U]":
        """Waits for a model that is on disk, but only `patience` seconds for a download."""
        loading: Future[U | None] = Future()

        def run() -> None:
            try:
                loading.set_result(load(settings))
            except Exception as error:
                loading.set_exception(error)

        # A daemon thread, so that a stalled download does not hold up the exit.
        threading.Thread(target=run, name="fetch", daemon=True).start()
        on_disk = settings.model_dir or (self.folder(settings) / GRAPH_FILE).exists()
        if wait([loading], None if on_disk else patience).done:
            loading.result()
        return lambda: loading.result() if loading.done() else None

    def _fetch(self, folder: Path) -> T:
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        # Processes that start together fetch it once.
        with FileLock(folder / "fetching.lock"):
            with suppress(Exception):
                return self.open(folder)
            for name in (GRAPH_FILE, WORDS_FILE, self.tokenizer_file):
                (folder / name).unlink(missing_ok=True)
            self._download(folder)
            try:
                command = sys.executable, "-m", "sayso.models.onnx_graph", self.kind, folder
                subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True)
            finally:
                (folder / WEIGHTS_FILE).unlink()
            log.info("The %s is ready.", self.kind)
            return self.open(folder)

    def _download(self, folder: Path) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # It would warn at every retry.
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        kind, megabytes = self.kind, self.megabytes

        class Progress(tqdm):  # type: ignore[type-arg]
            """A line in the log for each tenth, in place of a bar."""

            def __init__(self, *_: Any, initial: int = 0, **__: Any) -> None:
                super().__init__(disable=True)
                self.received = float(initial)

            def update(self, n: float | None = 1) -> None:
                before, self.received = self.received, self.received + (n or 0)
                if (tenths := self.received // (megabytes * 1e5)) > before // (megabytes * 1e5):
                    log.info("Fetching the %s: %d%% of %d MB.", kind, tenths * 10, megabytes)

        log.info("Fetching the %s %s (%d MB, once).", kind, self.repository, megabytes)
        for name in (self.tokenizer_file, WEIGHTS_FILE):
            hf_hub_download(
                self.repository,
                name,
                revision=self.revision,
                local_dir=folder,
                token=False,
                tqdm_class=Progress,
            )


Arriving = Callable[[], T | None]
"""Gives a model, or None for as long as it is not there."""


def open_graph(path: Path) -> Any:
    # onnxruntime reports usage to its maker unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    # With one thread there is no pool to spin: the caller's thread does the work.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def encodable(text: str, max_chars: int) -> str:
    return text[:max_chars].encode(errors="replace").decode()
