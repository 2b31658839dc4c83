"""Fits the weights of search's scores to `tests/search/lives`, and writes `weights.toml`.

    python -m scripts.fit_search

It prints each score's precision and recall on lives that were left out of the fit in turn.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import numpy as np
import tomlkit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from sayso.language.tokens import stem
from sayso.models.embedding import load_embedder
from sayso.models.reranking import load_reranker
from sayso.schemas.records import Ref
from sayso.search import answering, outdating
from sayso.search.notes import Candidate, Gathered, Term
from sayso.search.question import Question, read_question
from sayso.search.ranking import Models, rank
from sayso.search.scores import WEIGHTS_FILE, Signs
from sayso.search.terms import note_terms
from sayso.settings import Settings

LIVES = Path(__file__).parent.parent / "tests/search/lives"
NOW = datetime(2027, 1, 15, tzinfo=UTC)
FEW = 4
"""As in a new engagement, each row is also tried on its nearest note and under this many more."""

Row = tuple[str, str, list[int]]
Example = tuple[str, Signs, bool]


def read_life(path: Path) -> tuple[list[str], list[Row]]:
    notes, rows = [], []
    for line in path.read_text(encoding="utf-8").splitlines():
        mark, text = line.split(" ", 1)
        if mark.isdigit():
            notes.append(text)
        else:
            words, meant = text.split(" ->")
            rows.append((mark, words, [int(number) for number in meant.split()]))
    return notes, rows


def candidate(number: int, text: str, models: Models) -> Candidate:
    note = Candidate(Ref(1, number, 1), NOW, text, frozenset(note_terms(text)))
    return note.embed(models.embedder) if models.embedder else note


def gather(question: Question, notes: list[Candidate], models: Models) -> Gathered:
    words = {stem(word): word for word in question.words}
    terms = [Term(word, s, sum(s in note.terms for note in notes)) for s, word in words.items()]
    vector = candidate(0, question.subject, models).vector
    return Gathered(question.subject, terms, vector, len(notes), notes)


def examples(path: Path, models: Models) -> Iterator[Example]:
    texts, rows = read_life(path)
    everything = [candidate(number, text, models) for number, text in enumerate(texts, 1)]
    for mark, text, meant in rows:
        said, random = candidate(0, text, models), Random(text)
        few = [
            max(everything, key=said.likeness),
            *random.sample(everything, random.randrange(FEW)),
        ]
        for notes in (everything, [n for n in everything if n in few or n.ref.number in meant]):
            if mark == "+":
                for old, signs in outdating.signs_of_ending(said, notes):
                    yield "ends", signs, old.ref.number in meant
            elif mark == "?":
                question = read_question(text, NOW)
                found = gather(question, notes, models)
                asking = answering.Asking(question, found)
                # The reranker may be missing, so some trials go without it.
                ranking = rank(found, models if random.random() < 0.8 else Models(models.embedder))
                for each in ranking:
                    if each.contends and asking.lacking(each) and not asking.rules_out(each):
                        signs = asking.signs(each, ranking)
                        yield "answers", signs, each.note.ref.number in meant


def fit(rows: list[tuple[str, Signs, bool]], threshold: float) -> dict[str, float]:
    lives, signs, labels = zip(*rows, strict=True)
    values = np.array([list(each.values()) for each in signs], dtype=float)
    model = make_pipeline(scaler := StandardScaler(), linear := LogisticRegression(C=0.5))
    aside = cross_val_predict(
        model, values, labels, groups=lives, cv=LeaveOneGroupOut(), method="predict_proba"
    )
    print(classification_report(labels, aside[:, 1] >= threshold))
    model.fit(values, labels)
    weights = linear.coef_[0] / scaler.scale_
    bias = linear.intercept_[0] - weights @ scaler.mean_
    return dict(zip(["bias", *signs[0]], np.round([bias, *weights], 2).tolist(), strict=True))


def main() -> None:
    models = Models(load_embedder(Settings()), load_reranker(Settings()))
    if not (models.embedder and models.reranker):
        raise SystemExit("Fitting needs both models.")
    found = [(p.stem, *each) for p in sorted(LIVES.glob("*.txt")) for each in examples(p, models)]
    weights = {
        name: fit([(life, signs, y) for life, of, signs, y in found if of == name], threshold)
        for name, threshold in (("answers", answering.SURE), ("ends", outdating.MARKED))
    }
    text = f"# Written by scripts/fit_search.py.\n\n{tomlkit.dumps(weights)}"
    Path(str(WEIGHTS_FILE)).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
