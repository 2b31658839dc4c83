"""Tunes the encoder to read turns, from each language's examples.

    pip install -e '.[tune]' && python -m scripts.tune     # about 25 minutes on two cores

It trains low-rank adapters (LoRA) together with three heads: what a turn asks for, what it is as
an answer, and the role of each word. Search goes on using the encoder without them.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from sayso.language import tagging
from sayso.models.embedding import DIMENSIONS, Embedder
from scripts import examples, train
from scripts.encoder import Encoder
from scripts.examples import Example

PASSES = 4
"""Each draws the examples anew."""
BATCH = 48
RANK = 16
RATE = 1.5e-3
SMOOTHING = 0.03
"""Keeps the odds short of certain, since the policy's thresholds rely on them."""
SCALE = DIMENSIONS**0.5
"""Brings a unit vector's numbers to about 1, as the learning rate assumes."""
ROLES = ("item", "item+", "new", "new+", "old", "old+", "other", "other+")
PADDING = 1
UNLABELLED = -100
WITHOUT_ROLES = ("note", "recall", "chat", "request")


class Row(NamedTuple):
    ids: list[int]
    verb: int
    answer: int
    roles: list[int]


def main() -> None:
    lines, embedder = train.languages(), train.local_model()
    passes = [
        [it for each in lines.values() for it in examples.draw(each, seed)]
        for seed in range(PASSES)
    ]
    drawn = [it for one in passes[:2] for it in one]
    # With no question open, an answer is small talk. All of them would make too much of that.
    verbs = [it for n, it in enumerate(drawn) if it.answer not in examples.ANSWERS or n % 4 == 0]
    # Most turns answer no question, and a share of those is enough.
    answers = [
        it for n, it in enumerate(drawn) if it.answer and (it.answer != "other" or n % 6 == 0)
    ]
    spelling = {
        "verb": train.by_spelling([it.text for it in verbs], [it.label for it in verbs], 5),
        "answer": train.by_spelling(
            [it.text for it in answers], [str(it.answer) for it in answers]
        ),
    }
    labels = {name: list(half["labels"]) for name, half in spelling.items()} | {"role": [*ROLES]}
    encoder, heads = fit([[_row(embedder, it, labels) for it in one] for one in passes], labels)

    stamp = train.digest(lines)
    for name, half in spelling.items():
        train.save(name, examples=stamp, **half, **_linear(heads[name], SCALE))
    adapters = {name: weights.detach().numpy() for name, weights in encoder.adapters.items()}
    train.save("turns", examples=stamp, labels=ROLES, **adapters, **_linear(heads["role"], 1))


def fit(passes: Sequence[list[Row]], labels: dict[str, list[str]]) -> tuple[Encoder, Any]:
    torch.manual_seed(0)
    encoder = Encoder(RANK)
    heads = torch.nn.ModuleDict(
        {
            name: torch.nn.Linear(DIMENSIONS * (1 if name == "role" else 2), len(names))
            for name, names in labels.items()
        }
    )
    trained = [*encoder.adapters.values(), *heads.parameters()]
    optimiser = torch.optim.AdamW(trained, fused=True)
    batches = [batch for rows in passes for batch in _batches(rows)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        RATE,
        len(batches),
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for batch in tqdm(batches, mininterval=10):
        _loss(encoder, heads, batch).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return encoder, heads


def _row(embedder: Embedder, example: Example, labels: dict[str, list[str]]) -> Row:
    ids, spans = embedder.pieces(example.text)
    roles = [UNLABELLED] * len(ids)
    if example.label not in WITHOUT_ROLES:
        words = tagging.places(example.text)
        for (start, _), piece in zip(words, tagging.first_pieces(words, spans), strict=True):
            roles[piece] = ROLES.index(example.roles[start])
    answer = labels["answer"].index(example.answer) if example.answer else UNLABELLED
    return Row(ids, labels["verb"].index(example.label), answer, roles)


def _batches(rows: list[Row]) -> Iterator[list[Row]]:
    """Turns of about one length go together, so that little is padding."""
    random = Random(len(rows))
    rows = sorted(rows, key=lambda row: len(row.ids) + 3 * random.random())
    starts = range(0, len(rows), BATCH)
    return (rows[start : start + BATCH] for start in random.sample(starts, len(starts)))


def _loss(encoder: Encoder, heads: Any, batch: list[Row]) -> Any:
    ids = pad_sequence([torch.tensor(row.ids) for row in batch], True, PADDING)
    present = ids != PADDING
    tokens = encoder.read(ids, present)
    # As `heads.meaning` does.
    halves = tokens[:, 0], (tokens * present[..., None]).sum(dim=1)
    meaning = SCALE * torch.cat([normalize(half) for half in halves], dim=1)
    roles = pad_sequence([torch.tensor(row.roles) for row in batch], True, UNLABELLED)
    scored = [
        (heads["verb"](meaning), torch.tensor([row.verb for row in batch]), 1.0),
        (heads["answer"](meaning), torch.tensor([row.answer for row in batch]), 0.5),
        (heads["role"](tokens).flatten(0, 1), roles.flatten(), 0.3),
    ]
    return sum(
        weight * cross_entropy(scores, wanted, reduction="sum", label_smoothing=SMOOTHING)
        for scores, wanted, weight in scored
    ) / len(batch)


def _linear(layer: Any, scale: float) -> dict[str, Any]:
    weights, bias = layer.weight.detach().numpy(), layer.bias.detach().numpy()
    return {"by_row": scale * weights.T, "row_bias": bias}


if __name__ == "__main__":
    main()
