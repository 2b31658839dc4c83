"""Trains a head from its examples, and writes `sayso/models/weights/NAME.npz`.

    python -m scripts.train NAME            # from scripts/heads/NAME.txt
    python -m scripts.train NAME --trial    # scores lines kept aside, and writes nothing

In the file, `== label` opens a section with one example a line. `(a|b|)` is a choice of words.
"""

import argparse
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report

from sayso.language import wording
from sayso.models import heads
from sayso.models.embedding import Embedder, Vectors, load_embedder
from sayso.settings import Settings

FOLDER = Path(__file__).parent / "heads"
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")


@dataclass(frozen=True)
class Data:
    labels: Sequence[str]
    texts: Sequence[str]
    rows: Vectors


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a head from its examples.")
    parser.add_argument("name", choices=[file.stem for file in FOLDER.glob("*.txt")])
    parser.add_argument("--trial", action="store_true", help="score on lines kept aside")
    arguments = parser.parse_args()
    name, lines = arguments.name, sections(FOLDER / f"{arguments.name}.txt")
    if arguments.trial:
        trial = f"{name}-trial"
        train(trial, sentences(_share(lines, aside=False)), "")
        aside, head = sentences(_share(lines, aside=True)), heads.Head(trial)
        Path(str(heads.WEIGHTS / f"{trial}.npz")).unlink()
        read = local_model().read
        each = (head.odds(text, read(text)) for text in aside.texts)
        said = [max(odds, key=odds.__getitem__) for odds in each]
        print(classification_report(aside.labels, said, zero_division=0))
    else:
        train(name, sentences(lines), digest(lines))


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


def sentences(lines: dict[str, list[str]]) -> Data:
    drawn = [(label, t) for label in lines for line in lines[label] for t in sorted(_drawn(line))]
    labels, texts = zip(*drawn, strict=True)
    read = local_model().read
    return Data(labels, texts, np.array([heads.meaning(read(text)) for text in texts]))


def languages() -> dict[str, dict[str, list[str]]]:
    """The sections of each language's examples."""
    folders = sorted(Path(str(wording.FOLDER)).glob("*/examples"))
    return {it.parent.name: sections(*sorted(it.glob("*.txt"))) for it in folders}


def train(name: str, data: Data, stamp: str) -> None:
    centre, spread = data.rows.mean(axis=0), data.rows.std(axis=0)
    linear = LogisticRegression(C=0.02, max_iter=500).fit(
        (data.rows - centre) / spread, data.labels
    )
    weights = linear.coef_.T / spread[:, None]
    by_row, row_bias = _for_each_label(weights, linear.intercept_ - centre @ weights)
    spelling = by_spelling(data.texts, data.labels)
    save(name, by_row=by_row, row_bias=row_bias, examples=stamp, **spelling)
    print(f"{name}: {dict(Counter(data.labels))}")


def by_spelling(texts: Sequence[str], labels: Sequence[str], least_uses: int = 2) -> dict[str, Any]:
    """The half of a head that needs no encoder. Its labels are sorted."""
    cues = [heads.cues(text) for text in texts]
    counter = CountVectorizer(analyzer=list, min_df=least_uses, dtype=np.float32)
    scale = np.array([[len(found) ** -0.5] for found in cues], dtype=np.float32)
    counts = counter.fit_transform(cues).multiply(scale).tocsr()
    fitted = LogisticRegression(C=30, max_iter=500).fit(counts, labels)
    weights, bias = _for_each_label(fitted.coef_.T, fitted.intercept_)
    return {
        "labels": fitted.classes_,
        "cues": "\n".join(counter.get_feature_names_out()),
        "by_cue": np.round(weights * 8) / 8,  # Most become zero, and take no room.
        "cue_bias": bias,
    }


def save(name: str, **parts: Any) -> None:
    arrays = {key: np.asarray(part) for key, part in parts.items()}
    halved: dict[str, Any] = {
        key: it.astype(np.float16) if it.dtype.kind == "f" else it for key, it in arrays.items()
    }
    np.savez_compressed(str(heads.WEIGHTS / f"{name}.npz"), **halved)


def local_model() -> Embedder:
    if (embedder := load_embedder(Settings())) is None:
        raise SystemExit("Training needs the local model.")
    return embedder


def _for_each_label(weights: Vectors, bias: Vectors) -> tuple[Vectors, Vectors]:
    """Of two labels, scikit-learn scores only the second."""
    if len(bias) > 1:
        return weights, bias
    return np.hstack([0 * weights, weights]), np.hstack([0 * bias, bias])


if __name__ == "__main__":
    main()
