"""Trains a head from its examples, and writes `sayso/models/weights/NAME.npz`.

    python -m scripts.train NAME            # from scripts/heads/NAME.txt
    python -m scripts.train NAME --trial    # scores lines kept aside, and writes nothing
    python -m scripts.train turns           # the three heads that read a turn; a few minutes

In the file, `== label` opens a section with one example a line. `(a|b|)` is a choice of words.
"""

import argparse
import re
import shelve
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.neural_network import MLPClassifier

from sayso.language import tagging, wording
from sayso.models import heads
from sayso.models.embedding import ENCODER, Encoded, Vectors, load_embedder
from sayso.settings import Settings
from scripts import examples

FOLDER = Path(__file__).parent / "heads"
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")


@dataclass(frozen=True)
class Data:
    labels: Sequence[str]
    cues: Sequence[Collection[str]]
    rows: Vectors


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a head from its examples.")
    parser.add_argument("name", choices=["turns", *(file.stem for file in FOLDER.glob("*.txt"))])
    parser.add_argument("--trial", action="store_true", help="score on lines kept aside")
    arguments = parser.parse_args()
    if arguments.name == "turns":
        if arguments.trial:
            parser.error("turns are scored by python -m tests.language.accuracy")
        train_turns()
        return
    name, lines = arguments.name, sections(FOLDER / f"{arguments.name}.txt")
    if arguments.trial:
        trial = f"{name}-trial"
        train(trial, sentences(name, _share(lines, aside=False)), "")
        aside, head = sentences(name, _share(lines, aside=True)), heads.Head(trial)
        Path(str(heads.WEIGHTS / f"{trial}.npz")).unlink()
        said = [head.labels[at] for at in head.each(aside.cues, aside.rows).argmax(axis=1)]
        print(classification_report(aside.labels, said, zero_division=0))
    else:
        train(name, sentences(name, lines), digest(lines))


def sections(*files: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    label = ""
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("== "):
                label = line[3:]
            elif line and not line.startswith("# "):
                found[label].append(line)
    return dict(found)


def digest(lines: object) -> str:
    return sha256(repr(lines).encode()).hexdigest()


def _share(lines: dict[str, list[str]], aside: bool) -> dict[str, list[str]]:
    """One line in five is kept aside."""
    return {
        label: [line for line in section if (zlib.crc32(line.encode()) % 5 == 0) == aside]
        for label, section in lines.items()
    }


def _drawn(line: str) -> set[str]:
    random, found = Random(line), set()
    for _ in range(min(1 + line.count("|"), 8)):
        text = line
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), text)
        found.add(" ".join(text.split()))
    return found


def sentences(name: str, lines: dict[str, list[str]]) -> Data:
    drawn = [(label, t) for label in lines for line in lines[label] for t in sorted(_drawn(line))]
    labels, texts = zip(*drawn, strict=True)
    rows = np.array([heads.meaning(it) for it in encoded(name, texts)])
    return Data(labels, [heads.cues(text) for text in texts], rows)


def languages() -> dict[str, dict[str, list[str]]]:
    """The sections of each language's examples."""
    folders = sorted(Path(str(wording.FOLDER)).glob("*/examples"))
    return {it.parent.name: sections(*sorted(it.glob("*.txt"))) for it in folders}


def train_turns() -> None:
    """What a turn asks for, what it is as an answer, and the role of each word in a command."""
    lines = languages()
    drawn = [example for each in lines.values() for example in examples.draw(each)]
    meanings, role_cues, role_rows = [], [], []
    roles: list[str] = []
    for it, read in zip(drawn, encoded("turns", (it.text for it in drawn)), strict=True):
        meanings.append(heads.meaning(read))
        if (it.label != "note" and set(it.roles) != {"other"}) or it.label in ("commit", "discard"):
            places = tagging.places(it.text)
            new_words = it.label in tagging.WITH_NEW_WORDS
            word_cues, word_rows = tagging.features(it.text, places, read, new_words)
            roles += (it.roles[start] for start, _ in places)
            role_cues += word_cues
            role_rows.append(word_rows)
    rows, cues, stamp = np.array(meanings), [heads.cues(it.text) for it in drawn], digest(lines)
    # With no question open, an answer is small talk. All of them would make too much of that.
    some = [n for n, it in enumerate(drawn) if it.answer not in examples.ANSWERS or n % 4 == 0]
    verbs = Data([drawn[n].label for n in some], [cues[n] for n in some], rows[some])
    train("verb", verbs, stamp, hidden=192, least_uses=4)
    # Most turns answer no question, and a share of those is enough.
    some = [n for n, it in enumerate(drawn) if it.answer and (it.answer != "other" or n % 3 == 0)]
    answers = Data([str(drawn[n].answer) for n in some], [cues[n] for n in some], rows[some])
    train("answer", answers, stamp, hidden=32)
    train("role", Data(roles, role_cues, np.vstack(role_rows)), stamp, hidden=64, least_uses=4)


def encoded(name: str, texts: Iterable[str]) -> Iterator[Encoded]:
    """Kept in the cache folder, so that a second run reads only what is new."""
    settings = Settings()
    if (embedder := load_embedder(settings)) is None:
        raise SystemExit("Training needs the local model.")
    folder = settings.cache_dir / "training" / ENCODER.revision
    folder.mkdir(parents=True, exist_ok=True)
    with shelve.open(str(folder / name)) as kept:
        for text in texts:
            if text not in kept:
                read = embedder.read(text)
                kept[text] = read.vector, read.tokens.astype(np.float16), read.spans
            vector, tokens, spans = kept[text]
            yield Encoded(vector, tokens.astype(np.float32), spans)


def train(name: str, data: Data, stamp: str, hidden: int = 0, least_uses: int = 2) -> None:
    """With `hidden` units, the encoder's vectors go through a layer of that size."""
    counter = CountVectorizer(analyzer=list, min_df=least_uses, dtype=np.float32)
    scale = np.array([[len(found) ** -0.5] for found in data.cues], dtype=np.float32)
    counts = counter.fit_transform(data.cues).multiply(scale).tocsr()
    spelling = LogisticRegression(C=30, max_iter=500).fit(counts, data.labels)

    centre, spread = data.rows.mean(axis=0), data.rows.std(axis=0)
    rows = (data.rows - centre) / spread
    if hidden:
        network = MLPClassifier((hidden,), alpha=0.05, max_iter=12, random_state=0)
        # More passes only learn the examples by heart.
        warnings.filterwarnings("ignore", category=ConvergenceWarning, module=r".*neural_network")
        network.fit(rows, data.labels)
        layers = list(zip(network.coefs_, network.intercepts_, strict=True))
    else:
        linear = LogisticRegression(C=0.02, max_iter=500).fit(rows, data.labels)
        layers = [(linear.coef_.T, linear.intercept_)]
    weights, bias = layers[0]
    layers[0] = weights / spread[:, None], bias - (centre / spread) @ weights
    layers[-1] = _for_each_label(*layers[-1])

    arrays = {
        **dict(
            zip(
                ("cues0", "cues1"),
                _for_each_label(spelling.coef_.T, spelling.intercept_),
                strict=True,
            )
        ),
        **{f"w{at}": weights for at, (weights, _) in enumerate(layers)},
        **{f"b{at}": bias for at, (_, bias) in enumerate(layers)},
    }
    arrays["cues0"] = np.round(arrays["cues0"] * 8) / 8  # Most become zero, and take no room.
    stored: dict[str, Any] = {key: array.astype(np.float16) for key, array in arrays.items()}
    np.savez_compressed(
        str(heads.WEIGHTS / f"{name}.npz"),
        labels=spelling.classes_,
        cues="\n".join(counter.get_feature_names_out()),
        examples=stamp,
        **stored,
    )
    print(f"{name}: {dict(Counter(data.labels))}")


def _for_each_label(weights: Vectors, bias: Vectors) -> tuple[Vectors, Vectors]:
    """Of two labels, scikit-learn scores only the second."""
    if len(bias) > 1:
        return weights, bias
    return np.hstack([0 * weights, weights]), np.hstack([0 * bias, bias])


if __name__ == "__main__":
    main()
