import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from sayso.errors import SaysoError
from sayso.models.embedding import DIMENSIONS, ENCODER, load_embedder
from sayso.models.files import GRAPH_FILE, WEIGHTS_FILE
from sayso.models.reranking import RERANKER, SECOND_OPINION, load_reranker
from sayso.settings import Settings

LOAD = """
import logging
from sayso.models import embedding, reranking
from sayso.settings import Settings
logging.basicConfig(format="%(message)s")
logging.getLogger("sayso").setLevel("INFO")
embedding.FETCH_SECONDS = 0.5
print({} is not None)
"""
WAITING = "embedding.load_embedder(Settings())", "reranking.load_reranker(Settings())"
STARTING = "embedding.start_embedder(Settings())()", "reranking.start_reranker(Settings())()"


@pytest.fixture
def hub():
    """A model hub that has only `files`, and answers only while `answering` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            if not server.answering.is_set():
                return server.answering.wait()
            if (name := self.path.rpartition("/")[2]) not in server.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", len(server.files[name]))
            self.send_header("ETag", f'"{len(server.files[name])}"')
            self.send_header("X-Repo-Commit", RERANKER.revision)
            return self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.files.get(self.path.rpartition("/")[2], b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answering, server.files = 0, threading.Event(), {}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.answering.set()
        server.shutdown()


def load_in_a_new_process(hub, cache_dir, loading):
    environment = {
        **os.environ,
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "NO_PROXY": "127.0.0.1",
        "HF_HOME": str(cache_dir / "hub"),
        "SAYSO_CACHE_DIR": str(cache_dir),
        "SAYSO_MODEL_DIR": "",
    }
    command = [sys.executable, "-c", LOAD.format(loading)]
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


def test_a_sentence_is_near_its_translation_and_is_read_once(embedder):
    texts = (
        "The keys are in the drawer",
        "Las llaves están en el cajón",
        "The rent is due on Friday",
    )
    ours, spanish, other = embedder.encode(texts)
    assert ours @ spanish > 0.8 > 0.7 > ours @ other
    assert embedder.known(texts[0]) is embedder.read(texts[0])


def test_a_named_folder_is_used_and_may_lack_the_reranker(embedder):
    settings = Settings(model_dir=ENCODER.folder(Settings()))
    assert np.array_equal(load_embedder(settings).encode(["hello"]), embedder.encode(["hello"]))
    assert (load_reranker(settings) is not None) == RERANKER.folder(settings).exists()


@pytest.mark.parametrize(("model", "load"), [(ENCODER, load_embedder), (RERANKER, load_reranker)])
def test_a_bad_folder_is_an_error(tmp_path, model, load):
    settings = Settings(model_dir=tmp_path)
    model.folder(settings).mkdir(exist_ok=True)
    for _ in ("empty", "damaged"):
        with pytest.raises(SaysoError, match=f"cannot be loaded.*{model.repository}"):
            load(settings)
        for name in (model.tokenizer_file, GRAPH_FILE):
            (model.folder(settings) / name).write_text("nonsense")


@pytest.mark.usefixtures("embedder", "reranker")
@pytest.mark.parametrize("starting", STARTING)
def test_a_cached_model_is_there_at_the_start_and_offline(hub, tmp_path, starting):
    (tmp_path / "models").mkdir()
    for model in (ENCODER, RERANKER, SECOND_OPINION):
        cached = model.folder(Settings(cache_dir=tmp_path, model_dir=None))
        cached.symlink_to(model.folder(Settings()))
    assert load_in_a_new_process(hub, tmp_path, starting).stdout == "True\n"
    assert hub.requests == 0


@pytest.mark.parametrize("starting", STARTING)
def test_a_stalled_download_holds_up_neither_the_start_nor_the_exit(hub, tmp_path, starting):
    assert load_in_a_new_process(hub, tmp_path, starting).stdout == "False\n"


def test_a_model_that_cannot_be_fetched_is_one_warning(hub, tmp_path):
    hub.answering.set()
    loaded = load_in_a_new_process(hub, tmp_path, WAITING[0])
    assert loaded.stdout == "False\n"
    _, warning = loaded.stderr.splitlines()
    assert "could not be fetched" in warning


def test_a_download_shows_its_progress_and_damaged_weights_are_not_kept(hub, tmp_path):
    hub.files = {RERANKER.tokenizer_file: b"{}", WEIGHTS_FILE: bytes(25_000_000)}
    hub.answering.set()
    loaded = load_in_a_new_process(hub, tmp_path, WAITING[1])
    assert "Fetching the reranker: 20% of 90 MB." in loaded.stderr.splitlines()
    assert loaded.stdout == "False\n"
    assert not list(tmp_path.glob(f"models/*/{WEIGHTS_FILE}"))


def test_the_reranker_scores_as_its_float_weights_do(reranker):
    """The figures are from a float32 pass over the published weights."""
    score = reranker.score
    assert score("where does Ana live?", "Ana moved to Porto") == pytest.approx(4.57, abs=0.7)
    assert score("what can't I eat?", "I am allergic to shellfish") == pytest.approx(-7.44, abs=0.7)
    assert -15 < score("why " * 5000, "\ud800\0" + "word " * 5000) < 15
