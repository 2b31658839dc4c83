import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from sayso.errors import SaysoError
from sayso.models import reranking
from sayso.models.embedding import (
    DIMENSIONS,
    MODEL_FILE,
    REPOSITORY,
    load_embedder,
)
from sayso.models.files import TOKENIZER_FILE, cache_folder
from sayso.models.reranking import load_reranker
from sayso.settings import Settings

CACHED = Path("models", REPOSITORY.replace("/", "--"))
LOAD = """
import sys
from sayso.models import embedding
from sayso.settings import Settings
embedding.FETCH_SECONDS = float(sys.argv[1])
print(embedding.load_embedder(Settings()) is not None)
"""
LOAD_RERANKER = """
from sayso.models.reranking import load_reranker
from sayso.settings import Settings
loading = load_reranker(Settings())
print(loading.done() and loading.result() is not None, flush=True)
"""


@pytest.fixture
def hub():
    """A model hub that has nothing, and answers only while `answering` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            if server.answering.is_set():
                self.send_error(404)
            else:
                server.answering.wait()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answering = 0, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.answering.set()
        server.shutdown()


@pytest.fixture
def model_folder(embedder):
    return Settings().model_dir or Settings().cache_dir / CACHED


def load_in_a_new_process(hub, cache_dir, wait=60, program=LOAD):
    environment = {
        **os.environ,
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "NO_PROXY": "127.0.0.1",
        "HF_HOME": str(cache_dir / "hub"),
        "SAYSO_CACHE_DIR": str(cache_dir),
        "SAYSO_MODEL_DIR": "",
    }
    command = [sys.executable, "-c", program, str(wait)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_vectors_are_unit_rows_whatever_the_batch(embedder):
    texts = ["The boiler leaks", "", "word " * 5000, "\ud800\0", "鸡蛋"]
    vectors = embedder.encode(texts)
    assert (vectors.shape, vectors.dtype) == ((5, DIMENSIONS), np.float32)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert np.array_equal(vectors[0], embedder.encode(texts[:1])[0])
    assert embedder.encode([]).shape == (0, DIMENSIONS)


def test_the_model_can_be_switched_off():
    assert load_embedder(Settings(local_model=False)) is None


def test_a_named_folder_is_used(embedder, model_folder):
    named = load_embedder(Settings(model_dir=model_folder))
    assert np.array_equal(named.encode(["hello"]), embedder.encode(["hello"]))


def test_a_bad_folder_is_an_error(tmp_path):
    with pytest.raises(SaysoError, match=f"has no {TOKENIZER_FILE}"):
        load_embedder(Settings(model_dir=tmp_path))
    (tmp_path / "onnx").mkdir()
    for name in (TOKENIZER_FILE, MODEL_FILE):
        (tmp_path / name).write_text("nonsense")
    with pytest.raises(SaysoError, match="cannot be loaded"):
        load_embedder(Settings(model_dir=tmp_path))


def test_a_cached_model_needs_no_network(hub, model_folder, tmp_path):
    shutil.copytree(model_folder, tmp_path / CACHED)
    assert load_in_a_new_process(hub, tmp_path).stdout == "True\n"
    assert hub.requests == 0


@pytest.mark.parametrize("answering", [True, False], ids=["refused", "stalled"])
def test_a_model_that_cannot_be_fetched_is_one_warning(hub, tmp_path, answering):
    if answering:
        hub.answering.set()
    loaded = load_in_a_new_process(hub, tmp_path, wait=60 if answering else 0.5)
    assert loaded.stdout == "False\n"
    (warning,) = loaded.stderr.splitlines()
    assert "could not be fetched" in warning


@pytest.fixture
def reranker_folder(reranker):
    named = Settings().model_dir
    return named / reranking.SUBFOLDER if named else cache_folder(Settings(), reranking.REPOSITORY)


def test_the_reranker_scores_as_its_float_weights_do(reranker):
    """The figures are from a float32 pass over the published weights."""
    score = reranker.result().score
    assert score("where does Ana live?", "Ana moved to Porto") == pytest.approx(4.57, abs=0.7)
    assert score("what can't I eat?", "I am allergic to shellfish") == pytest.approx(-7.44, abs=0.7)
    assert -15 < score("why " * 5000, "\ud800\0" + "word " * 5000) < 15


def test_a_cached_reranker_is_ready_at_once_and_offline(hub, reranker_folder, tmp_path):
    shutil.copytree(
        reranker_folder, cache_folder(Settings(cache_dir=tmp_path), reranking.REPOSITORY)
    )
    assert load_in_a_new_process(hub, tmp_path, program=LOAD_RERANKER).stdout == "True\n"
    assert hub.requests == 0


def test_a_stalled_reranker_holds_up_neither_the_start_nor_the_exit(hub, tmp_path):
    assert load_in_a_new_process(hub, tmp_path, program=LOAD_RERANKER).stdout == "False\n"


def test_a_reranker_that_cannot_be_fetched_is_one_warning(hub, tmp_path):
    hub.answering.set()
    loaded = load_in_a_new_process(hub, tmp_path, program=f"{LOAD_RERANKER}print(loading.result())")
    assert loaded.stdout == "False\nNone\n"
    (warning,) = loaded.stderr.splitlines()
    assert "could not be fetched" in warning


def test_a_named_folder_may_lack_the_reranker_but_not_hold_a_bad_one(tmp_path):
    assert load_reranker(Settings(model_dir=tmp_path)).result() is None
    (tmp_path / reranking.SUBFOLDER).mkdir()
    with pytest.raises(SaysoError, match=reranking.GRAPH_FILE):
        load_reranker(Settings(model_dir=tmp_path))
